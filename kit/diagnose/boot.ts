import { tail } from '../process/errors.ts'
import { describeLayer, insertedRows, layersOf } from '../harness/boot/layers.ts'
import type { Fatal } from '../harness/boot/stderr.ts'
import type { Instance } from '../harness/instance.ts'
import { type Ending, newestEnding } from '../harness/run.ts'
import { rowsToBlame } from '../harness/survey/stock.ts'
import type { ProcessError } from '../process/errors.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { diagnoseEnding, diagnoseProcessError } from './ending.ts'
import { distinct, type Finding } from './finding.ts'
import { diagnosePending, pendingFinding } from './pending.ts'
import { placeIn, shownPlace } from './places.ts'
import { diagnoseRefusal } from './refusal.ts'
import { diagnoseRow } from './row-failure.ts'
import { diagnoseMessage } from './turn.ts'
import type { RowState } from '../in-dsh/settings.ts'
import { withMissingProgram } from './conduct.ts'

/** The rows that did not start, and what crashed the process. A stock row that is broken anyway is left out. */
export async function diagnoseBoot(ending: Ending, runtime: Runtime): Promise<Finding[]> {
  const rows = await rowsToBlame(runtime, ending)
  const { fatal } = ending
  const { pending = [], broken = [] } = Object.groupBy(rows, ({ state }) => (state === 'pending' ? state : 'broken'))
  const thrown = fatal?.kind === 'uncaught' ? fatal.error : undefined
  return distinct([
    ...(fatal ? [withMissingProgram(diagnoseFatal(fatal, ending, runtime), thrown, ending)] : []),
    ...broken.flatMap((row) =>
      diagnoseLeftOut(row, ending, runtime).map((finding) => withMissingProgram(finding, row.error, ending)),
    ),
    ...(await diagnosePending(pending, ending, runtime)),
  ])
}

/** One row, with nothing looked up in the stock profiles. */
export function diagnoseLeftOut(row: RowState, ending: Ending, runtime = ending.boot?.runtime): Finding[] {
  if (!runtime) return []
  if (row.state === 'pending') return [pendingFinding(row, ending, runtime)]
  return [row.state === 'refused' ? diagnoseRefusal(row, ending, runtime) : diagnoseRow(row, ending, runtime)]
}

/** For a process that ended before any session began, and named no cause. */
export function unexplainedEnd({ stderr }: Ending): Finding {
  const cause = `DSH ended before the turn began.\n${tail(stderr)}`.trim()
  return { code: 'boot-failed', cause, cure: 'Look in the plugins and patches for what stops the boot.' }
}

/** Why an instance's newest process failed a wait on it: it hung, flooded, crashed or was ended by a plugin. */
export async function diagnoseFailedWait(error: ProcessError, instance: Instance): Promise<Finding[]> {
  const ending = newestEnding(instance, error.stderr)
  if (ending.exitCall) return diagnoseEnding(ending)
  const told = error.mishap === 'flooded' ? [] : await diagnoseBoot(ending, instance.runtime)
  return error.mishap === 'exited' && told.length > 0 ? told : [...told, diagnoseProcessError(error)]
}

function diagnoseFatal(fatal: Fatal, ending: Ending, runtime: Runtime): Finding {
  switch (fatal.kind) {
    case 'repeated-id':
      return repeatedId(fatal.id, 'so DSH does not boot', ending, runtime)
    case 'missing-patch': {
      const cause = `The patch file ${shownPlace(fatal.file)} is missing.`
      return { code: 'bad-patch', cause, cure: 'Correct the path, or add the file.', file: fatal.file }
    }
    case 'bad-patch':
      return {
        code: 'bad-patch',
        cause: `DSH cannot read this patch: ${fatal.reason}.`,
        cure: 'Write it as a YAML list of "- id: …" and "- insert: […]" entries.',
        place: shownPlace(fatal.file) + (fatal.line ? `:${fatal.line}` : ''),
      }
    case 'uncaught': {
      const finding = diagnoseMessage(fatal.error, ending) ?? {
        code: 'uncaught',
        cause: `An error that nothing caught ended DSH: ${fatal.error}`,
        cure: 'Catch it in the plugin. An error in a timer, a callback or a promise that nobody awaits ends all of DSH.',
      }
      return { ...finding, place: finding.place ?? placeIn(fatal.trace, runtime) }
    }
  }
}

/** Where a boot goes on with the last row of a repeated id: a finding for each such id, and whether the loser is DSH's own. */
export function diagnoseDisplaced(ending: Ending, runtime: Runtime): { finding: Finding; isStock: boolean }[] {
  if (ending.fatal) return []
  const rows = layersOf(ending.boot, runtime).flatMap(({ file }) => insertedRows(file).map(({ row }) => row))
  const running = new Set(ending.rows.map(({ id }) => id))
  return [...Map.groupBy(rows, ({ id }) => id)].flatMap(([id, [first, ...later]]) => {
    if (later.length === 0 || !running.has(id) || ending.rows.filter((row) => row.id === id).length > 1) return []
    const finding = repeatedId(id, 'so DSH drops the first in silence', ending, runtime)
    return { finding, isStock: runtime.shipped.has(String(first?.name).split('/', 2).join('/')) }
  })
}

function repeatedId(id: string, outcome: string, { boot }: Ending, runtime: Runtime): Finding {
  const places = layersOf(boot, runtime).flatMap((layer) =>
    insertedRows(layer.file)
      .filter(({ row }) => String(row.id) === id)
      .map(({ row, at }) => (layer.isKits ? `the row that mounts ${shownPlace(row.name)}` : describeLayer(layer, at))),
  )
  return {
    code: 'repeated-id',
    cause: `The id "${id}" is inserted twice${places.length > 0 ? `, by ${places.join(' and by ')}` : ''}, ${outcome}.`,
    cure: `Insert it once, or give one row another id. To configure a row that exists, write "- id: ${id}" with no "insert".`,
    row: id,
  }
}
