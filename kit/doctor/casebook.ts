import type { Finding } from '../diagnose/index.ts'
import type { TreeRow } from './tree.ts'

/** What an examination has found so far, and how the patches must change for a trial boot to get past that. */
export class Casebook {
  readonly faults: Finding[] = []
  /** Worth knowing, or not examined; no fault. */
  readonly notes: string[] = []
  /** The entries and rows, as read from their files, to leave out of the trial. */
  readonly leftOut = new Set<object>()
  /** The module that a row is to load in the trial, in place of the one that it names. */
  readonly modules = new Map<object, string>()
  /** The folders of the user's packages that rows name, by package name. */
  readonly packages = new Map<string, string>()
  /** True if a row cannot be started here, so that the services and tools which it may provide are unknown. */
  isPartial = false

  /** What the row loads in the trial. */
  moduleOf({ history, name }: TreeRow): string {
    return this.modules.get(history[0].data) ?? name
  }

  add(code: Finding['code'], place: string, cause: string, cure: string): void {
    this.faults.push({ code, place, cause, cure })
  }

  note(place: string, text: string): void {
    this.notes.push(`${place}: ${text}`)
  }
}
