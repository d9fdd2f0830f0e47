import type { Within } from '../../support/trials/inside.ts'
import type { Client } from './client.ts'

/** Runs a self-contained function within the web app of `extendedTrial`. `Services` are those that it calls. */
export async function insideApp<Services, Result, Given = undefined>(
  { web }: Client,
  work: (within: Omit<Within, 'services'> & { services: Services }, given: Given) => Promise<Result>,
  given?: Given,
): Promise<Result> {
  const { outcome, text } = await web.command(`/inside ${JSON.stringify({ source: String(work), given })}`)
  if (outcome !== 'success') throw new Error(`/inside failed: ${text}`)
  return JSON.parse(text)
}
