import { didYouMean } from '../../../files/nearest.ts'
import type { DataPath } from '../../../files/yaml-file.ts'
import type { Finding } from '../../diagnose/index.ts'
import { shownPlace } from '../../diagnose/places.ts'
import type { Run } from '../../harness/run.ts'
import type { Check } from '../../report/results.ts'
import { checkOf } from '../unasked.ts'
import { checksOf } from './judge.ts'
import type { Expectations } from './types.ts'
import { textVerdict } from './verdict.ts'

/** A command that throws or gives an error result fails unless `error` names the error. `final` never excuses it. */
export function checkCommand(
  { command }: Run,
  stating: { expect: Expectations; place?: (...at: DataPath) => string }[],
): Check[] {
  const naming = stating.filter(({ expect }) => expect.error !== undefined)
  const error = command?.outcome === 'error' ? command.text : undefined
  const named = naming.flatMap(({ expect, place }) =>
    checksOf([textVerdict(['error'], expect.error ?? '', error, 'no command gave an error')], '', place),
  )
  if (!command) return named
  const { line, outcome, known = [], place } = command
  const [name = ''] = line.slice(1).split(/\s/)
  const found: Finding[] = []
  if (outcome === 'unknown') {
    const cure = didYouMean(name, known).trim() || `The commands here are: ${known.join(', ') || 'none'}.`
    found.push({ code: 'command-failed', cause: `There is no command /${name}.`, cure })
  } else if (error !== undefined && naming.length === 0) {
    const cure = 'If that is meant, name the error under "error" in expect.'
    found.push({ code: 'command-failed', cause: `/${name} failed: ${error}`, cure, place: place && shownPlace(place) })
  }
  return [checkOf('the command ran', found), ...named]
}
