// Prints the part of the action's cache key that stands for what its run will install.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, statSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { messageOf } from '../files/errors.ts'
import { chooseDsh, namesRelease } from '../kit/runtimes/choose.ts'
import { releaseNamedBy } from '../kit/runtimes/install-release.ts'
import { digestOf, LOCKED, lockFile } from '../kit/runtimes/locks.ts'
import { findScenarioFiles, readScenarios } from '../kit/testing/scenario/find.ts'
import { scenariosByRelease } from '../kit/testing/scenario/releases.ts'
import { readBaseline } from '../verify/baseline.ts'

/** The action's own arguments: the command, its arguments, and a `--dsh` for each release of the input. */
const { values, positionals } = parseArgs({
  options: { dsh: { type: 'string', multiple: true }, baseline: { type: 'string' } },
  strict: false,
})

function wanted(): string[] {
  const flagged = values.dsh?.map(String) ?? process.env.DSH_KIT_DSH
  if (flagged) return [flagged].flat()
  if (positionals[0] === 'test') return namedByScenarios()
  const baseline = typeof values.baseline === 'string' ? values.baseline : undefined
  const named = baseline && existsSync(baseline) ? readBaseline(baseline).dsh : undefined
  return chooseDsh({ named, stance: 'newest' }).all
}

function namedByScenarios(): string[] {
  // The value of an option that is not known here, such as a report's file, is among the positionals too.
  const paths = positionals
    .slice(1)
    .filter((path) => /\.ya?ml$/.test(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory())
  const scenarios = readScenarios(findScenarioFiles(paths.length > 0 ? paths : ['.']), undefined)
  return [...scenariosByRelease(scenarios, undefined, () => {}).keys()]
}

async function resolved(name: string): Promise<string> {
  const { source = '', version, isExact } = await releaseNamedBy(name)
  // A tag never gets a locked runtime, so it fills the cache with another folder.
  return `${source}:${version}${!isExact && LOCKED.includes(version) ? ' unlocked' : ''}`
}

/** What is wrong here is wrong in the run too, which then says so with the right exit code. */
async function orElse<Value>(work: () => Value | Promise<Value>, fallback: Value): Promise<Value> {
  try {
    return await work()
  } catch (error) {
    console.error(`dsh-kit: warning: ${messageOf(error)}`)
    return fallback
  }
}

const releases = await Promise.all(
  (await orElse(wanted, [])).map((name) =>
    namesRelease(name) && !existsSync(name) ? orElse(() => resolved(name), name) : name,
  ),
)
const locks = readdirSync(lockFile(''))
  .filter((name) => name.endsWith('.json'))
  .map(digestOf)
// Commands differ in the DSH that they take by default.
const key = [process.version, positionals[0], releases.toSorted(), locks]
console.log(createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 40))
