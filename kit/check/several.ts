import { availableParallelism } from 'node:os'
import { EnvironmentError, messageOf } from '../../files/errors.ts'
import { rangeWarning } from '../diagnose/range.ts'
import type { DeclaredRange, Result, Results } from '../report/results.ts'
import { admits, type Range, showRange } from '../runtimes/range.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { type CheckOptions, checkPlugin } from './check.ts'
import { Gate } from './gate.ts'
import type { Subject } from './subject.ts'
import type { Found } from './found.ts'
import { FIRST_PROFILE } from './profiles.ts'

/** A check holds two DSH processes at a time. */
const CONCURRENCY = Math.min(Math.ceil(availableParallelism() / 2), 4)

export interface NamedPlugin {
  /** Its row in the table. */
  name: string
  subject: Subject
  /** The command that checks it alone. */
  rerun: string
}

export interface Batch {
  plugins: NamedPlugin[]
  options: CheckOptions
  ignoresRange: boolean
  onResult(result: Result): void
  onPlugin(results: Result[], found: Found | undefined): void
}

type Part = Pick<Results, 'results' | 'ranges' | 'error'>

/** Checks each plugin in a DSH of its own. Among several, whatever stops one's check stops no other's. */
export async function checkEach(runtime: Runtime, batch: Batch): Promise<Part> {
  const parts: Part[] = []
  const queue = batch.plugins.entries()
  const work = async (): Promise<void> => {
    for (const [at, plugin] of queue) parts[at] = await checkOne(runtime, plugin, batch)
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, work))
  const errors = parts.flatMap(({ error }) => error ?? [])
  return {
    ranges: parts.flatMap(({ ranges = [] }) => ranges),
    error: errors.length > 0 ? [...new Set(errors)].join('\n') : undefined,
    results: parts.flatMap(({ results }) => results),
  }
}

async function checkOne(runtime: Runtime, { name, subject, rerun }: NamedPlugin, batch: Batch): Promise<Part> {
  const isAlone = batch.plugins.length === 1
  const named = (result: Result): Result => ({
    ...result,
    id: isAlone ? result.id : `${name}/${result.id}`,
    plugin: name,
    rerun: result.rerun ?? (result.status === 'fail' ? rerun : undefined),
  })
  const gate = new Gate(batch.options.profile ?? FIRST_PROFILE, batch.ignoresRange)
  const seen: Result[] = []
  const onResult = (result: Result): void => {
    seen.push(result)
    batch.onResult(named(result))
  }

  try {
    const checked = await checkPlugin(runtime, subject, { ...batch.options, gate }, onResult)
    const results = checked.results.map(named)
    batch.onPlugin(results, checked.found)
    return { results, ranges: gate.range ? [judgeRange(name, gate.range, gate.isExempted, results, runtime)] : [] }
  } catch (error) {
    if (isAlone) throw error
    // The machine's fault is no finding about the plugin.
    const isOfMachine = error instanceof EnvironmentError
    onResult(stopped(messageOf(error), isOfMachine))
    const results = (isOfMachine ? seen.slice(-1) : seen).map(named)
    batch.onPlugin(results, undefined)
    return { results, error: isOfMachine ? error.message : undefined }
  }
}

function stopped(why: string, isOfMachine: boolean): Result {
  const known = {
    id: 'check/run',
    claim: 'Its check runs to the end.',
    ms: 0,
    evidence: [],
    hazard: false,
    flaky: false,
  }
  return {
    ...known,
    via: 'native',
    ...(isOfMachine ? { status: 'unsupported', reason: why } : { status: 'fail', error: why }),
  }
}

/** Also warns, on the boot, where the plugin was loaded against its range. */
function judgeRange(
  plugin: string,
  range: Range,
  isExempted: boolean,
  results: Result[],
  { version }: Runtime,
): DeclaredRange {
  const findings = results.flatMap(({ evidence }) => evidence).flatMap((check) => check.findings ?? [])
  const isAdmitted = admits(range, version)
  const barred = !isAdmitted && findings.some(({ code }) => code === 'row-refused')
  const boot = results.find(({ id }) => id.endsWith('check/boot'))
  if (boot && !isAdmitted && !barred)
    boot.warnings = [...(boot.warnings ?? []), rangeWarning(range, version, isExempted)]
  const [only, ...others] = new Set(Object.values(range))
  return { plugin, declares: others.length > 0 ? showRange(range) : only, admits: isAdmitted, barred }
}
