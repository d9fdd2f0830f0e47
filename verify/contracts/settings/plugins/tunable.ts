// A plugin with settings. Its service, named by `config.name`, gives the values that are in force.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-settings'
import z from '@deepseek-ai/schemastery'

const secret = z.string().role('secret')
const FIELDS = {
  level: z.number().default(1),
  window: z.object({ width: z.number(), height: z.number() }),
  passwords: z.dict(secret),
  servers: z.array(z.object({ host: z.string(), token: secret })),
  logins: z.array(z.union([z.object({ host: z.string(), token: secret.default('quiet-default') }), z.string()])),
}

type Volatile = { get?(): unknown } | undefined

const live = Object.entries<object>(FIELDS).map(([key, field]) => [
  key,
  Reflect.get(field, 'volatile')?.call(field) ?? field,
])

export const Config = z.object({ name: z.string(), ...Object.fromEntries(live) })
export const inject = ['settings']

export function apply(ctx: Context, { name, ...fields }: { name: string }): void {
  const values = (): object =>
    Object.fromEntries(Object.entries<Volatile>(fields).map(([key, one]) => [key, one?.get?.() ?? one]))
  // One DSH has plugins register a schema; another makes a form of the config's volatile fields.
  const scope =
    Reflect.has(ctx.settings, 'register') &&
    ctx.settings.register(name as never, z.object(FIELDS), { base: structuredClone(values()) })
  ctx.provide(name, scope ? scope.get : values)
}
