import type { ExpectedText, TextRules } from './text.ts'

export interface ExpectedCall {
  tool: string
  /** The keys given here must match; others are ignored. */
  input?: unknown
  result?: ExpectedText
  /** Whether the call failed, or the text that it failed with. */
  error?: boolean | ExpectedText
}

export interface ExpectedEvent {
  type: string
  data?: unknown
  /** Exactly so many, wherever they stand. */
  count?: number
}

export interface ExpectedRequest {
  method?: string
  url?: ExpectedText
  headers?: Record<string, ExpectedText>
  body?: ExpectedText
  json?: unknown
}

/** What can be told from a Run alone. */
export interface RunExpectations {
  exit?: number
  final?: ExpectedText
  /** The error of a command. */
  error?: ExpectedText
  stderr?: ExpectedText
  /** What the plugins logged. Each rule holds for one line. */
  logs?: ExpectedText
  /** In this order, with any others between them. An empty list means none at all. */
  calls?: (string | ExpectedCall)[]
  /** The calls of subagents and of Code Mode programs, in any order. */
  nestedCalls?: (string | ExpectedCall)[]
  neverCalled?: string | string[]
  tools?: string[] | { contains?: string | string[]; notContains?: string | string[]; equals?: string[] }
  sent?: string | RegExp | (TextRules & { system?: ExpectedText; user?: ExpectedText; messages?: ExpectedText })
  events?: (string | ExpectedEvent)[]
}

/** The `expect` of a scenario, less its snapshot. */
export interface Expectations extends RunExpectations {
  files?: Record<string, boolean | string | RegExp | (TextRules & { exists?: boolean })>
  http?: (string | ExpectedRequest)[]
  /** In a scenario only; a test reads `web.settings()`. */
  settings?: Record<string, Record<string, unknown>>
  /** In a scenario only; a test calls `web.fetch()`. */
  response?: { status?: number; headers?: Record<string, ExpectedText>; body?: ExpectedText; json?: unknown }
}
