// What applies where a call names nothing itself. A command sets it for all that it runs, users' contracts and
// graders too, so one process can hold several runtimes at once. Outside a command, the environment says.
import { AsyncLocalStorage } from 'node:async_hooks'

const DEFAULT_TIMEOUT_SECONDS = 60

export interface Defaults {
  /** As `--dsh`. */
  runtime: string | undefined
  /** The deadline of a wait. */
  timeoutMs: number
  /** As `--keep`. */
  keep: boolean
  /** Under `verify --coverage`: where each DSH notes the functions that it ran. */
  functionsFolder?: string
}

const scope = new AsyncLocalStorage<Defaults>()

export function defaults(): Defaults {
  return scope.getStore() ?? fromEnvironment(process.env)
}

export function withDefaults<Value>(given: Partial<Defaults>, work: () => Value): Value {
  const stated = Object.entries(given).filter(([, value]) => value !== undefined)
  return scope.run({ ...defaults(), ...Object.fromEntries(stated) }, work)
}

function fromEnvironment({ DSH_KIT_DSH, DSH_KIT_TIMEOUT, DSH_KIT_KEEP }: NodeJS.ProcessEnv): Defaults {
  const timeoutMs = (Number(DSH_KIT_TIMEOUT) || DEFAULT_TIMEOUT_SECONDS) * 1000
  return { runtime: DSH_KIT_DSH || undefined, timeoutMs, keep: Boolean(DSH_KIT_KEEP) }
}
