import type { ChildProcess } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'
import { inMib, LIMITS } from '../../files/limits.ts'
import type { Command } from './command.ts'
import { TimeoutError, type Truthy, until, within } from './deadline.ts'
import { type Mishap, ProcessError } from './errors.ts'
import { marked, OWNER_VARIABLE } from './marks.ts'
import { start, type Started } from './start.ts'
import { killOwned, killTree, runningChildren, signal } from './sweep.ts'

export interface Exit {
  /** The exit code; `null` after a fatal signal. */
  exit: number | null
  signal: string | null
  stdout: string
  stderr: string
  /** The command lines of the processes that it left running. They have been killed. */
  strays: string[]
}

export interface ChildOptions {
  /** How messages show the command. */
  label: string
  timeoutMs: number
  /** Text to pipe in, or `true` to leave stdin open for writing. Otherwise there is no stdin. */
  stdin?: string | boolean
  ipc?: boolean
}

/** Output may stay open after the exit only if it was handed to a process that we cannot find. */
const DRAIN_MS = 2000

/** A process in a group of its own. Every wait on it has a deadline, at which the whole group is killed. */
export class Child {
  stdout = ''
  stderr = ''
  /** For a protocol that needs the streams or the IPC channel themselves. */
  readonly raw: ChildProcess & { stdin: Writable; stdout: Readable }
  readonly #options: ChildOptions
  readonly #ended: Promise<Exit>
  #exit: Exit | undefined
  #failure: [Mishap, string] | undefined

  constructor(plan: Command, options: ChildOptions) {
    const { stdin = false, ipc = false } = options
    const { subprocess, settled } = start(marked(plan), stdin === false ? 'ignore' : 'pipe', ipc)
    this.#options = options
    this.raw = subprocess as Child['raw']
    // A process that ends early closes its streams; its exit tells the story.
    for (const stream of [subprocess.stdin, subprocess.stdout, subprocess.stderr]) stream?.on('error', () => {})
    if (typeof stdin === 'string') subprocess.stdin?.end(stdin)
    this.#capture('stdout')
    this.#capture('stderr')
    this.#ended = this.#watch(settled, plan.env[OWNER_VARIABLE])
  }

  get running(): boolean {
    return this.#exit === undefined
  }

  /** Waits for the process to end by itself. */
  async exited(): Promise<Exit> {
    const exit = await this.#bounded('it to end', this.#ended)
    if (this.#failure) throw this.#error(...this.#failure)
    return exit
  }

  /** Signals the process itself, as `kill` would, and waits for it to end. */
  stop(name: NodeJS.Signals = 'SIGTERM'): Promise<Exit> {
    if (this.running && this.raw.pid) signal(this.raw.pid, name)
    return this.exited()
  }

  /** Ends the process and all that it started, at once. */
  async kill(): Promise<void> {
    this.#killGroup()
    await this.#ended
  }

  /** Waits until stdout or stderr matches. */
  prints(pattern: RegExp): Promise<RegExpExecArray> {
    return this.until(`the output ${pattern}`, () => pattern.exec(this.stdout) ?? pattern.exec(this.stderr))
  }

  /** As `until`, but fails as soon as the process ends. */
  async until<Value>(what: string, look: () => Value | Promise<Value>): Promise<Truthy<Value>> {
    const lookWhileRunning = async (): Promise<Value> => {
      const wasRunning = this.running
      const value = await look()
      if (value || wasRunning) return value
      throw this.#endedEarly(what)
    }
    return this.#bounded(what, until(what, lookWhileRunning, this.#options.timeoutMs + DRAIN_MS))
  }

  /** Waits for `work`, but fails if the process ends first. */
  async during<Value>(what: string, work: Promise<Value>): Promise<Value> {
    const done = await this.#bounded(
      what,
      Promise.race([work.then((value) => ({ value })), this.#ended.then(() => undefined)]),
    )
    if (done) return done.value
    throw this.#endedEarly(what)
  }

  async #bounded<Value>(what: string, work: Promise<Value>): Promise<Value> {
    try {
      return await within(this.#options.timeoutMs, what, work)
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error
      this.#failure ??= ['timed-out', `was killed: ${error.message}.`]
      await this.kill()
      throw this.#error(...this.#failure)
    }
  }

  #endedEarly(what: string): ProcessError {
    const how = this.#exit?.signal ? `was killed by ${this.#exit.signal}` : `exited with code ${this.#exit?.exit}`
    return this.#error(...(this.#failure ?? ['exited', `${how} while the kit was waiting for ${what}.`]))
  }

  #error(mishap: Mishap, fate: string): ProcessError {
    return new ProcessError(mishap, fate, { command: this.#options.label, stderr: this.stderr })
  }

  #capture(stream: 'stdout' | 'stderr'): void {
    const decoder = new StringDecoder()
    let bytes = 0
    this.raw[stream]?.on('data', (chunk: Buffer) => {
      bytes += chunk.length
      if (bytes <= LIMITS.outputBytes) return void (this[stream] += decoder.write(chunk))
      this.#failure ??= ['flooded', `was killed: it wrote more than ${inMib(LIMITS.outputBytes)} to ${stream}.`]
      this.#killGroup()
    })
  }

  async #watch(settled: Started['settled'], owner: string | undefined): Promise<Exit> {
    const exited = new Promise((resolve) => this.raw.once('exit', resolve))
    const { pid } = this.raw
    if (pid && owner) runningChildren.set(pid, owner)
    await Promise.race([exited, settled])
    if (pid) runningChildren.delete(pid)
    const strays = owner ? killOwned(owner) : []
    this.#killGroup()
    const outcome = await within(DRAIN_MS, 'the output', settled).catch(() => undefined)
    if (this.raw.pid === undefined) this.#failure = ['exited', `could not start: ${outcome?.originalMessage}`]
    for (const stream of this.raw.stdio) stream?.destroy()
    this.#exit = {
      exit: this.raw.exitCode,
      signal: this.raw.signalCode,
      stdout: this.stdout,
      stderr: this.stderr,
      strays,
    }
    return this.#exit
  }

  #killGroup(): void {
    const { pid, exitCode, signalCode } = this.raw
    if (!this.running || !pid) return
    // Once the process has ended, its id may be another's. That of its group may not, while a member lives.
    if (exitCode === null && signalCode === null) killTree(pid)
    else signal(-pid, 'SIGKILL')
  }
}
