import type { Call } from './model.ts'

/** Absent where the trial was stopped or left out. */
export interface Answered {
  result?: { text: string; isError: boolean }
}

/** What a check found in a plugin, and what its trials showed. `--init` writes scenarios from it. */
export interface Found {
  /** The profile that scenarios need, if not the default. */
  profile?: string
  tools: (Call & Answered)[]
  commands: ({ line: string; takesTurn?: boolean } & Answered)[]
  /** For each group of settings, values other than those that it has. */
  settings: Record<string, object>
  routes: { path: string; status: number }[]
  /** The first text of a component of its browser half, in the chat and at its settings. */
  page?: { chat?: string; settings?: string }
  /** The run's temporary folder, which no expectation may hold. */
  runFolder: string
}
