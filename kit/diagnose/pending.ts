import type { Runtime } from '../runtimes/runtime.ts'
import { didYouMean } from '../../files/nearest.ts'
import { fileOfRow } from '../harness/boot/layers.ts'
import type { Ending } from '../harness/run.ts'
import type { RowState } from '../in-dsh/settings.ts'
import { type Finding, quoted } from './finding.ts'
import { placeOfText, shownPlace } from './places.ts'
import { STOCK_PROFILES, surveyStock } from '../harness/survey/stock.ts'

/** The rows that wait for a service. To say who has it, this asks the runtime's stock profiles. */
export async function diagnosePending(rows: RowState[], ending: Ending, runtime: Runtime): Promise<Finding[]> {
  if (rows.length === 0) return []
  const profile = ending.boot?.profile
  const offers = await Promise.all(
    STOCK_PROFILES.map(async (name) => ({ name, services: (await surveyStock(runtime, name))?.services })),
  )

  function cureFor(service: string): string {
    const having = offers.filter(({ services }) => services && Object.hasOwn(services, service))
    const provider = having[0]?.services?.[service]
    if (having.some(({ name }) => name === profile)) {
      return `The row "${provider}" provides "${service}" on this profile: see that it is enabled and starts.`
    }
    if (having.length > 0) {
      const names = having.map(({ name }) => name)
      const origin = provider ? `, from the row "${provider}"` : ''
      return `The profile ${quoted(names.slice(0, 1))} has "${service}"${origin}: use --profile ${names[0]}.`
    }
    const known = offers.flatMap(({ services = {} }) => Object.keys(services))
    const nowhere = offers.every(({ services }) => services) ? `No stock profile has "${service}". ` : ''
    return `${nowhere}Add the plugin that provides "${service}".${didYouMean(service, known)}`
  }

  return rows.map((row) => pendingFinding(row, ending, runtime, cureFor))
}

export function pendingFinding(
  row: RowState,
  { boot }: Ending,
  runtime: Runtime,
  cureFor = (service: string): string => `Add the plugin that provides "${service}".`,
): Finding {
  const services = row.waitsFor ?? []
  const file = fileOfRow(row, boot)
  const profile = boot ? `the profile "${boot.profile}"` : 'the profile'
  return {
    code: 'row-pending',
    cause: `The row ${shownPlace(row.name)} stays pending: it injects the ${services.length > 1 ? 'services' : 'service'} ${quoted(services)}, which ${profile} lacks.`,
    cure: `${services.map(cureFor).join(' ')} If the plugin can do without, take it out of inject and use ctx.inject([…], callback).`,
    place: file && !file.startsWith(runtime.root) ? placeOfText(file, 'inject') : undefined,
    row: row.id,
  }
}
