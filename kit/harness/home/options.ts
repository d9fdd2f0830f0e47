import type { ScriptInput, Wire } from '../../../mock-llm/index.ts'
import type { Patch } from './patch.ts'

export type PermissionPreset = 'read-only' | 'workspace-write' | 'danger-full-access'
export type Approval = 'allow' | 'reject'

/** A `.js` or `.ts` file, or a package folder. It is used where it stands and never changed. */
export type Plugin = string | { use: string; config?: unknown; id?: string }

/** How one DSH process is set up. Relative paths start at the working folder. */
export interface Launch {
  /**
   * `headless` or `web` as DSH ships them; `base`, the base bundle alone; `bare`, the few rows that run a turn,
   * with no tools; or a profile that `dsh plugin` made. Each driver has its own default.
   */
  profile?: string
  /** Stock rows to add, by id, as the runtime's own bundles define them: `bare` plus these boots quickly. */
  rows?: string[]
  plugins?: Plugin[]
  /** Patch files, or patches as values. They apply in order, after the plugins. */
  patches?: (string | Patch)[]
  /** The default is the wire of the runtime's stock adapter. */
  wire?: Wire
  /** Settings for the adapter, over the kit's, which start the pauses between retries at 1 ms. */
  adapterConfig?: Record<string, unknown>
  permission?: PermissionPreset
  /** The answer to every approval request, or one answer each. With none, DSH fails closed. */
  approvals?: Approval | Approval[]
  /** `undefined` unsets a variable. */
  env?: Record<string, string | undefined>
  /** The process's folder; the default is the workspace. */
  cwd?: string
  /** The deadline of each wait on the process. */
  timeoutMs?: number
  /** False: imports resolve exactly as in plain DSH. */
  aids?: boolean
  /** False: a process that does not end by itself is left to its deadline, not ended and reported in `leaks`. */
  exitGuard?: boolean
  /** Module files to load into the process before DSH starts. */
  imports?: string[]
  /** @internal Where the process starts, if not where its sessions do. */
  launchFolder?: string
  /** @internal As on most machines: no `DSH_HOME`, and the home at `~/.dsh`. */
  hasDefaultHome?: boolean
}

/** The launch settings are defaults for each process of the handle. */
export interface InstanceOptions extends Launch {
  /** As `--dsh`: a path, a version or a dist-tag. */
  dsh?: string
  model?: ScriptInput
  /** The workspace's first files. */
  files?: Record<string, string | Uint8Array>
}

/** Lists add to the defaults, `env` merges with them, and anything else replaces them. */
export function mergeLaunch(defaults: Launch, own: Launch = {}): Launch {
  const given = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined))
  return {
    ...defaults,
    ...given,
    rows: [...(defaults.rows ?? []), ...(own.rows ?? [])],
    plugins: [...(defaults.plugins ?? []), ...(own.plugins ?? [])],
    patches: [...(defaults.patches ?? []), ...(own.patches ?? [])],
    imports: [...(defaults.imports ?? []), ...(own.imports ?? [])],
    env: { ...defaults.env, ...own.env },
  }
}
