// Ways to look into a running DSH that several areas' trials use.
import { notesOf } from '../../support/core/notes.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'

const CODE = `const code = async (work) => { try { await work(); return 'ok' } catch (error) { return error.code ?? 'error' } }`

/** What this body returns in a plugin. `code(work)` gives `ok`, or the error's code. */
export async function returned(desk: PluginDesk, inject: string[], body: string, imports = ''): Promise<Data> {
  await desk.plugin(inject, `note('returned', await (async () => {\n${body}\n})())`, `${imports}\n${CODE}`)
  return notesOf(desk.dsh)('returned').at(-1)
}

/** The config that a package's schema makes of this one. */
export function filledIn(desk: PluginDesk, name: string, config: object = {}): Promise<Data> {
  return returned(
    desk,
    [],
    `const filled = Object.entries(own.Config(${JSON.stringify(config)}))
    return Object.fromEntries(filled.map(([key, value]) => [key, value?.get ? value.get() : value]))`,
    `import * as own from '@deepseek-ai/${name}'`,
  )
}

/** The fields of a package's config whose values are never shown. */
export function secretsOf(desk: PluginDesk, name: string): Promise<Data> {
  return returned(
    desk,
    [],
    `return Object.entries(Config.dict).flatMap(([key, field]) => (field.inner ?? field).meta.role === 'secret' ? key : [])`,
    `import { Config } from '@deepseek-ai/${name}'`,
  )
}

/** Those of the configs with which the plugin loads. */
export async function loading(desk: PluginDesk, name: string, configs: object[], base: object = {}): Promise<object[]> {
  const loads = await desk.accepts(
    name,
    configs.map((config) => ({ ...base, ...config })),
  )
  return configs.filter((_config, index) => loads[index])
}

/** Mounts a store of credentials in the desk's folder. */
export function ownCredentials(desk: PluginDesk): Promise<void> {
  return desk.mount('dsh-credentials-local', { path: desk.at('keys.yaml'), watch: false })
}

/** Sends the turns of this desk's session, and of no other, to a provider. */
export async function routeTo(desk: PluginDesk, provider: string): Promise<void> {
  await desk.plugin(
    ['agents'],
    `ctx.on('agent/request', async ({ agent }, next) => ({ ...(await next()), ...(agent.id === '${desk.sessionId}' && { provider: '${provider}' }) }))`,
  )
}
