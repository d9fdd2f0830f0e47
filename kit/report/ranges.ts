import semver from 'semver'
import type { DeclaredRange, Results } from './results.ts'

/** A plugin's declared range, set against what was seen. */
export interface RangeVerdict {
  plugin: string
  /** Each reads on from the plugin's name. */
  statements: string[]
  /** True where the plugin declares a range that a run contradicts. */
  isAtOdds: boolean
  /** The line for package.json that fits what was seen, where today's does not. */
  engines: string | undefined
}

interface Trial extends DeclaredRange {
  version: string
  passed: boolean
}

export function rangeVerdicts(runs: Results[]): RangeVerdict[] {
  return [...Map.groupBy(runs.flatMap(trialsOf), ({ plugin }) => plugin)].flatMap(([plugin, trials]) => {
    const declares = trials[0]?.declares
    const versions = (test: (trial: Trial) => boolean): string =>
      new Intl.ListFormat('en').format(new Set(trials.filter(test).map(({ version }) => version)))
    const beyond = versions(({ admits, passed }) => !admits && passed)
    const broken = versions(({ admits, passed }) => admits && !passed)
    const barred = versions((trial) => trial.barred)
    const excluded = versions((trial) => !trial.admits && !trial.passed && !trial.barred)
    const opening = declares === undefined ? 'declares no range' : `declares ${declares}`
    const statements = [
      beyond && `${opening}, and also passes on ${beyond}`,
      broken && `${opening}, so it admits ${broken}, and fails there`,
      excluded && `${opening}, which excludes ${excluded}, and it does fail there`,
      barred && `${opening}, so DSH ${barred} refuses it; --ignore-range shows whether it works there`,
    ].filter(Boolean)
    // One release alone says nothing of what range to declare.
    if (declares === undefined ? trials.length === 1 : statements.length === 0) return []

    const range = beyond || broken || declares === undefined ? fittingRange(trials) : undefined
    return {
      plugin,
      statements: statements.length > 0 ? statements : [`${opening}, and passes on ${versions(() => true)}`],
      isAtOdds: declares !== undefined && Boolean(beyond || broken),
      engines: range && `"engines": { "dsh": ${JSON.stringify(range)} }`,
    }
  })
}

function trialsOf({ ranges = [], results, runtime: { version } }: Results): Trial[] {
  const byPlugin = Map.groupBy(results, ({ plugin }) => plugin)
  return ranges.flatMap((range) => {
    const ran = (byPlugin.get(range.plugin) ?? []).filter(({ status }) => status !== 'unsupported')
    return ran.length > 0 ? { ...range, version, passed: ran.every(({ status }) => status === 'pass') } : []
  })
}

/** What was seen to pass; and what was declared too, if no run contradicts that. */
function fittingRange(trials: Trial[]): string | undefined {
  const seen = rangeOfPasses(trials)
  const declares = trials[0]?.declares
  const held = declares && semver.validRange(declares) && trials.every(({ admits, passed }) => passed || !admits)
  if (!seen || !held || semver.subset(declares, seen, { includePrerelease: true })) return seen || undefined
  return `${declares} || ${rangeOfPasses(trials.filter(({ admits }) => !admits))}`
}

/** Admits each version that passed, up to the end of its line or the next one that failed. */
function rangeOfPasses(trials: Trial[]): string {
  const failed = new Set(trials.filter(({ passed }) => !passed).map(({ version }) => version))
  const tried = semver.sort([...new Set(trials.map(({ version }) => version))].filter((one) => semver.valid(one)))
  const spans: { from: string; below: string }[] = []
  for (const [at, version] of tried.entries()) {
    if (failed.has(version)) continue
    const next = tried[at + 1]
    const lineEnd = `${semver.major(version)}.${semver.minor(version) + 1}.0-0`
    const below = next && (!failed.has(next) || semver.lt(next, lineEnd)) ? next : lineEnd
    const last = spans.at(-1)
    if (last?.below === version) last.below = below
    else spans.push({ from: version, below })
  }
  return spans.map(({ from, below }) => `>=${from} <${below}`).join(' || ')
}
