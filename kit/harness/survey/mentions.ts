import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'
import { SCOPE } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'

/** For a feature with no package or flag of its own: whether its name occurs in the code of one of these packages. */
export function mentions(runtime: Runtime, word: string, ...packages: string[]): boolean {
  const folders = packages.flatMap((name) => runtime.package(SCOPE + name)?.folder ?? [])
  const files = folders.flatMap((cwd) => globSync('lib/*.js', { cwd, absolute: true }))
  return files.some((file) => readFileSync(file, 'utf8').includes(word))
}
