// Notes which functions of this process have run, when it exits and when the kit asks before killing it.
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { Session } from 'node:inspector'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** A file, and the start and end of each of its functions that ran. */
export type FileRun = [file: string, ranges: [start: number, end: number][]]

const POLL_MS = 100
const folder = process.env.DSH_KIT_FUNCTIONS ?? ''
const request = join(folder, `${process.pid}.asked`)

const session = new Session()
session.connect()
session.post('Profiler.enable')
session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false })

function note(): void {
  session.post('Profiler.takePreciseCoverage', (_error, { result }) => {
    const files = result
      .filter(({ url }) => url.startsWith('file:'))
      .map(({ url, functions }): FileRun => {
        const ran = functions.flatMap(({ ranges: [whole] }) => (whole?.count ? whole : []))
        return [fileURLToPath(url), ran.map(({ startOffset, endOffset }) => [startOffset, endOffset])]
      })
    appendFileSync(join(folder, `${process.pid}.jsonl`), `${JSON.stringify(files)}\n`)
    rmSync(request, { force: true })
  })
}

process.on('exit', note)
setInterval(() => existsSync(request) && note(), POLL_MS).unref()
