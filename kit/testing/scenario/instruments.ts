// What `test` can put into each DSH besides the scenario's own set-up.
import { resolve } from 'node:path'
import { readText, writeText } from '../../../files/files.ts'
import { kitModule } from '../../../files/kit-files.ts'
import type { Launch } from '../../harness/home/options.ts'
import { until } from '../../process/deadline.ts'
import { tempFolder } from '../../process/temp.ts'
import type { Dsh } from '../dsh.ts'

/** A day: the longest wait that the kit allows. */
export const NO_DEADLINE_MS = 86_400_000

export interface Coverage {
  launch: Launch
  /** Writes lcov to the file, and gives a table for the terminal. */
  report(lcovFile: string): Promise<string>
}

export function startCoverage(): Coverage {
  const counts = tempFolder('coverage')
  return {
    // V8 counts no branches in code that comes from the compile cache.
    launch: {
      imports: [kitModule('kit/in-dsh/coverage')],
      env: { DSH_KIT_COVERAGE: counts.path, NODE_DISABLE_COMPILE_CACHE: '1' },
    },
    async report(lcovFile) {
      const { Report } = await import('c8')
      const reports = tempFolder('coverage-report')
      try {
        await new Report({
          tempDirectory: counts.path,
          reportsDirectory: reports.path,
          reporter: ['text', 'lcovonly'],
          reporterOptions: { text: { file: 'table.txt' } },
          include: [],
          exclude: [],
          omitRelative: true,
          allowExternal: true,
        } as ConstructorParameters<typeof Report>[0]).run()
        writeText(lcovFile, readText(resolve(reports.path, 'lcov.info')))
        return readText(resolve(reports.path, 'table.txt'))
      } finally {
        reports.remove()
        counts.remove()
      }
    },
  }
}

/** Each DSH waits for a debugger, whose address `onWaiting` is given. */
export function withDebugger({ instance }: Dsh, onWaiting: (url: string) => void): Launch {
  let told = 0
  let isOver = false
  instance.onClose(async () => void (isOver = true))
  const look = (): boolean => {
    const urls = isOver ? [] : instance.notes<string>('debugger')
    for (; told < urls.length; told++) onWaiting(urls[told] ?? '')
    return isOver
  }
  until('the scenario to end', look, NO_DEADLINE_MS).catch(() => {})
  return { imports: [kitModule('kit/in-dsh/debugger')], timeoutMs: NO_DEADLINE_MS }
}
