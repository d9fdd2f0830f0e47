// What a plugin's code threw or logged where nobody would see it.
import type { Ending, Run } from '../harness/run.ts'
import { distinct, type Finding } from './finding.ts'
import { shownPlace } from './places.ts'

const WHERE: Record<string, string> = {
  start: 'a child plugin or an inject callback',
  'clean-up': 'a disposer or an effect',
}

/** An error that reached a call's result, a command's, the turn's end or the boot's verdict is reported there. */
export function diagnoseSwallowed(ending: Ending & Partial<Run>): Finding[] {
  const { incidents, rows, fatal, calls = [], nestedCalls = [], end, command } = ending
  const shown = [
    command?.outcome === 'error' ? command.text : '',
    ...[...calls, ...nestedCalls].flatMap(({ error, result }) => (error && result) || []),
    ...rows.flatMap(({ error, trace }) => [error ?? '', trace ?? '']),
    end?.error?.message ?? '',
    fatal?.kind === 'uncaught' ? fatal.trace : '',
  ].filter(Boolean)
  return distinct(
    incidents.flatMap((incident) => {
      if (incident.kind !== 'caught' || shown.some((text) => text.includes(incident.text))) return []
      const { during, text, place, row } = incident
      return {
        code: 'swallowed-error',
        cause: `An error in ${WHERE[during] ?? during} was swallowed by DSH, so its users would see nothing: ${text}`,
        cure: 'Mend that error. If it can happen in normal use, catch it there and say so with ctx.logger.warn.',
        place: place && shownPlace(place),
        row,
      }
    }),
  )
}

/** Warnings: DSH prints none of these lines. */
export function diagnoseLogged({ incidents }: Pick<Ending, 'incidents'>): Finding[] {
  return distinct(
    incidents.flatMap((incident) => {
      if (incident.kind !== 'logged' || (incident.level !== 'error' && incident.level !== 'warn')) return []
      const { level, text, place, row } = incident
      const cause = `The plugin logged ${level === 'warn' ? 'a warning' : 'an error'}: ${text}`
      return { code: 'logged-problem', cause, cure: '', place: place && shownPlace(place), row }
    }),
  )
}
