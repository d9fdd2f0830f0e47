// What the watchers in this folder note of a plugin's dealings with DSH and with the machine.

/** Something other than a tool that a plugin gave to a service of DSH. */
export interface Entry {
  what: 'command' | 'skill' | 'skill provider' | 'route' | 'socket' | 'page edit' | 'provider' | 'settings' | 'service'
  name: string
  place: string
  /** The message with which DSH threw it out. */
  refusal?: string
  /** For settings: the library of a schema that is not Schemastery's. */
  library?: string
  /** Whether a call of it can be made a trial. */
  isGuarded?: boolean
}

/** One call that `check` made up. */
export interface Trial {
  what: 'tool' | 'command' | 'route' | 'provider'
  name: string
  place?: string
  /** Why the kit ended it, as in `runs "git"`. */
  stopped?: string
  error?: { name: string; message: string; place?: string }
}

/** A plugin's use of a file. `zone`: below the process's own folder, DSH's home, the rest of the run, or outside it. */
export interface FileUse {
  zone: 'cwd' | 'home' | 'run' | 'outside'
  path: string
  place: string
  writes: boolean
  /** `boot`, `session`, or a trial such as `tool recall`. */
  during: string
}

export type WiderSighting =
  | ({ kind: 'entry' } & Entry)
  | ({ kind: 'trial' } & Trial)
  | ({ kind: 'file' } & FileUse)
  /** A service that the plugin asked for, and can do without. */
  | { kind: 'wish'; service: string }
  /** The plugin read `DSH_HOME`, which was not set. */
  | { kind: 'no-home'; place: string }
  /** What a section or variable that is a function gave. */
  | { kind: 'prompt-text'; name: string; place: string; text: string }
  /** What a tool's `render` gave in place of a list of blocks. */
  | { kind: 'render'; name: string; gave: string }
  /** An event or a message that the plugin put into a session. `lacks`: the fields that a message needs and has not. */
  | { kind: 'appended'; type: string; place: string; lacks: string[] }
  /** A program that is not there. `files`: the plugin's files on the stack. */
  | { kind: 'program'; program: string; place: string; files: string[] }
