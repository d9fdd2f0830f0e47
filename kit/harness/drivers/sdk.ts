import { adapterFor } from '../home/kit-layer.ts'
import type { Instance } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import { TimeoutError, within } from '../../process/deadline.ts'
import { ProcessError } from '../../process/errors.ts'
import { marked } from '../../process/marks.ts'
import { killOwned, OWNER_VARIABLE } from '../../process/sweep.ts'
import { quickened } from '../node-options.ts'
import { observe, type Run } from '../run.ts'
import type { DeepSeekHarness, SdkModule, SdkResult } from './sdk-client.ts'
import { sdkOptions } from './sdk-options.ts'
import { logUse, SDK_CLIENT } from '../home/add-ons.ts'

export interface SdkRun extends Run {
  /** What the client's own `run()` gave. */
  result: SdkResult
}

/** DSH behind the official client. The client starts the process on first use. */
export interface SdkDriver {
  /** The client's package: its classes and error types. */
  readonly module: SdkModule
  /** What `new DeepSeekHarness()` and `new HarnessClient()` need to start this set-up. */
  readonly options: { harness: Record<string, unknown>; client: Record<string, unknown> }
  readonly harness: DeepSeekHarness
  /** The id of each process that has started with this set-up. */
  pids(): number[]
  /** The client's `run()`, with a deadline. The client's own errors pass through. */
  run(task: string, options?: { sessionId?: string }): Promise<SdkRun>
  close(): Promise<void>
}

export async function startSdk(instance: Instance, launch: Launch): Promise<SdkDriver> {
  const { runtime } = instance
  const composition = instance.compose(launch, 'sdk')
  const plan = instance.planBoot(composition, [], launch)
  const { command, label, timeoutMs } = plan
  const module = await runtime.import<SdkModule>(SDK_CLIENT)
  logUse(runtime, instance.addOnLog, SDK_CLIENT)
  const options = sdkOptions(runtime, {
    ...composition,
    command: marked(quickened(command, runtime)),
    selection: adapterFor(instance.line, launch).selection,
  })
  const harness = new module.DeepSeekHarness(options.harness)

  async function bounded<Value>(what: string, work: Promise<Value>): Promise<Value> {
    try {
      return await within(timeoutMs, what, work)
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error
      killOwned(command.env[OWNER_VARIABLE] as string)
      // The client keeps stderr to itself, and gives its end in the error for a dead runtime.
      const stderr = await within(timeoutMs, what, work).then(
        () => '',
        ({ message }: Error) => message.split('stderr tail:\n')[1] ?? '',
      )
      throw new ProcessError('timed-out', `was killed: ${error.message}.`, { command: label, stderr })
    }
  }

  return {
    module,
    options,
    harness,
    pids: () => plan.reports().flatMap((entry) => (entry.type === 'started' ? entry.pid : [])),
    async run(task, runOptions) {
      const pending = bounded('the turn', harness.run(task, runOptions))
      const run = await observe(instance, plan, async () => {
        const { sessionId, events, notifications } = await pending
        const delegated = notifications.flatMap(({ params }) =>
          params.sessionId === sessionId ? [] : (params.event ?? []),
        )
        return { sessionId, events, delegated, process: {} }
      })
      return { ...run, result: await pending }
    },
    close: () => bounded('the client to close', harness.close()),
  }
}
