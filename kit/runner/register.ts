// Runs inside a vitest worker: turns a suite's cases into tests.
import { test } from 'vitest'
import type { Suite } from './suite.ts'
import { resolveOwnName } from './own-name.ts'
import { type Defaults, withDefaults } from '../process/defaults.ts'

declare module 'vitest' {
  interface TaskMeta {
    result?: unknown
  }
}

resolveOwnName()

export async function register(
  suiteUrl: string,
  argument: unknown,
  concurrent: boolean,
  given: Defaults,
): Promise<void> {
  const suite: Suite<unknown, unknown> = (await import(suiteUrl)).default
  for (const { name, run } of await withDefaults(given, () => suite(argument))) {
    // Each wait inside a case has its own deadline.
    test(name, { concurrent, timeout: 0 }, async ({ task }) => {
      task.meta.result = await withDefaults(given, run)
    })
  }
}
