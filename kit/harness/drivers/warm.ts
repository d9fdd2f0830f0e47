import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Answer, Order } from '../../in-dsh/warm-driver.ts'
import type { Instance, Plan } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import type { Child } from '../../process/child.ts'
import { type Ending, endingOf, observe, type Observed, type Run } from '../run.ts'
import type { SessionEvent } from '../session/events.ts'
import { attachWeb, ON_A_FREE_PORT, type WebDriver } from './web.ts'
import type { Inspections } from '../../in-dsh/inspect.ts'

interface InSession {
  sessionId?: string
  cwd?: string
}

/** One DSH process that runs many sessions, each started as the headless runner starts its one. */
export interface WarmDriver {
  readonly process: Child
  /** Runs a task in a new session, in `cwd` if given, or in the open session with that id. */
  run(task: string, options?: InSession): Promise<Run>
  /** Runs a slash command, such as `/tide Brest`, in the same way. Its text is the Run's `final`. */
  command(line: string, options?: InSession): Promise<Run>
  /** Waits for an event of the session, or one that a plugin emits, and gives what happened since the last Run. */
  waitFor(event: string, options?: InSession): Promise<Run>
  /** @internal Gives what any session did while `work` was done, such as the page's. */
  overhear(work: () => Promise<void>): Promise<Run>
  /** @internal The web app of this process, on the profile `web`. */
  web(): Promise<WebDriver>
  /** @internal Calls one of the kit's inspections with the agent of that session, which it opens if need be. */
  inspect(name: keyof Inspections, args: unknown[], sessionId: string): Promise<unknown>
  /** Opens a stored session without running a turn. It throws DSH's reason if it cannot. */
  resume(sessionId: string): Promise<void>
  /** Closes a session; its log stays. */
  release(sessionId: string): Promise<void>
  /** Asks DSH to shut down, and waits for it. */
  close(): Promise<Ending>
}

export async function startWarm(instance: Instance, launch: Launch): Promise<WarmDriver> {
  const composition = instance.compose(launch, 'warm')
  const appArgs = composition.profile === 'web' ? ON_A_FREE_PORT : []
  const plan: Plan = instance.planBoot(composition, appArgs, launch)
  const child = instance.spawn(plan, { ipc: true })
  const waiting = new Map<number, (answer: Answer) => void>()
  const answerTo = (id: number): Promise<Answer> => new Promise((deliver) => waiting.set(id, deliver))
  child.raw.on('message', (answer: Answer) => {
    waiting.get(answer.id)?.(answer)
    waiting.delete(answer.id)
  })
  await child.during('the boot', answerTo(0))

  let lastId = 0
  let web: Promise<WebDriver> | undefined
  const open = new Set<string>()
  // A failed send means that the process has gone, which the wait on it reports.
  const send = (order: Order): void => void child.raw.send({ id: ++lastId, order }, () => {})
  async function ask(
    what: string,
    order: Order,
  ): Promise<Pick<Observed, 'events' | 'delegated' | 'command'> & Pick<Answer, 'value'>> {
    send(order)
    const { events = [], delegated = [], command, value, error } = await child.during(what, answerTo(lastId))
    if (error !== undefined) throw new Error(error)
    return { events: events as SessionEvent[], delegated: delegated as SessionEvent[], command, value }
  }

  function inSession(what: string, orderFor: (sessionId: string) => Order, options: InSession = {}): Promise<Run> {
    const { sessionId = `session-${randomUUID()}`, cwd = '.' } = options
    return observe(instance, plan, async () => {
      const [stdoutAt, stderrAt] = [child.stdout.length, child.stderr.length]
      if (!open.has(sessionId)) await ask('a session', { do: 'create', sessionId, cwd: resolve(plan.workspace, cwd) })
      open.add(sessionId)
      const added = await ask(what, orderFor(sessionId))
      const process = { stdout: child.stdout.slice(stdoutAt), stderr: child.stderr.slice(stderrAt) }
      return { sessionId, ...added, process }
    })
  }

  return {
    process: child,
    run: (task, options) => inSession('the turn', (sessionId) => ({ do: 'run', sessionId, task }), options),
    command: (line, options) => inSession(line, (sessionId) => ({ do: 'command', sessionId, line }), options),
    waitFor: (event, options) =>
      inSession(`the event ${event}`, (sessionId) => ({ do: 'wait', sessionId, event }), options),
    overhear: (work) =>
      observe(instance, plan, async () => {
        await ask('the sessions', { do: 'overhear' })
        await work()
        return { sessionId: undefined, ...(await ask('the sessions', { do: 'heard' })), process: {} }
      }),
    web: () => (web ??= attachWeb(instance, plan, child)),
    async inspect(name, args, sessionId) {
      if (!open.has(sessionId)) await ask('a session', { do: 'create', sessionId, cwd: plan.workspace })
      open.add(sessionId)
      return (await ask(`DSH's ${name}`, { do: 'inspect', sessionId, name, args })).value
    },
    async resume(sessionId) {
      await ask('the session to reopen', { do: 'resume', sessionId })
      open.add(sessionId)
    },
    async release(sessionId) {
      await ask('the session to close', { do: 'release', sessionId })
      open.delete(sessionId)
    },
    async close() {
      if (child.running) send({ do: 'exit' })
      return endingOf(plan, await child.exited())
    },
  }
}
