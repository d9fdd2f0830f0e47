/** What composition, sessions and the model adapter are expected to do. */
export interface CoreFacts {
  /** False: a row that is pending, or that fails to load, is only a warning on stderr. */
  pendingRowFailsBoot: boolean
  /** False: a relative row name starts at the profile's folder. */
  namesStartAtPatchFile: boolean
  /** Whether a plugin whose version range excludes this DSH is refused. */
  hasVersionGate: boolean
  logVersion: number
  logName: string
  /** The key of the row `system-prompt` that holds the persona. */
  personaKey: string
  /** The path of the stock adapter's requests, below the base URL. */
  stockPath: string
  /** The header that carries the key. */
  stockKeyHeader: string
  /** The fields of its request body besides the model, the prompt, the tools and the limit. */
  stockParams: string[]
}

/** What the automation surfaces are expected to do. */
export interface AutomationFacts {
  shortestIntervalSeconds: number
  /** The `source.kind` of a reminder's message. */
  reminderSource: string
  /** False: a due task waits until someone resumes its session. */
  remindersWakeSessions: boolean
}

/** What a line is expected to do. Each line states all of it, and inherits nothing. */
export interface Facts {
  /** The release on which this was seen. */
  seenOn: string
  core: CoreFacts
  automation: AutomationFacts
}
