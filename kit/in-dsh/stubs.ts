// What stands around a scenario in place of the world. It lives in files, so that it can change
// between the sessions of a warm process, and so that its counts outlast a restart.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** The answer to outbound requests that fit `method` and `url`. */
export interface HttpStub {
  /** The default is any. */
  method?: string
  /** May hold `*` and `:name`. Each query parameter given here must be in the request. */
  url: string
  status?: number
  headers?: Record<string, string>
  body?: string
  json?: unknown
  delayMs?: number
  /** Answers one request, and leaves the next to a later stub. */
  once?: boolean
  /** Fails as the network would. */
  error?: boolean
  /** Lets the request reach the real server. */
  passthrough?: boolean
}

/** An outbound request of the DSH process, other than to the model. */
export interface HttpRequest {
  method: string
  url: string
  /** Lower-case names. */
  headers: Record<string, string>
  body: string
  /** No stub fitted, so it was stopped. */
  blocked: boolean
}

export interface RecordedResult {
  text: string
  error?: boolean
}

export interface Stubs {
  http: HttpStub[]
  replay: Record<string, RecordedResult[]>
  approvals?: 'allow' | 'reject' | ('allow' | 'reject')[]
}

export interface Progress {
  /** Changes whenever the stage does. */
  edition: number
  counts: Record<string, number>
}

const pathOf = (name: string): string => join(process.env.DSH_KIT_STUBS ?? '', name)
const read = <Value>(name: string): Value => JSON.parse(readFileSync(pathOf(name), 'utf8'))

let known: { edition: number; stage: Stubs } | undefined

export function currentStubs(): Stubs {
  const { edition } = read<Progress>('progress.json')
  if (known?.edition !== edition) known = { edition, stage: read('stubs.json') }
  return known.stage
}

/** How often `what` was counted before on this stage. */
export function countOnce(what: string): number {
  const progress = read<Progress>('progress.json')
  const before = progress.counts[what] ?? 0
  progress.counts[what] = before + 1
  writeFileSync(pathOf('progress.json'), JSON.stringify(progress))
  return before
}

export function recordRequest(request: HttpRequest): void {
  appendFileSync(pathOf('requests.jsonl'), `${JSON.stringify(request)}\n`)
}
