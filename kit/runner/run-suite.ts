import { writeFileSync } from 'node:fs'
import { getCompileCacheDir } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { CliOptions, Reporter } from 'vitest/node'
import { kitModule } from '../../files/kit-files.ts'
import { tempFolder } from '../process/temp.ts'
import { EnvironmentError, InputError } from '../../files/errors.ts'
import { defaults } from '../process/defaults.ts'

export interface SuiteRun<Result> {
  /** The path of a module whose default export is a `Suite`. */
  module: string
  /** What the suite is called with. It must be JSON. */
  argument: unknown
  /** How many cases run at once. With 1, they run in order. */
  concurrency: number
  onResult?(result: Result): void
}

/** Runs a suite on vitest, and gives the results in the order of its cases. */
export async function runSuite<Result>(run: SuiteRun<Result>): Promise<Result[]> {
  const { argument, concurrency } = run
  // A stub in a folder of ours keeps vitest away from the user's: it cannot load a path with "#" or "?" in it.
  const root = tempFolder('suites')
  const urlOf = (path: string): string => JSON.stringify(pathToFileURL(path).href)
  const call = `register(${urlOf(run.module)}, JSON.parse(${JSON.stringify(JSON.stringify(argument))}), ${concurrency > 1}, ${JSON.stringify(defaults())})`
  const stub = `import { register } from ${urlOf(kitModule('kit/runner/register'))}\nawait ${call}\n`
  writeFileSync(join(root.path, 'suite.test.mjs'), stub)
  const reporter: Reporter = {
    onTestCaseResult(test) {
      if (test.meta().result !== undefined) run.onResult?.(test.meta().result as Result)
    },
  }

  // A worker thread does not inherit this thread's compile cache, and would compile all of the kit anew.
  const compiled = getCompileCacheDir()
  if (compiled) process.env.NODE_COMPILE_CACHE ??= dirname(compiled)
  const exitCode = process.exitCode
  const options: CliOptions = {
    root: root.path,
    include: ['*.test.mjs'],
    config: false,
    watch: false,
    // Without these two, vitest writes a node_modules folder.
    cache: false,
    fsModuleCache: false,
    // Threads end with this process, and share its temporary root.
    pool: 'threads',
    isolate: false,
    maxWorkers: 1,
    maxConcurrency: concurrency,
    passWithNoTests: true,
    disableConsoleIntercept: true,
    reporters: [reporter],
    experimental: { viteModuleRunner: false, nodeLoader: false },
  }
  // Loaded only now, so that a list or a refusal does not pay for it.
  const { createVitest } = await import('vitest/node')
  // Vite warns of a "#" in the root's path, but it loads nothing here.
  const vitest = await createVitest(options, { logLevel: 'error' })
  try {
    const { testModules, unhandledErrors } = await vitest.start()
    const tests = testModules.flatMap((module) => [...module.children.allTests()])
    const [crash] = [
      ...testModules.flatMap((module) => module.errors()),
      ...tests.flatMap((test) => test.result().errors ?? []),
      ...unhandledErrors,
    ]
    if (crash) throw revived(crash as Error)
    return tests.map((test) => test.meta().result as Result)
  } finally {
    await vitest.close()
    root.remove()
    process.exitCode = exitCode
  }
}

/** An error loses its class on the way out of a worker, and the class decides the exit code. */
function revived({ name, message, stack }: Error): Error {
  const Class = [InputError, EnvironmentError].find((candidate) => candidate.name === name) ?? Error
  return Object.assign(new Class(message), { stack })
}
