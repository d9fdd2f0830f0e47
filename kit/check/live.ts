import { randomUUID } from 'node:crypto'
import { kitModule } from '../../files/kit-files.ts'
import type { WarmDriver } from '../harness/drivers/warm.ts'
import type { Launch } from '../harness/home/options.ts'
import { type Plan, PLUGIN_WATCH } from '../harness/instance.ts'
import { type Ending, endingOf, type Run } from '../harness/run.ts'
import type { Inspections } from '../in-dsh/inspect.ts'
import type { Dsh } from '../testing/dsh.ts'
import { type Call, calling, SAYS_HELLO, TASK } from './model.ts'
import { SAMPLE_FILE, SAMPLE_TEXT } from './sample-input.ts'

/** What every process of a check loads, the stock one too. */
export const WATCHED: Launch = { imports: [PLUGIN_WATCH, kitModule('kit/in-dsh/fence')] }

type Arguments<Name extends keyof Inspections> =
  Parameters<Inspections[Name]> extends [unknown, ...infer Rest] ? Rest : never

/** A DSH that stays up while `check` tries things in it. It is started outside the workspace, as the web app is. */
export class Live {
  readonly dsh: Dsh
  readonly profile: string
  readonly warm: WarmDriver
  /** The errors that reached a result, and so were not swallowed. */
  readonly surfaced: string[] = []
  /** The session that `inspect` and `turn` use. */
  sessionId = ''
  readonly #plan: Plan

  static async start(dsh: Dsh, launch: Launch, profile: string): Promise<Live> {
    const { instance } = dsh
    dsh.workspace.write(SAMPLE_FILE, SAMPLE_TEXT)
    const warm = await dsh.warm({
      ...launch,
      profile,
      rows: instance.line.core.codeMode.rows[profile],
      approvals: 'reject',
      launchFolder: instance.launchFolder,
    })
    return new Live(dsh, profile, warm)
  }

  private constructor(dsh: Dsh, profile: string, warm: WarmDriver) {
    this.dsh = dsh
    this.profile = profile
    this.warm = warm
    this.#plan = dsh.instance.plans.at(-1) as Plan
    this.newSession()
  }

  /** All that has been seen of the process since it started. */
  get ending(): Ending {
    return endingOf({ ...this.#plan, incidentsRead: 0 }, { stderr: this.warm.process.stderr })
  }

  newSession(): void {
    this.sessionId = `session-${randomUUID()}`
  }

  inspect<Name extends keyof Inspections>(
    name: Name,
    ...args: Arguments<Name>
  ): Promise<Awaited<ReturnType<Inspections[Name]>>> {
    return this.warm.inspect(name, args, this.sessionId) as Promise<Awaited<ReturnType<Inspections[Name]>>>
  }

  /** A turn in which the model makes these calls. */
  turn(calls: Call[] = []): Promise<Run> {
    return this.#scripted(calls, () => this.warm.run(TASK, { sessionId: this.sessionId }))
  }

  command(line: string): Promise<Run> {
    return this.#scripted([], () => this.warm.command(line, { sessionId: this.sessionId }))
  }

  /** Meanwhile each call of a plugin's tool, command, route or list of models is a trial. */
  async trying<Value>(work: () => Promise<Value>): Promise<Value> {
    await this.inspect('enter', 'trials')
    const value = await work()
    await this.inspect('enter', 'session')
    return value
  }

  async #scripted(calls: Call[], work: () => Promise<Run>): Promise<Run> {
    this.dsh.model.script(calling(calls))
    const run = await work().finally(() => this.dsh.model.script(SAYS_HELLO))
    const failed = run.calls.flatMap(({ error, result }) => (error && result) || [])
    this.surfaced.push(...failed, run.end?.error?.message ?? '', run.command?.outcome === 'error' ? run.final : '')
    return run
  }
}
