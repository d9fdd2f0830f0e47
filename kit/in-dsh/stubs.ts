// What stands around a scenario in place of the world. It lives in files, so that it can change
// between the sessions of a warm process, and so that its counts outlast a restart.
import { AsyncLocalStorage } from 'node:async_hooks'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** The answer to outbound requests that fit `method` and `url`. */
export interface HttpStub {
  /** The default is any. */
  method?: string
  /** May hold `*` and `:name`. Each query parameter given here must be in the request. */
  url: string
  status?: number
  headers?: Record<string, string>
  body?: string
  json?: unknown
  delayMs?: number
  /** Answers one request, and leaves the next to a later stub. */
  once?: boolean
  /** Fails as the network would. */
  error?: boolean
  /** Lets the request reach the real server. */
  passthrough?: boolean
  /** Hands the request to the scripted model, for a provider whose address is fixed. */
  model?: boolean
}

/** An outbound request of the DSH process, other than to the model. */
export interface HttpRequest {
  method: string
  url: string
  /** Lower-case names. */
  headers: Record<string, string>
  body: string
  /** No stub fitted, so it was stopped. */
  blocked: boolean
}

export interface RecordedResult {
  text: string
  error?: boolean
}

export interface Stubs {
  http: HttpStub[]
  replay: Record<string, RecordedResult[]>
  approvals?: 'allow' | 'reject' | ('allow' | 'reject')[]
  /** One for each question that the user is asked: the labels of options, or free text. */
  answers?: (string | string[])[]
}

/** Which set of stubs applies, and at which of its scenario's steps. The shutdown has no step. */
export interface Moment {
  edition: number
  step?: number
}

export type RecordedRequest = HttpRequest & Moment

const pathOf = (name: string): string => join(process.env.DSH_KIT_STUBS ?? '', name)
const read = <Value>(name: string): Value => JSON.parse(readFileSync(pathOf(name), 'utf8'))

/** A timer or a promise keeps the moment in which it was made, so a late request is charged to its cause. */
const begun = new AsyncLocalStorage<Moment>()

export function currentMoment(): Moment {
  return begun.getStore() ?? read('now.json')
}

/** Ties all that `work` sets off to this moment. With no stubs, it only does the work. */
export function inThisMoment<Value>(work: () => Value, { isShutdown = false } = {}): Value {
  if (!process.env.DSH_KIT_STUBS) return work()
  const { edition, step } = read<Moment>('now.json')
  return begun.run(isShutdown ? { edition } : { edition, step }, work)
}

let known: { edition: number; stubs: Stubs } | undefined

export function currentStubs({ edition }: Moment = read('now.json')): Stubs {
  if (known?.edition !== edition) known = { edition, stubs: read(`stubs-${edition}.json`) }
  return known.stubs
}

/** How often `what` was counted before under this set of stubs. */
export function countOnce(what: string, { edition }: Moment = read('now.json')): number {
  const name = `counts-${edition}.json`
  const counts = existsSync(pathOf(name)) ? read<Record<string, number>>(name) : {}
  const before = counts[what] ?? 0
  writeFileSync(pathOf(name), JSON.stringify({ ...counts, [what]: before + 1 }))
  return before
}

export function recordRequest(request: HttpRequest, moment: Moment): void {
  appendFileSync(pathOf('requests.jsonl'), `${JSON.stringify({ ...request, ...moment })}\n`)
}
