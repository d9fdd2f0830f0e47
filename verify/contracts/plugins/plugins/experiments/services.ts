import { type Context, Service } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import { createScope, scopeTarget } from '@deepseek-ai/dsh-scope'
import { outcome } from '../../../../support/core/outcomes.ts'
import { settle } from './support.ts'

export async function ownership(ctx: Context, { second }: { second: string }): Promise<object> {
  const owner = await ctx.plugin((own: Context) => void own.provide('kitBerth', 'first'))
  const isRefused = async (work: () => unknown): Promise<boolean> => (await outcome(work)) !== 'ok'
  const refused = [
    await isRefused(() => ctx.provide(second, 'second')),
    await isRefused(() => ctx.set(second, 'second')),
  ]
  const values = [ctx.get('kitBerth')]
  owner.ctx.set('kitBerth', 'changed')
  values.push(ctx.get('kitBerth'))
  await owner.dispose()
  return { refused, values: [...values, ctx.get('kitBerth') ?? 'gone'] }
}

export async function readiness(ctx: Context, { isSlow }: { isSlow: boolean }): Promise<object> {
  const steps: string[] = []
  const started = Promise.withResolvers<void>()
  class Engine extends Service {
    constructor(own: Context) {
      super(own, 'kitEngine')
    }
    async [Service.init](): Promise<void> {
      if (isSlow) await started.promise
      steps.push('ready')
    }
  }
  ctx.inject(['kitEngine'], () => void steps.push('used'))
  ctx.inject(['kitEngine', 'kitMissing'], () => void steps.push('used with one missing'))
  ctx.plugin(Engine)
  await settle()
  steps.push(`get: ${typeof ctx.get('kitEngine')}`)
  started.resolve()
  await settle()
  return { steps }
}

export async function callers(ctx: Context, { leaver }: { leaver: number }): Promise<object> {
  const names = new Set<string>()
  class Roll extends Service {
    constructor(own: Context) {
      super(own, 'kitRoll')
    }
    add(name: string): void {
      this.ctx.effect(() => (names.add(name), () => void names.delete(name)))
    }
  }
  await ctx.plugin(Roll)
  const users = []
  for (const name of ['a', 'b'])
    users.push(await ctx.inject(['kitRoll'], (own) => (own.get('kitRoll') as Roll).add(name)))
  const before = [...names]
  await users[leaver]?.dispose()
  return { names: [before, [...names]] }
}

export async function scopes(ctx: Context, { isNested }: { isNested: boolean }): Promise<object> {
  const keys = { parent: {}, child: {}, other: {} }
  let heard: string[] = []
  ctx.on('kit/event', () => void heard.push('all'))
  const made = Object.entries(keys).map(([name, key]) => {
    const scope = createScope(ctx, key, name === 'child' && isNested ? { parent: keys.parent } : undefined)
    scope.ctx.on('kit/event', () => void heard.push(name))
    return scope
  })
  made[2]?.ctx.on('kit/event', () => void heard.push('global'), { global: true })
  const tell = (key: object): string => {
    heard = []
    ctx.emit(scopeTarget({}, key), 'kit/event')
    return heard.join(' ')
  }
  const told = [tell(keys.parent), tell(keys.child), tell(keys.other)]
  await made[0]?.dispose()
  return { told: [...told, tell(keys.child)] }
}

export async function rows(ctx: Context, { edit }: { edit: object }): Promise<object> {
  const { loader } = ctx
  const steps: string[] = []
  loader.builtins.probe = (own: Context, { word }: { word: string }) => {
    steps.push(`starts ${word}`)
    own.effect(() => () => void steps.push(`stops ${word}`))
  }
  const id = await loader.create({ name: 'cordis:probe', config: { word: 'a' } })
  for (const change of [{}, edit, { disabled: true }, { disabled: null }]) {
    await loader.await()
    await loader.update(id, change)
    await settle()
  }
  await loader.remove(id)
  await settle()
  return { steps, listed: [...loader.entries()].some((entry) => entry.id === id) }
}

export async function groups(ctx: Context, { label }: { label: string }): Promise<object> {
  const { loader } = ctx
  const using = new Map<string, unknown>()
  loader.builtins.giver = (own: Context) => void own.provide('kitWell', 'water')
  loader.builtins.taker = {
    inject: ['kitWell'],
    apply: (own: Context, { who }: { who: string }) =>
      void own.effect(() => (using.set(who, own.get('kitWell')), () => void using.delete(who))),
  }
  const group = (realm: string, ...config: object[]): Promise<string> =>
    loader.create({ name: 'cordis:group', group: true, isolate: { kitWell: realm }, config })
  const taker = (who: string): object => ({ id: `kit-${who}`, name: 'cordis:taker', config: { who } })
  const ids = [
    await group('shared', { id: 'kit-giver', name: 'cordis:giver' }, taker('own')),
    await group(label, taker('friend')),
    await group('apart', taker('stranger')),
  ]
  const users = async (): Promise<string[]> =>
    loader
      .await()
      .then(settle)
      .then(() => [...using.keys()].toSorted())
  const seen = [await users()]
  await loader.update(String(ids[1]), { disabled: true })
  seen.push(await users())
  for (const id of ids.toReversed()) await loader.remove(id)
  return { users: [...seen, await users()] }
}

export async function logs(ctx: Context, { level }: { level: number }): Promise<object> {
  const lines: string[] = []
  const listener = await ctx.plugin(
    (own: Context) =>
      void own.logger.exporter({
        levels: { default: level },
        export: ({ name, type, args }) => void (name === 'tide-table' && lines.push(`${type} ${args[0]}`)),
      }),
  )
  const { ctx: own } = await ctx.plugin({ name: 'tideTable', apply() {} })
  for (const type of ['error', 'info', 'warn', 'debug'] as const) own.logger[type]('heard')
  await listener.dispose()
  own.logger.error('late')
  return { lines }
}
