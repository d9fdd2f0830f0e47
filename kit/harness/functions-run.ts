// The kit's side of kit/in-dsh/functions-run.ts. All of it is idle unless a command has named a folder for the notes.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { kitModule } from '../../files/kit-files.ts'
import type { FileRun } from '../in-dsh/functions-run.ts'
import { until } from '../process/deadline.ts'
import { defaults } from '../process/defaults.ts'
import type { Launch } from './home/options.ts'

export function withCounting(launch: Launch): Launch {
  const folder = defaults().functionsFolder
  if (!folder) return launch
  return {
    ...launch,
    imports: [kitModule('kit/in-dsh/functions-run'), ...(launch.imports ?? [])],
    env: { ...launch.env, DSH_KIT_FUNCTIONS: folder, NODE_DISABLE_COMPILE_CACHE: '1' },
  }
}

/** A process that is killed notes nothing, so each is asked first. One that does not answer goes uncounted. */
export async function askForCounts(pids: () => number[]): Promise<void> {
  const folder = defaults().functionsFolder
  if (!folder) return
  await Promise.allSettled(
    pids().map(async (pid) => {
      const request = join(folder, `${pid}.asked`)
      writeFileSync(request, '')
      // `kill` throws once the process is gone, which ends the wait.
      await until('the counts', () => process.kill(pid, 0) && !existsSync(request))
    }),
  )
}

export type { FileRun }

/** What the processes noted. A file comes once for each time that one of them did. */
export function* readFileRuns(folder: string): Generator<FileRun> {
  for (const notes of globSync('*.jsonl', { cwd: folder, absolute: true }))
    for (const line of readFileSync(notes, 'utf8').split('\n').slice(0, -1)) yield* JSON.parse(line) as FileRun[]
}
