import { didYouMean } from '../../../files/nearest.ts'
import { call, type Server } from './server.ts'

/** A group of settings. On DSH 0.2 its name is a row's id, and on 0.1 the name that the plugin registered. */
export interface SettingsSection {
  value: Record<string, unknown>
  /** The Schemastery schema, as DSH sends it to the page. */
  schema: unknown
}

export async function readSettings(server: Server): Promise<Record<string, SettingsSection>> {
  type Described = { namespaces: ({ ns: string } & SettingsSection)[] }
  const { namespaces } = await call<Described>(server, ['settings/describe'], ['settings.describe'])
  return Object.fromEntries(namespaces.map(({ ns, value, schema }) => [ns, { value, schema }]))
}

export async function writeSettings(server: Server, ns: string, values: Record<string, unknown>): Promise<void> {
  const known = Object.keys(await readSettings(server))
  if (!known.includes(ns))
    throw new Error(`DSH has no settings named "${ns}".${didYouMean(ns, known) || ` It has: ${known.join(', ')}.`}`)
  const ops = Object.entries(values).map(([key, value]) => ({ op: 'set', path: [key], value }))
  await call(server, ['settings/mutate', { ns, ops }], ['settings.mutate', { ns, ops }])
}
