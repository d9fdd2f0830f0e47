// Runs a plugin's check, and its own scenarios, on both runtimes.
import { existsSync, realpathSync } from 'node:fs'
import { dirname } from 'node:path'
import { globSync } from 'tinyglobby'
import { InputError } from '../../../files/errors.ts'
import { checkEach } from '../../check/several.ts'
import type { Subject } from '../../check/subject.ts'
import { withDefaults } from '../../process/defaults.ts'
import type { Result } from '../../report/results.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { loadScenarios, pluginsOf, type Scenario } from '../../testing/scenario/load.ts'
import { runScenarios } from '../../testing/scenario/run.ts'
import { type Shift, sideOf } from '../behaviour.ts'

export interface Runs {
  /** How many steps of the check, and scenarios, ran on both runtimes. */
  ran: number
  /** How many of them fail on both. */
  failOnBoth: number
  /** Those that fail on one runtime alone. */
  runs: Shift[]
  /** What was not tried, or told nothing. */
  notes: string[]
}

export interface RunJob {
  subject: Subject
  runtimes: [from: Runtime, to: Runtime]
  /** The newer runtime's gate refuses it, so it is also run past that. */
  isBarred: boolean
}

export async function runOnBoth({ subject, runtimes, isBarred }: RunJob): Promise<Runs> {
  const [from, to] = runtimes
  const check = (runtime: Runtime, ignoresRange = false): Promise<Result[]> =>
    withDefaults({ runtime: runtime.location }, async () => {
      const plugins = [{ name: subject.source, subject, rerun: '' }]
      const batch = {
        plugins,
        options: { patches: [], companions: [], usesBrowser: true },
        ignoresRange,
        onResult() {},
        onPlugin() {},
      }
      return (await checkEach(runtime, batch)).results
    })
  const [before, after] = await both(check(from), check(to))
  const found = outcomes(before, after, runtimes)
  if (isBarred) {
    const exempted = outcomes(before, await check(to, true), runtimes)
    const stopped = exempted.runs.filter(({ kind }) => kind === 'stopped')
    found.runs.push(...stopped.map((shift) => ({ ...shift, id: `${shift.id} (with --ignore-range)` })))
    found.ran = Math.max(found.ran, exempted.ran)
    if (stopped.length === 0 && exempted.notes.length === 0)
      found.notes.push(`Past its range, by DSH's own exemption, its check passes on ${to.version}.`)
  }

  const scenarios = scenariosOf(subject, found.notes)
  if (scenarios.length === 0) return found
  const runOn = (runtime: Runtime): Promise<Result[]> =>
    withDefaults({ runtime: runtime.location }, () => runScenarios(scenarios, { rerunFlags: [] }))
  const tested = outcomes(...(await both(runOn(from), runOn(to))), runtimes)
  return {
    ran: found.ran + tested.ran,
    failOnBoth: found.failOnBoth + tested.failOnBoth,
    runs: [...found.runs, ...tested.runs],
    notes: [...found.notes, ...tested.notes],
  }
}

/** Waits for both even if one fails, so that nothing runs on unseen. */
async function both<Value>(first: Promise<Value>, second: Promise<Value>): Promise<[Value, Value]> {
  await Promise.allSettled([first, second])
  return Promise.all([first, second])
}

/** A check ends at its first fault, so a step that one runtime never reached says nothing, unless all its steps passed. */
function outcomes(before: Result[], after: Result[], [from, to]: RunJob['runtimes']): Runs {
  const found: Runs = { ran: 0, failOnBoth: 0, runs: [], notes: [] }
  for (const id of new Set([...before, ...after].map((result) => result.id))) {
    const [was, now] = [before, after].map((results) => {
      const own = results.find((result) => result.id === id)
      const other = [...before, ...after].find((result) => result.id === id) as Result
      const passesAll = results.length > 0 && results.every(({ status }) => status !== 'fail')
      return own ? sideOf(own) : passesAll && other.status === 'fail' ? sideOf({ ...other, status: 'pass' }) : undefined
    })
    if (!was || !now) {
      const [side, version] = was ? [was, from.version] : [now, to.version]
      if (side?.status === 'fail')
        found.notes.push(`${id} fails on ${version}, and was not reached on the other: ${side.why}`)
    } else if (was.status === 'unsupported' || now.status === 'unsupported')
      found.notes.push(`${id} could not run on both: ${now.why ?? was.why}`)
    else {
      found.ran += 1
      found.failOnBoth += Number(was.status !== 'pass' && now.status !== 'pass')
      if (was.status !== now.status)
        found.runs.push({ id, kind: now.status === 'pass' ? 'started' : 'stopped', was, now, values: [] })
      else if (now.status !== 'pass')
        found.notes.push(`${id} fails on both, so it says nothing of the upgrade: ${now.why}`)
    }
  }
  return found
}

/** A folder's scenarios are all below it. A lone file's are those near it that load it. */
function scenariosOf({ kind, source }: Subject, notes: string[]): Scenario[] {
  if (kind !== 'file' && kind !== 'folder') return []
  const [cwd, deep] = kind === 'folder' ? [source, Infinity] : [dirname(source), 1]
  const options = { cwd, deep, absolute: true, ignore: ['**/node_modules/**'], followSymbolicLinks: false }
  const scenarios = globSync('**/*.dsh.{yaml,yml}', options)
    .toSorted()
    .flatMap((file) => {
      try {
        return loadScenarios(file)
      } catch (error) {
        if (!(error instanceof InputError)) throw error
        notes.push(`A scenario was not run: ${error.message}`)
        return []
      }
    })
  const loadsIt = (scenario: Scenario): boolean =>
    pluginsOf(scenario).some((path) => existsSync(path) && realpathSync(path) === source)
  return kind === 'folder' ? scenarios : scenarios.filter(loadsIt)
}
