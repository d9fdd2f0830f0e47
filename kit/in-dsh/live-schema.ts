// A plugin's `Config` as JSON Schema, with its defaults, whichever library made it.

export interface SeenSchema {
  type?: string | string[]
  const?: unknown
  enum?: unknown[]
  default?: unknown
  description?: string
  properties?: Record<string, SeenSchema>
  required?: string[]
  items?: SeenSchema
  additionalProperties?: SeenSchema | boolean
  anyOf?: SeenSchema[]
  oneOf?: SeenSchema[]
  allOf?: SeenSchema[]
}

interface Schemastery {
  type: string
  value?: unknown
  meta?: { required?: boolean; default?: unknown }
  dict?: Record<string, Schemastery>
  inner?: Schemastery
  list?: Schemastery[]
}

interface Standard {
  '~standard'?: { jsonSchema?: { input(options: object): SeenSchema } }
}

export function describeSchema(schema: unknown): SeenSchema {
  if (typeof schema === 'function' && 'meta' in schema) return fromSchemastery(schema as unknown as Schemastery, [])
  const options = { target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } }
  return (schema as Standard)['~standard']?.jsonSchema?.input(options) ?? {}
}

function fromSchemastery(schema: Schemastery, holders: Schemastery[]): SeenSchema {
  if (holders.includes(schema)) return {}
  const below = (inner: Schemastery): SeenSchema => fromSchemastery(inner, [...holders, schema])
  return { ...bodyOf(schema, below), default: schema.meta?.default }
}

function bodyOf(
  { type, value, dict = {}, inner, list = [] }: Schemastery,
  below: (inner: Schemastery) => SeenSchema,
): SeenSchema {
  if (type === 'const') return { const: value }
  if (type === 'transform' && inner) return below(inner)
  if (type === 'array' && inner) return { type, items: below(inner) }
  if (type === 'dict' && inner) return { type: 'object', additionalProperties: below(inner) }
  if (type === 'union') return { anyOf: list.map(below) }
  if (type === 'intersect') return { allOf: list.map(below) }
  if (type !== 'object') return /^(?:string|number|boolean)$/.test(type) ? { type } : {}
  const properties = Object.fromEntries(Object.entries(dict).map(([key, part]) => [key, below(part)]))
  return { type, properties, required: Object.keys(dict).filter((key) => dict[key]?.meta?.required) }
}
