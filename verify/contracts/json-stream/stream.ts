// What the scenes of this area share.
import type { Dsh, HeadlessOptions, Run } from 'dsh-kit'
import { type JsonObject, readJsonLines } from '../../support/automation/json-lines.ts'

export const STREAM_SOURCE = 'packages/bundle/headless/src/json-stream.ts'
export const FLAGS_SOURCE = 'packages/bundle/headless/src/startup.ts'

export interface Stream {
  run: Run
  lines: JsonObject[]
  /** The lines of stdout that are no JSON object. */
  others: string[]
  of(type: string): JsonObject[]
}

/** Runs a task with `--json`. */
export async function stream(dsh: Dsh, task: string, options: HeadlessOptions = {}): Promise<Stream> {
  const run = await dsh.headless(task, { json: true, ...options })
  const { objects: lines, others } = readJsonLines(run.stdout)
  return { run, lines, others, of: (type) => lines.filter((line) => line.type === type) }
}
