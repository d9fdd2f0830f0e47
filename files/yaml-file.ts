import { type Document, isAlias, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml'
import type { Pair, ScalarTag } from 'yaml'
import { InputError, messageOf } from './errors.ts'
import { readText, shownPath } from './files.ts'
import { LIMITS } from './limits.ts'

export type DataPath = readonly PropertyKey[]

/** A `!!js` scalar of a DSH patch. The kit carries its source along and never evaluates it. */
export class JsExpression {
  readonly source: string

  constructor(source: string) {
    this.source = source
  }
}

export const jsTag: ScalarTag = {
  tag: 'tag:yaml.org,2002:js',
  identify: (value) => value instanceof JsExpression,
  resolve: (source) => new JsExpression(source),
  stringify: ({ value }) => JSON.stringify((value as JsExpression).source),
}

/** A parsed YAML or JSON file that remembers where each value stands. */
export interface YamlFile {
  readonly path: string
  readonly document: Document
  readonly data: unknown
  /** The line of the value at `at`, or of the nearest enclosing value that exists. */
  line(at: DataPath): number
  /** `file:line`, to start a message with. */
  place(at: DataPath): string
  /** A scalar as it was typed: `1.10` and `007` stay so. */
  typed(at: DataPath): string | undefined
}

export function readYaml(path: string): YamlFile {
  return parseYaml(readText(path), path)
}

/** `path` only names the text in messages. */
export function parseYaml(text: string, path: string): YamlFile {
  const name = shownPath(path)
  const lineCounter = new LineCounter()
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line
  const options = { lineCounter, merge: true, prettyErrors: false, customTags: [jsTag] }
  const source = text.replaceAll(/\r\n?/g, '\n')
  const document: Document = parseDocument(source, options)
  const tooDeep = `values are nested more than ${LIMITS.yamlDepth} deep. Flatten them.`

  const [problem] = [...document.errors, ...document.warnings]
  if (problem) {
    const cause =
      problem.code === 'RESOURCE_EXHAUSTION'
        ? tooDeep
        : `not valid YAML: ${problem.message}.${pastedCure(source) ?? CURES[problem.code] ?? ''}`
    throw new InputError(`${name}:${lineAt(problem.pos[0])}: ${cause}`)
  }
  visit(document, {
    // A key stays as it was typed: a file may be named 1.10.
    Pair(_key, { key }) {
      if (isScalar(key) && typeof key.value === 'number' && key.source !== String(key.value)) key.value = key.source
    },
    Node(_key, node, ancestors) {
      const refuse = (cause: string): never => {
        throw new InputError(`${name}:${lineAt(node.range?.[0])}: ${cause}`)
      }
      if (ancestors.length > LIMITS.yamlDepth && ancestors.filter(isNode).length > LIMITS.yamlDepth) refuse(tooDeep)
      if (!isAlias(node)) return
      const holders = ancestors.filter((ancestor) => isNode(ancestor) && ancestor.anchor === node.source)
      if (holders.length > 0) refuse(`the alias *${node.source} stands inside its own anchor. Move it out.`)
    },
  })

  const line = (at: DataPath): number => lineAt(locate(document, at).offset)
  return {
    path,
    document,
    data: toData(document, name),
    line,
    place: (at) => `${name}:${line(at)}`,
    typed(at) {
      const { node } = locate(document, at)
      return isScalar(node) ? node.source : undefined
    },
  }
}

const CURES: Partial<Record<string, string>> = {
  MULTIPLE_DOCS: ' Keep one document in a file: remove the second "---".',
  TAB_AS_INDENT: ' Indent with spaces.',
  BAD_SCALAR_START: ' Put that text in quotes.',
  DUPLICATE_KEY: ' Remove one of the two.',
  BLOCK_AS_IMPLICIT_KEY: ' Put text that holds ": " in quotes.',
}

/** What comes along when YAML is pasted from a page or a chat, and what the parser's own message would not name. */
function pastedCure(source: string): string | undefined {
  if (/^```/m.test(source)) return ' Remove the Markdown fence (```).'
  const lines = source.split('\n')
  const tabbed = lines.findIndex((line) => /^\t+\S/.test(line))
  if (tabbed !== -1) return ` Line ${tabbed + 1} starts with a tab. Indent with spaces.`
  const at = lines.findIndex((line) => /^[ -]*(?:[\w-]+:)?[\u00A0\u3000]/.test(line))
  return at === -1 ? undefined : ` Line ${at + 1} has a non-breaking or wide space. Type a plain one.`
}

function toData(document: Document, name: string): unknown {
  try {
    return document.toJS({ maxAliasCount: LIMITS.yamlAliases })
  } catch (error) {
    const cause = messageOf(error).includes('Excessive alias count')
      ? `aliases expand more than ${LIMITS.yamlAliases} times. Use fewer.`
      : `not valid YAML: ${messageOf(error)}`
    throw new InputError(`${name}: ${cause}`, { cause: error })
  }
}

function locate(document: Document, at: DataPath): { node: unknown; offset: number | undefined } {
  let node: unknown = document.contents
  let offset = document.contents?.range?.[0]
  for (const key of at) {
    const child = childOf(document, node, key)
    const marker = isPair(child) ? child.key : child
    if (!isNode(marker)) return { node: undefined, offset }
    offset = marker.range?.[0]
    node = isPair(child) ? child.value : child
  }
  return { node: isAlias(node) ? node.resolve(document) : node, offset }
}

/** The pair or item under `key`, looking through aliases and `<<` merges. */
function childOf(document: Document, parent: unknown, key: PropertyKey): unknown {
  const node = isAlias(parent) ? parent.resolve(document) : parent
  if (isSeq(node)) return node.items[Number(key)]
  if (!isMap(node)) return undefined
  const pairFor = (name: PropertyKey): Pair | undefined =>
    node.items.find((pair) => isScalar(pair.key) && pair.key.source === String(name))
  const own = pairFor(key)
  if (own) return own
  const merged = pairFor('<<')?.value
  return (isSeq(merged) ? merged.items : [merged]).map((source) => childOf(document, source, key)).find(Boolean)
}
