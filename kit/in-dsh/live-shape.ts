// The shape of a live value, with none of its contents.

export interface Seen {
  kind?: string
  /** The name of the known object that this is. */
  is?: string
  /** A function's source. */
  source?: string
  fields?: Record<string, Seen>
  items?: Seen[]
}

type Known = Map<unknown, string>

const BUILT_IN = new Set<unknown>([Object.prototype, Function.prototype, Array.prototype, Map.prototype, Set.prototype])
const OF_EVERY_FUNCTION = new Set(['length', 'name', 'prototype', 'arguments', 'caller'])

/** Each member that `value.name` would find, on the object or its prototypes. */
export function membersOf(proxy: object, known: Known = new Map()): Record<string, Seen> {
  const value: object = Reflect.get(proxy, Symbol.for('cordis.original')) ?? proxy
  const members = new Map<string, Seen>()
  for (let holder = value; holder && !BUILT_IN.has(holder); holder = Object.getPrototypeOf(holder)) {
    for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      const isGiven = key === 'constructor' || (typeof value === 'function' && OF_EVERY_FUNCTION.has(key))
      if (!isGiven && !members.has(key)) members.set(key, memberOf(descriptor, known))
    }
  }
  return Object.fromEntries(members)
}

/** What a field holds depends on the moment, so only a function's kind is kept. */
function memberOf({ value }: PropertyDescriptor, known: Known): Seen {
  if (typeof value !== 'function') return { is: known.get(value) }
  const source = Function.prototype.toString.call(value)
  return { kind: 'function', source: source.includes('[native code]') ? undefined : source }
}

/** Plain data, down to `depth`. */
export function describe(value: unknown, depth: number, known: Known = new Map()): Seen {
  if (known.has(value)) return { is: known.get(value) }
  if (value === null || value === undefined) return {}
  if (typeof value !== 'object') return { kind: typeof value }
  if (Array.isArray(value)) return { kind: 'list', items: value.map((item) => describe(item, depth, known)) }
  if (depth === 0 || Object.getPrototypeOf(value) !== Object.prototype) return {}
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value))
  return { fields: Object.fromEntries(fields.map(([key, field]) => [key, describe(field.value, depth - 1, known)])) }
}
