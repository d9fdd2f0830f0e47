import { appendFileSync, readFileSync } from 'node:fs'

/** What the kit tells the code that it loads into one DSH process. */
export interface Settings {
  /** DSH's entry script. A process that runs any other script is left alone. */
  bin: string
  /** Files from which the runtime's packages resolve: one by the links that DSH makes at boot, its own, and one for add-ons. */
  anchors: { linked: string; own: string; beside: string }
  /** The folder that holds all of the runtime's code. */
  runtimeRoot: string
  kitRoot: string
  /** False: users' code resolves as in plain DSH. */
  aids: boolean
  /** The files and folders under test; `name` is a package's own name. */
  subjects: { path: string; name?: string }[]
  /** Patch files to add to a boot of each profile, for a `dsh` that someone else starts. */
  layers?: Record<string, string[]>
  /** Where the runtime lacks parts of the headless command line: those parts, and the patch that supplies them. */
  standIn?: { missing: string[]; profiles: string[]; patch: string }
  /** False: a process that does not end by itself is left running. */
  exitGuard: boolean
  /** Further modules to load before DSH starts, as file URLs. */
  imports: string[]
  reportFile: string
}

/** A handle that kept DSH alive after its shutdown. */
export interface Leak {
  kind: string
  /** `file:line`, where known. */
  place?: string
}

/** What became of one row at boot. `refused`: DSH's version gate kept it out. */
export interface RowState {
  id: string
  /** The module that it names. */
  name: string
  state: 'active' | 'disabled' | 'pending' | 'failed' | 'refused'
  /** The services that a pending row lacks. */
  waitsFor?: string[]
  /** Why it failed, or was refused. */
  error?: string
  trace?: string
  /** The version ranges for which it was refused, by the key of package.json that has each. */
  ranges?: Record<string, string>
}

export type Report =
  | { type: 'rows'; rows: RowState[] }
  | { type: 'refusal'; text: string }
  | { type: 'started'; pid: number }
  | { type: 'stand-in' }
  | { type: 'aid'; specifier: string; importer: string }
  | { type: 'leaks'; leaks: Leak[] }
  | { type: 'exit-call'; place: string }
  | { type: 'note'; topic: string; data: unknown }

export const settings: Settings = JSON.parse(readFileSync(process.env.DSH_KIT_SETTINGS ?? '', 'utf8'))

/** Written at once, so that it survives a kill. */
export function report(entry: Report): void {
  appendFileSync(settings.reportFile, `${JSON.stringify(entry)}\n`)
}
