import semver from 'semver'
import { EnvironmentError } from '../../files/errors.ts'
import { runtimeDiff } from '../../kit/diff/diff.ts'
import { surfaceOf } from '../../kit/diff/observed.ts'
import { Comparison } from '../../kit/diff/surface/compare.ts'
import { renderMarkdown } from '../../kit/diff/views/markdown.ts'
import { outlineOf } from '../../kit/diff/views/outline-diff.ts'
import type { Surface } from '../../kit/harness/surface/surface.ts'
import type { Results } from '../../kit/report/results.ts'
import { resolveRuntime } from '../../kit/runtimes/resolve.ts'

export const DIFFERENCES = 'docs/dsh-differences.md'

/** What `dsh-kit diff` says of the oldest and the newest DSH of these runs. No contract is run again. */
export async function differencesPage(runs: Results[]): Promise<string> {
  const sorted = runs.toSorted((a, b) => semver.compare(a.runtime.version, b.runtime.version))
  const [from, to] = [sorted[0], sorted.at(-1)] as [Results, Results]
  const comparison = new Comparison(await wholeSurfaceOf(from), await wholeSurfaceOf(to))
  const diff = runtimeDiff(comparison, { before: from.results, after: to.results, stableOnly: true })
  return renderMarkdown(outlineOf(diff), [
    `This is the output of \`dsh-kit diff ${diff.from} ${diff.to}\`, less the observed values that can differ between machines. \`npm run verified\` writes it; do not edit it. To see only what touches your plugin, read [Upgrade DSH](upgrade-dsh.md).`,
  ])
}

async function wholeSurfaceOf({ runtime: { version } }: Results): Promise<Surface> {
  const surface = await surfaceOf(await resolveRuntime(version), () => {})
  if (surface.isWhole) return surface
  throw new EnvironmentError(`DSH ${version} could not be observed in full:\n${surface.gaps.join('\n')}`)
}
