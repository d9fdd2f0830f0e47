// The plugin manager, as the page and the model's tool reach it.
import { callTool } from 'dsh-kit'
import { writeBundle } from '../../support/core/reporters.ts'
import { IMPORT_NOTE, insert } from '../../support/core/rows.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { startClients } from './boot.ts'
import type { Client } from './client.ts'

export const MANIFEST = 'profiles/web/package.json'

export interface Change {
  application: string
  changed: boolean
  error?: { code: string }
  bundle?: string
  version?: string
  nextStep?: string
  pendingBuilds?: string[]
}

export interface Listing {
  entries: Record<string, unknown>[]
  total: number
  nextOffset: number | null
}

/** Only local packages are installed, and pnpm is kept off the network. */
export const managerTrial = trialsOn({
  setup: {
    permission: 'danger-full-access',
    env: { pnpm_config_offline: 'true', pnpm_config_update_notifier: 'false' },
    patches: [[{ id: 'plugin-manager', config: { fallbackRegistries: [] } }]],
  },
  needs: ['web', 'plugin-manager'],
  async start(context) {
    // This puts pnpm on the PATH.
    await context.dsh.shell()
    return startClients(context)
  },
})

/** Writes a bundle whose plugin notes when it starts and stops, and gives its folder. */
export function bundle({ dsh }: Client, name: string, fields: object = {}): string {
  const patch = insert({ id: name, name: `${name}/plugin.js` })
  writeBundle(dsh.workspace, name, { name, version: '1.2.3', ...fields }, patch)
  const apply = `(ctx) => { note('${name}', 'on'); ctx.effect(() => () => note('${name}', 'off')) }`
  dsh.workspace.write(`${name}/plugin.js`, `${IMPORT_NOTE}\nexport const apply = ${apply}`)
  return dsh.workspace.at(name)
}

export function manage<Value = Change>(client: Client, method: string, fields: object): Promise<Value> {
  return client.ask([`pluginManager/${method}`, fields])
}

/** What the model gets from its tool, or `undefined` if that is an error. */
export async function tool<Value = Change>(
  client: Client,
  action: string,
  input: object = {},
): Promise<Value | undefined> {
  client.script(callTool('plugin_manager', { action, ...input }))
  await client.say('Word one.')
  const text = client.requests.at(-1)?.messages.findLast(({ role }) => role === 'tool')?.text
  return text?.startsWith('{') ? JSON.parse(text) : undefined
}

export const openCreator = (client: Client): Promise<Client> =>
  client.open({ cwd: client.folder, agentPreset: 'cordis' })

export const summary = (change?: Change): string => `${change?.error?.code ?? change?.application} ${change?.changed}`

export function recorded({ dsh }: Client, name: string): string {
  const manifest = JSON.parse(dsh.home.read(MANIFEST) ?? '{}')
  const isSelected = manifest.dsh.profile.bundles.includes(name)
  return `${name in (manifest.dependencies ?? {}) ? 'installed' : 'absent'} ${isSelected ? 'on' : 'off'}`
}
