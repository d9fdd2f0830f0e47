// What happens between two orders of the kit, for a step that waits for it.
import { setTimeout as pause } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import type { Added } from './agents.ts'

const POLL_MS = 10

/** Every turn has these, so only one that comes after the last order is worth a wait. */
const OF_EVERY_TURN = /^(?:turn|step|user|assistant|tool|agent|request)\//

export class Feed {
  readonly #between = new Map<string, SessionEvent[]>()
  /** The names of all events since the last order began, the session's and Cordis's. */
  #names = new Set<string>()
  #heard: Added | undefined

  constructor(ctx: Context) {
    ctx.on('session/event', ({ id, header }, event) => {
      this.#heard?.[header.parentSession ? 'delegated' : 'events'].push(event)
      this.#between.get(id)?.push(event)
      this.#names.add(event.type)
    })
    ctx.on('internal/dispatch', (_mode, name) => void this.#names.add(name), { global: true })
  }

  async during<Value>(sessionId: string, work: () => Promise<Value>): Promise<Value> {
    this.#between.delete(sessionId)
    this.#names = new Set()
    const value = await work()
    this.#names = new Set([...this.#names].filter((name) => !OF_EVERY_TURN.test(name)))
    this.#between.set(sessionId, [])
    return value
  }

  /** Gives the session's events since the last order, once an event of that name has come. The kit has the deadline. */
  async until(sessionId: string, name: string): Promise<SessionEvent[]> {
    if (!this.#between.has(sessionId)) this.#between.set(sessionId, [])
    while (!this.#names.has(name)) await pause(POLL_MS)
    return this.#between.get(sessionId) ?? []
  }

  overhear(): void {
    this.#heard = { events: [], delegated: [] }
  }

  /** The events of every session since `overhear`. */
  heard(): Added | undefined {
    const heard = this.#heard
    this.#heard = undefined
    return heard
  }

  forget(sessionId: string): void {
    this.#between.delete(sessionId)
  }
}
