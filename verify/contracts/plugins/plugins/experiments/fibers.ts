import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-timer'
import Schema from '@deepseek-ai/schemastery'
import { outcome } from '../../../../support/core/outcomes.ts'
import { fail, settle, STATES } from './support.ts'

export async function listeners(ctx: Context, { removes }: { removes: boolean }): Promise<object> {
  const heard: string[] = []
  ctx.on('kit/event', () => void heard.push('first'))
  ctx.once('kit/event', () => void heard.push('once'))
  const off = ctx.on('kit/event', () => void heard.push('removed'))
  ctx.on('kit/event', () => void heard.push('last'))
  ctx.emit('kit/event')
  if (removes) off()
  ctx.emit('kit/event')
  return { heard }
}

export async function answers(ctx: Context, { values }: { values: unknown[] }): Promise<object> {
  let asked = 0
  for (const value of [undefined, ...values]) ctx.on('kit/event', () => (asked++, value))
  const bail = [ctx.bail('kit/event'), asked]
  ctx.on('kit/event', () => settle(), { prepend: true })
  return { bail, serial: await ctx.serial('kit/event') }
}

export async function parallel(ctx: Context, { errors }: { errors: string[] }): Promise<object> {
  const steps: string[] = []
  for (const error of errors) ctx.on('kit/event', () => fail(error))
  ctx.on('kit/event', async () => void steps.push(await settle().then(() => 'slow')))
  ctx.on('kit/event', () => void steps.push('quick'))
  const thrown = await ctx
    .parallel('kit/event')
    .catch((error: AggregateError) => error.errors.map(({ message }) => message))
  return { steps: [...steps], thrown }
}

export async function effects(ctx: Context, { breaks }: { breaks: boolean }): Promise<object> {
  const undone: string[] = []
  const dispose = ctx.effect(function* () {
    yield () => void undone.push('first')
    yield async () => void undone.push(await settle().then(() => 'second'))
  })
  await Promise.all([dispose(), dispose()])
  const halfDone: string[] = []
  const said = await outcome(() =>
    ctx.effect(function* () {
      yield () => void halfDone.push('undone')
      if (breaks) fail('Broken.')
    }),
  )
  return { undone, broken: [said, ...halfDone] }
}

export async function unloading(ctx: Context, { unloads }: { unloads: boolean }): Promise<object> {
  const undone: string[] = []
  const fiber = await ctx.plugin((own: Context) => {
    own.effect(() => async () => void undone.push(await settle().then(() => 'slow')))
    own.effect(() => () => fail('Broken.'))
    return () => void undone.push('returned')
  })
  if (unloads) await fiber.dispose()
  const late = [
    () => fiber.ctx.effect(() => () => {}),
    () => fiber.ctx.on('kit/event', () => {}),
    () => fiber.ctx.plugin(() => {}),
  ]
  return { undone: [...undone], late: await Promise.all(late.map((work) => outcome(work))) }
}

export async function states(ctx: Context, { breaks }: { breaks: boolean }): Promise<object> {
  const steps: unknown[] = []
  const fiber = ctx.inject(['kitFuel'], (own) => {
    own.effect(() => () => void steps.push('undone'))
    steps.push(STATES[own.fiber.state])
    if (breaks) fail('Broken.')
  })
  await fiber.await()
  steps.push(STATES[fiber.state])
  ctx.provide('kitFuel', 1)
  const said = await outcome(() => fiber.await())
  steps.push(said, STATES[fiber.state])
  await fiber.dispose()
  return { steps: [...steps, STATES[fiber.state]] }
}

export async function updates(ctx: Context, { wrong }: { wrong: unknown }): Promise<object> {
  const steps: string[] = []
  const plugin = {
    Config: Schema.object({ depth: Schema.number().default(1), unit: Schema.string().default('m') }),
    apply(own: Context, { depth, unit }: { depth: number; unit: string }) {
      steps.push(`starts ${depth}${unit}`)
      own.effect(() => () => void steps.push(`stops ${depth}${unit}`))
    },
  }
  const fiber = await ctx.plugin(plugin, { unit: 'ft' })
  const update = (config: object): Promise<string> =>
    outcome(async () => {
      await fiber.update(config)
      await fiber.await()
    })
  await update({ depth: 2 })
  const refusal = await update({ depth: wrong })
  return { steps: [...steps], refused: /^invalid config[^]*depth/.test(refusal) }
}

export async function timers(ctx: Context, { unloads }: { unloads: boolean }): Promise<object> {
  const fired = new Set<string>()
  const fiber = await ctx.plugin(() => {})
  const own = fiber.ctx
  const ticks = Promise.withResolvers<void>()
  let count = 0
  own.interval(() => ++count === 3 && ticks.resolve(), 1)
  await Promise.race([ticks.promise, ctx.timeout(30_000)])
  const ticked = count
  own.timeout(() => fired.add('timeout'), 1)
  own.debounce(() => fired.add('debounce'), 1)()
  const waited = outcome(() => own.timeout(1))
  if (unloads) await fiber.dispose()
  // Timers fire in order, so this one comes after any that are left.
  await ctx.timeout(20)
  return {
    ticked: ticked >= 3,
    late: [...fired, ...(count > ticked ? ['interval'] : [])],
    waitRejects: (await waited) !== 'ok',
  }
}

export async function bursts(ctx: Context, { burst }: { burst: number[] }): Promise<object> {
  const calls = { debounced: [] as number[], throttled: [] as number[] }
  const debounced = ctx.debounce((value: number) => calls.debounced.push(value), 250)
  const throttled = ctx.throttle((value: number) => calls.throttled.push(value), 250)
  for (const value of burst) debounced(value)
  for (const value of burst) throttled(value)
  const atOnce = structuredClone(calls)
  await ctx.timeout(300)
  return { atOnce, later: calls }
}
