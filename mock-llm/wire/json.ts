import type { Json } from './types.ts'

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : {}
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

export function parseOr(text: string, fallback: unknown): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return fallback
  }
}

/** On both wires, content is a string or a list of blocks. */
export function isContent(content: unknown): content is string | unknown[] {
  return typeof content === 'string' || Array.isArray(content)
}

export function blocksOf(content: unknown): Json[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asList(content).map(asObject)
}

export function textOf(content: unknown, separator = ''): string {
  if (typeof content === 'string') return content
  const texts = blocksOf(content).filter((block) => block.type === 'text')
  return texts.map((block) => asText(block.text)).join(separator)
}
