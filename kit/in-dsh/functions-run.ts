// Notes which code of this process has run, when it exits and when the kit asks before killing it.
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { Session } from 'node:inspector'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

type Range = [start: number, end: number, count: number]

/** A file and its functions, outer ones first. Each is its whole range, and then the blocks that ran more or less often. */
export type FileRun = [file: string, functions: Range[][]]

const POLL_MS = 100
const folder = process.env.DSH_KIT_FUNCTIONS ?? ''
const request = join(folder, `${process.pid}.asked`)

const session = new Session()
session.connect()
session.post('Profiler.enable')
session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true })

function note(): void {
  session.post('Profiler.takePreciseCoverage', (_error, { result }) => {
    const files = result
      .filter(({ url }) => url.startsWith('file:'))
      .map(({ url, functions }): FileRun => [
        fileURLToPath(url),
        functions.map(({ ranges }) =>
          ranges.map(({ startOffset, endOffset, count }) => [startOffset, endOffset, count]),
        ),
      ])
    appendFileSync(join(folder, `${process.pid}.jsonl`), `${JSON.stringify(files)}\n`)
    rmSync(request, { force: true })
  })
}

process.on('exit', note)
setInterval(() => existsSync(request) && note(), POLL_MS).unref()
