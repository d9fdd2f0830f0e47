// Turns what the probe saw into features, and sets the declared types beside it.
import { isFunction, parse, walk } from '../../../files/syntax.ts'
import type { SeenSchema } from '../../in-dsh/live-schema.ts'
import type { Seen } from '../../in-dsh/live-shape.ts'
import { functionFeature } from './code.ts'
import { joined } from './declared.ts'
import { type Feature, mapParts, partOf, type Parts } from './surface.ts'

/** The part that stands for every value of a map with free keys. */
export const ANY_KEY = '*'

export function seenFeature({ kind, is, source, fields, items }: Seen): Feature {
  if (source) return sourceFeature(source)
  if (items) return { ...joined(items.map(seenFeature), true), kind }
  return { kind, is: is ? [is] : undefined, parts: fields && mapParts(fields, seenFeature) }
}

/** A function's source is that of a method or of an expression. */
function sourceFeature(source: string): Feature {
  const parsed = [`({${source}})`, `(${source})`]
    .values()
    .map((text) => parse('function.js', text))
    .find(({ error }) => !error)
  let found: Feature | undefined
  if (parsed && !source.startsWith('class')) {
    walk(parsed.program, (node) => {
      if (isFunction(node)) found ??= functionFeature(node)
      return !found
    })
  }
  return found ?? { kind: 'function' }
}

export function schemaFeature(schema: SeenSchema): Feature {
  const { type, properties, required = [], items, additionalProperties: each, anyOf = schema.oneOf, allOf } = schema
  const choices = 'const' in schema ? [schema.const] : schema.enum
  const inner = (anyOf ?? allOf ?? (items && [items]))?.map(schemaFeature)
  const body = inner && joined(inner, !allOf)
  const free = typeof each === 'object' ? { [ANY_KEY]: schemaFeature(each) } : undefined
  const parts =
    properties && mapParts(properties, (part, name) => ({ ...schemaFeature(part), required: required.includes(name) }))
  const written = choices?.map((choice) => JSON.stringify(choice)).join(' | ') ?? [type ?? []].flat().join(' | ')
  // A schema library gives an object or a list an empty default by itself.
  const value = JSON.stringify(schema.default)?.replace(/^(?:\{\}|\[\])$/, '')
  return {
    text: items ? `list of ${body?.text ?? 'anything'}` : written || body?.text,
    kind: typeof type === 'string' ? type : body?.kind,
    choices: choices?.map(String) ?? body?.choices,
    value: value ?? '',
    description: schema.description,
    parts: parts || free ? { ...parts, ...free } : body?.parts,
  }
}

/**
 * What is there decides which members exist; the declaration adds their types, and those that are optional.
 * A member that is there and not declared is internal, if `declaresAll`.
 */
export function withDeclared(present: Parts, declared: Parts | undefined, declaresAll: boolean): Parts {
  const optional = Object.entries(declared ?? {}).filter(([, { required }]) => required === false)
  const absent = mapParts(Object.fromEntries(optional), (type) => ({ ...type, absent: true }))
  const typed = mapParts(present, (member, name) => {
    const type = partOf(declared, name)
    if (!type) return { ...member, internal: declaresAll || member.internal || name.startsWith('_') || undefined }
    return { ...(agrees(member, type) ? type : member), is: member.is ?? type.is, internal: undefined }
  })
  return mapParts({ ...absent, ...typed }, (member) => ({ ...member, required: undefined }))
}

/** In an edited copy the declaration may be stale. Overloads and wrappers make the code take fewer or other names. */
function agrees({ parameters: actual }: Feature, { parameters: declared }: Feature): boolean {
  if (!actual || !declared || actual.some(({ name }) => name.startsWith('...'))) return true
  const places = actual.map(({ name }) => declared.findIndex((other) => other.name === name))
  return actual.length === declared.length && places.every((place, at) => place === -1 || place === at)
}
