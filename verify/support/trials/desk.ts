import { mkdirSync } from 'node:fs'
import type { Context, Dsh, Run, ToolCall, WarmDriver } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { notesOf } from '../core/notes.ts'

export interface Call {
  tool: string
  input: Record<string, unknown>
}

/** A session with a folder of its own, in a process that it shares. */
export class Desk {
  readonly dsh: Dsh
  readonly warm: WarmDriver
  readonly name: string
  readonly path: string
  readonly sessionId: string
  #turns = 0

  constructor(dsh: Dsh, warm: WarmDriver, name: string, sessionId = `session-${name}`) {
    this.dsh = dsh
    this.warm = warm
    this.name = name
    this.sessionId = sessionId
    this.path = dsh.workspace.at(name)
    mkdirSync(this.path, { recursive: true })
  }

  /** Another session in the same folder. */
  neighbour(): Desk {
    return new Desk(this.dsh, this.warm, this.name, `${this.sessionId}-neighbour`)
  }

  at(file: string): string {
    return this.dsh.workspace.at(`${this.name}/${file}`)
  }

  read(file: string): string | undefined {
    return this.dsh.workspace.read(this.at(file))
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [file, content] of Object.entries(files)) this.dsh.workspace.write(this.at(file), content)
  }

  /** A turn in which the model makes these calls in one reply. Any other request, such as a notice's, gets an answer. */
  turn(...calls: Call[]): Promise<Run> {
    const task = `Task ${++this.#turns} of ${this.sessionId}.`
    const replies = calls.length > 0 ? [{ calls }] : []
    this.dsh.model.script(
      ({ messages }) => (messages.some(({ text }) => text.includes(task)) && replies.pop()) || 'Done.',
    )
    return this.warm.run(task, { sessionId: this.sessionId, cwd: this.name })
  }

  /** Gives the model these replies, and `Done.` for every request after them. */
  script(replies: Reply[]): void {
    const left = [...replies]
    this.dsh.model.script((request) => {
      const reply = left.shift() ?? 'Done.'
      return typeof reply === 'function' ? reply(request) : reply
    })
  }

  /** Runs a task with these replies, until the agent is idle. */
  play(replies: Reply[] = [], task = 'Go.'): Promise<Run> {
    this.script(replies)
    return this.warm.run(task, { sessionId: this.sessionId, cwd: this.name })
  }

  /** The result of each call, with the folder's path as `.`. */
  async told(...calls: Call[]): Promise<string[]> {
    return (await this.turn(...calls)).calls.map(({ result = '' }) => result.replaceAll(this.path, '.'))
  }

  async outcomes(...calls: Call[]): Promise<string[]> {
    return (await this.turn(...calls)).calls.map(outcomeOf)
  }

  command(line: string): Promise<Run> {
    return this.warm.command(line, { sessionId: this.sessionId, cwd: this.name })
  }

  /** Runs a command that a plugin offers with `offerCommands`, and gives its value. */
  async query<Value = unknown>(line: string): Promise<Value> {
    return answerOf(line, await this.command(line))
  }

  /** Closes the session, and opens it again from its log. */
  async reopen(): Promise<void> {
    await this.warm.release(this.sessionId)
    await this.warm.resume(this.sessionId)
  }

  /** What plugins have noted under the session's id. */
  noted<Value = unknown>(): Value[] {
    return notesOf(this.dsh)<Value>(this.sessionId)
  }
}

/** The value that a command of `offerCommands` answered with. */
export function answerOf<Value>(line: string, { command }: Run): Value {
  if (command?.outcome !== 'success')
    throw new Error(`${line.split(' ')[0]} failed: ${command?.text || command?.outcome}`)
  return JSON.parse(command.text)
}

/** `ok`, or the error's code, or `error` if it has none. */
export function outcomeOf({ error, code }: ToolCall): string {
  return error ? (code ?? 'error') : 'ok'
}

export async function startDesks({ dsh }: Context<object>): Promise<(name: string) => Desk> {
  const warm = await dsh.warm()
  return (name) => new Desk(dsh, warm, name)
}

export function call(tool: string, input: Call['input'] = {}): Call {
  return { tool, input }
}
