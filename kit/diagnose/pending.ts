import type { Runtime } from '../runtimes/runtime.ts'
import { didYouMean } from '../../files/nearest.ts'
import { type Diagnosis, quoted, shownPlace } from './diagnosis.ts'
import { STOCK_PROFILES, surveyStock } from '../harness/survey/stock.ts'

const PENDING = /^[ \t-]*([^\s-].*?): pending \(waiting for services?: (.*?)\)/gm

/** The services that each pending row waits for, by the row's name. */
export function pendingRows(stderr: string): Map<string, string[]> {
  return new Map([...stderr.matchAll(PENDING)].map(([, row = '', services = '']) => [row, services.split(', ')]))
}

/** The rows that wait for a service. To say who has it, this boots the runtime's stock profiles. */
export async function diagnosePending(stderr: string, runtime?: Runtime, profile?: string): Promise<Diagnosis[]> {
  const rows = pendingRows(stderr)
  if (rows.size === 0) return []
  const offers = await Promise.all(
    STOCK_PROFILES.map(async (name) => ({ name, services: runtime && (await surveyStock(runtime, name))?.services })),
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

  return [...rows].map(([row, services]) => ({
    cause: `The row ${shownPlace(row)} stays pending: it injects the ${services.length > 1 ? 'services' : 'service'} ${quoted(services)}, which ${profile ? `the profile "${profile}"` : 'the profile'} lacks.`,
    cure: `${services.map(cureFor).join(' ')} If the plugin can do without, take it out of inject and use ctx.inject([…], callback).`,
    row,
  }))
}
