import { once } from 'node:events'
import { statSync } from 'node:fs'
import { basename, dirname, resolve, sep } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { watch } from 'chokidar'
import { pluginsOf, type Scenario } from './load.ts'

/** An editor may save in several writes. One that comes later still starts another run. */
const SETTLE_MS = 30
const SOURCE = /\.(?:[cm]?[jt]sx?|json|ya?ml|md)$/
const SKIPPED_FOLDER = /^(?:node_modules|__snapshots__|\..+)$/

/** The files that a scenario names, and the folders of its plugins, since those import their neighbours. */
export function inputsOf(scenario: Scenario): string[] {
  const { file, launch, files, home } = scenario
  const plugins = pluginsOf(scenario)
  return [
    file,
    ...plugins.map((path) => (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path))),
    ...(launch.patches ?? []).flatMap((patch) => (typeof patch === 'string' ? dirname(patch) : [])),
    ...[...Object.values(files), ...Object.values(home)].flatMap((content) =>
      typeof content === 'string' ? [] : content.from,
    ),
  ]
}

/**
 * Calls `run` now and after each change, never twice at once, until the process ends.
 * `run` is handed the way to watch more paths. `outputs` are the files that it writes itself.
 */
export async function rerunOnChange(
  paths: string[],
  outputs: string[],
  run: (alsoWatch: (paths: string[]) => void) => Promise<void>,
): Promise<never> {
  const roots = new Set(paths.map((path) => resolve(path)))
  const written = new Set(outputs.map((path) => resolve(path)))
  const watcher = watch([...roots], {
    ignoreInitial: true,
    followSymlinks: false,
    ignored: (path, stats) =>
      !roots.has(path) &&
      (SKIPPED_FOLDER.test(basename(path)) || written.has(path) || (stats?.isFile() === true && !SOURCE.test(path))),
  })
  let changed = Promise.withResolvers<void>()
  watcher.on('all', (event) => event.endsWith('Dir') || changed.resolve())
  await once(watcher, 'ready')

  const alsoWatch = (more: string[]): void => {
    const isCovered = (path: string): boolean =>
      roots.has(path) || (SOURCE.test(path) && [...roots].some((root) => path.startsWith(root + sep)))
    const added = [...new Set(more)].filter((path) => !isCovered(path))
    for (const path of added) roots.add(path)
    watcher.add(added)
  }
  for (;;) {
    await run(alsoWatch)
    await changed.promise
    await pause(SETTLE_MS)
    changed = Promise.withResolvers()
  }
}
