// What each running row's config came to, with the defaults of its schema.
import type { Context } from '@deepseek-ai/cordis'
import { note } from '../../../support/core/plugins/note.ts'

/** By row id and then by key. Agent presets repeat ids, so a key has each of its values, sorted. */
export type Values = Record<string, Record<string, string[]>>

interface RowFiber {
  uid: number | null
  config: unknown
  entry?: { fiber?: { uid: number | null }; options: { id: string; group?: boolean } }
}

function* leaves(value: unknown, path: string[] = []): Generator<[key: string, text: string]> {
  if (typeof value !== 'object' || value === null) {
    if (value !== undefined) yield [path.join('.'), String(value)]
  } else if ('get' in value && typeof value.get === 'function') yield* leaves(value.get(), path)
  else if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) yield [path.join('.'), value.join()]
  else for (const [key, inner] of Object.entries(value)) yield* leaves(inner, [...path, key])
}

export function valuesInForce(ctx: Context): Values {
  const values: Values = {}
  const fibers = [...ctx.registry.values()].flatMap((runtime) => [...runtime.fibers]) as RowFiber[]
  for (const fiber of fibers) {
    if (!fiber.entry || fiber.entry.fiber?.uid !== fiber.uid || fiber.entry.options.group) continue
    const row = (values[fiber.entry.options.id] ??= {})
    for (const [key, text] of leaves(fiber.config)) row[key] = [...new Set([...(row[key] ?? []), text])].toSorted()
  }
  return values
}

export function apply(ctx: Context): void {
  ctx.on('session/created', () => note('values', valuesInForce(ctx)), { global: true })
}
