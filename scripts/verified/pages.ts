import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import semver from 'semver'
import { InputError } from '../../files/errors.ts'
import { byCodeUnit } from '../../files/text.ts'
import type { Results } from '../../kit/report/results.ts'
import { areaOf, sortedById } from '../../kit/report/tally.ts'
import { renderArea } from './area.ts'
import { type Areas, pageOf, renderSummary } from './summary.ts'

const FOLDER = 'docs/verified'

/** VERIFIED.md and a page for each area, by path. They hold nothing that varies between runs. The newest DSH comes first. */
export function verifiedPages(given: Results[]): Map<string, string> {
  for (const { command, filters = [], shard, error, runtime } of given) {
    if (command === 'verify' && filters.length === 0 && !shard && error === undefined) continue
    throw new InputError(`the results for DSH ${runtime.version} are not of the whole catalogue. Run all of it.`)
  }
  const runs = given
    .map((run) => ({ ...run, results: sortedById(run.results) }))
    .toSorted((a, b) => semver.rcompare(a.runtime.version, b.runtime.version))
  const sightings = runs
    .flatMap(({ runtime: { version }, results }) => results.map((result) => ({ version, result })))
    .toSorted((a, b) => byCodeUnit(a.result.id, b.result.id))
  const areas: Areas = new Map(
    [...Map.groupBy(sightings, ({ result }) => areaOf(result.id))].map(([area, members]) => [
      area,
      Map.groupBy(members, ({ result }) => result.id),
    ]),
  )
  const pages = [...areas].map(([area, contracts]) => [pageOf(area), renderArea(area, contracts)] as const)
  return new Map([['VERIFIED.md', renderSummary(runs, areas)], ...pages])
}

/** The same pages as a checkout has them, to be compared with `verifiedPages`. */
export function committedPages(checkout: string): Map<string, string> {
  const areas = existsSync(join(checkout, FOLDER)) ? readdirSync(join(checkout, FOLDER)) : []
  const paths = ['VERIFIED.md', ...areas.map((name) => `${FOLDER}/${name}`)]
  return new Map(paths.map((path) => [path, readFileSync(join(checkout, path), 'utf8')]))
}
