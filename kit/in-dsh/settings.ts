import { appendFileSync, readFileSync } from 'node:fs'
import type { AddOnSettings } from './add-ons.ts'
import type { WiderSighting } from './sightings.ts'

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
  addOns: AddOnSettings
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

/** A tool definition as a plugin gave it to `defineTool` or `register`. */
export interface ToolSighting {
  kind: 'tool'
  name: string
  place?: string
  /** The fields of the definition. */
  fields: string[]
  /** Each of its texts that holds `{{`, by path. */
  templates: Record<string, string>
  /** The first part of `parameters` that JSON cannot hold. */
  notJson?: string
  /** Why DSH threw it out. */
  refusal?: string
  /** Whether a call of it can be made a trial. */
  isGuarded?: boolean
}

export type Sighting =
  | ToolSighting
  | WiderSighting
  | { kind: 'prompt'; name: string; place?: string }
  | { kind: 'modules'; files: string[] }
  | { kind: 'commands'; names: string[] }
  | { kind: 'result'; name: string; notJson: string }

/** An error of users' code that DSH caught, or a line that such code logged. */
export type Incident = { text: string; place?: string; row?: string } & (
  | { kind: 'caught'; during: string }
  | { kind: 'logged'; level: string }
)

export type Report =
  | { type: 'sighting'; sighting: Sighting }
  | { type: 'incident'; incident: Incident }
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
