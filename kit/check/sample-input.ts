interface Schema {
  type?: string | string[]
  properties?: Record<string, Schema>
  required?: string[]
  items?: Schema
  oneOf?: Schema[]
  anyOf?: Schema[]
  enum?: unknown[]
  const?: unknown
  default?: unknown
  examples?: unknown[]
  minimum?: number
}

/** The file that a first scenario puts in the workspace, for arguments that look like paths. */
export const SAMPLE_FILE = 'example.txt'

export const SAMPLE_TEXT = 'one two three'

const PATH_NAME = /path$|^file$|file_?name$/i

/** A small value that fits a JSON Schema: the required properties only, and the schema's own values where it has any. */
export function sampleOf(schema: Schema | undefined, name = ''): unknown {
  const { type, properties, required, items, oneOf, anyOf, minimum = 1 } = schema ?? {}
  const given = [schema?.const, schema?.examples?.[0], schema?.default, schema?.enum?.[0]].find(
    (value) => value !== undefined,
  )
  if (given !== undefined) return given
  const [alternative] = oneOf ?? anyOf ?? []
  if (alternative && !properties) return sampleOf(alternative, name)
  switch ([type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        (Array.isArray(required) ? required : []).map((key) => [key, sampleOf(properties?.[key], key)]),
      )
    case 'array':
      return [sampleOf(items, name)]
    case 'number':
    case 'integer':
      return minimum
    case 'boolean':
      return false
    case 'null':
      return null
    default:
      return PATH_NAME.test(name) ? SAMPLE_FILE : 'example'
  }
}
