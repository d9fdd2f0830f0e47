import type { Instance } from '../harness/instance.ts'
import { type ProcessError, tail } from '../process/errors.ts'
import { endingOf } from '../harness/run.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { type Diagnosis, distinct, placeIn, shownPlace } from './diagnosis.ts'
import { diagnoseEnding, diagnoseProcessError } from './ending.ts'
import { describeLayer, insertedRows, lastBoot, layersOf } from './layers.ts'
import { diagnosePending } from './pending.ts'
import { diagnoseRow, type RowFailure } from './row-failure.ts'
import { diagnoseDefinition } from './tools.ts'
import { missingInject } from './turn.ts'

/** Enough for any trace of DSH's; a plugin may have printed megabytes before it. */
const TRACE_CHARACTERS = 200_000

/** The innermost row of a chain such as "failed to apply loader entry include (…): failed to import loader entry x (…): …". */
const FAILED_ROW = /^.*failed to (?:import|apply) loader entry (\S+) \((.*?)\): (.*)$/gm

/**
 * What stderr says of a failed boot or a crash, and of rows that only drew a warning. Nothing, if it tells of neither.
 * With the handle whose newest process wrote it, the diagnosis also names layers, profiles and tools.
 */
export async function diagnoseBoot(
  stderr: string,
  dsh?: { instance: Instance },
  runtime: Runtime | undefined = dsh?.instance.runtime,
): Promise<Diagnosis[]> {
  const text = stderr.slice(-TRACE_CHARACTERS)
  const found = [
    ...repeatedId(text, dsh),
    ...badPatchFile(text),
    ...rowFailures(text).map((failure) => diagnoseRow(failure, dsh, runtime)),
    ...(await diagnosePending(text, runtime, dsh && lastBoot(dsh).profile)),
  ]
  return found.length > 0 ? distinct(found) : crash(text, dsh, runtime)
}

/** Why the handle's newest process failed a wait on it: it hung, flooded, crashed or was ended by a plugin. */
export async function diagnoseFailedWait(error: ProcessError, dsh: { instance: Instance }): Promise<Diagnosis[]> {
  const plan = dsh.instance.plans.at(-1)
  const ending = plan && endingOf(plan, {})
  if (ending?.exitCall) return diagnoseEnding(ending)
  const told = error.mishap === 'flooded' ? [] : await diagnoseBoot(error.stderr, dsh)
  return told.length > 0 ? told : [diagnoseProcessError(error)]
}

function rowFailures(stderr: string): RowFailure[] {
  const matches = [...stderr.matchAll(FAILED_ROW)]
  const failures = matches.map(({ 1: id = '', 2: name = '', 3: message = '', index }, position) => {
    return { id, name, message, trace: stderr.slice(index, matches[position + 1]?.index) }
  })
  const own = failures.filter(({ message }) => !/^(?:loader (?:entries|fibers) failed|duplicate loader)/.test(message))
  // Node prints an error again for each level of its causes.
  return [...Map.groupBy(own, ({ id }) => id).values()].flatMap((copies) =>
    copies.slice(0, 1).map((first) => ({ ...first, trace: copies.map(({ trace }) => trace).join('') })),
  )
}

function repeatedId(stderr: string, dsh: { instance: Instance } | undefined): Diagnosis[] {
  const id = /duplicate loader entry id: (.*)/.exec(stderr)?.[1]
  if (id === undefined) return []
  const places = (dsh ? layersOf(dsh) : []).flatMap((layer) => {
    const isOurs = layer.file.path.startsWith(dsh?.instance.root.at('kit') ?? '')
    return insertedRows(layer.file)
      .filter(({ row }) => String(row.id) === id)
      .map(({ row, at }) => (isOurs ? `the row that mounts ${shownPlace(row.name)}` : describeLayer(layer, at)))
  })
  return [
    {
      cause: `The id "${id}" is inserted twice${places.length > 0 ? `, by ${places.join(' and by ')}` : ''}, so DSH does not boot.`,
      cure: `Insert it once, or give one row another id. To configure a row that exists, write "- id: ${id}" with no "insert".`,
      row: id,
    },
  ]
}

function badPatchFile(stderr: string): Diagnosis[] {
  const [, missing] = /^Error: dsh: failed to read (?:overlay|patches) (.*?): Error: ENOENT/m.exec(stderr) ?? []
  if (missing) {
    return [{ cause: `The patch file ${shownPlace(missing)} is missing.`, cure: 'Correct the path, or add the file.' }]
  }
  const [, file, reason, line] =
    /^Error: dsh: failed to parse \w+ (.*?): YAMLException: (.*?)(?: \((\d+):\d+\))?$/m.exec(stderr) ??
    /^Error: dsh: (?:overlay|patches) (?:entry \d+ in )?(.*?) (must be a .*)/m.exec(stderr) ??
    []
  if (file === undefined) return []
  return [
    {
      cause: `DSH cannot read this patch: ${reason}.`,
      cure: 'Write it as a YAML list of "- id: …" and "- insert: […]" entries.',
      place: shownPlace(file) + (line ? `:${line}` : ''),
    },
  ]
}

function crash(stderr: string, dsh?: { instance: Instance }, runtime?: Runtime): Diagnosis[] {
  const warning = /^.*did not activate(?:\n.+){0,10}/m.exec(stderr)?.[0]
  if (warning) return [{ cause: `Not every row started: ${tail(warning)}`, cure: 'Mend or disable those rows.' }]
  const hasCrashed = /^Node\.js v\d|^dsh: fatal load failure/m.test(stderr)
  if (!hasCrashed) return []
  const [, message = tail(stderr)] = /^(?:dsh: fatal load failure: |(?=\w*Error\b))(.*)/m.exec(stderr) ?? []
  const diagnosis = diagnoseDefinition(message, dsh) ??
    missingInject(message) ?? {
      cause: `An error that nothing caught ended DSH: ${message}`,
      cure: 'Catch it in the plugin. An error in a timer, a callback or a promise that nobody awaits ends all of DSH.',
    }
  return [{ ...diagnosis, place: diagnosis.place ?? placeIn(stderr, runtime) }]
}
