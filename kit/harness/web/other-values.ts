import type { SettingsSection } from './settings.ts'

/** A Schemastery schema, as it is sent: each node is named by its number. */
interface Node {
  type: string
  meta?: { min?: number; max?: number; step?: number; pattern?: unknown; role?: string }
  dict?: Record<string, number>
  list?: number[]
  value?: unknown
}

/** For each plain setting of a group, a value that its schema takes and that it does not have now. */
export function otherValues({ schema, value }: SettingsSection): Record<string, unknown> {
  const { uid = 0, refs = {} } = (schema ?? {}) as { uid?: number; refs?: Record<number, Node> }
  function otherThan(now: unknown, { type, meta = {}, list = [] }: Node): unknown {
    const { min = -Infinity, max = Infinity, step = 1 } = meta
    if (type === 'boolean') return !now
    if (type === 'union')
      return list.map((id) => refs[id]).find((one) => one?.type === 'const' && one.value !== now)?.value
    if (type === 'number')
      return [Number(now ?? 0) + step, Number(now ?? 0) - step].find((next) => next >= min && next <= max)
    return type === 'string' && !meta.pattern && meta.role !== 'secret' && now !== 'example' ? 'example' : undefined
  }
  const others = Object.entries(refs[uid]?.dict ?? {}).map(([key, id]) => [
    key,
    refs[id] && otherThan(value[key], refs[id]),
  ])
  return Object.fromEntries(others.filter(([, other]) => other !== undefined))
}
