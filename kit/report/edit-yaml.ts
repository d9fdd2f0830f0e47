import { type Document, isAlias, isMap, isNode, isScalar, type Node, type Pair, visit, type YAMLMap } from 'yaml'
import { byCodeUnit } from '../../files/text.ts'

type Fields = Record<string, string | undefined>

/**
 * Turns the mapping under `key` from the entries `before` into the entries `after`.
 * An entry that is the same object in both is not touched, and one that changed keeps its comments.
 */
export function setEntries(
  document: Document,
  key: string,
  before: Map<string, Fields>,
  after: Map<string, Fields>,
): void {
  const mapping = document.get(key) as YAMLMap
  const wasSorted = mapping.items.every(
    (pair, at, pairs) => byCodeUnit(nameOf(pairs[at - 1] ?? pair), nameOf(pair)) <= 0,
  )
  const stale = mapping.items.filter((pair) => before.get(nameOf(pair)) !== after.get(nameOf(pair)))
  detachAliases(document, stale)

  const pairs = new Map(mapping.items.map((pair) => [nameOf(pair), pair]))
  for (const [name, fields] of after) {
    if (fields === before.get(name)) continue
    const node = pairs.get(name)?.value
    if (isMap(node)) setFields(node, fields)
    else pairs.set(name, document.createPair(name, fields))
  }
  const kept = [...pairs.values()].filter((pair) => after.has(nameOf(pair)))
  mapping.items = wasSorted ? kept.toSorted((a, b) => byCodeUnit(nameOf(a), nameOf(b))) : kept
  mapping.flow = false
}

function nameOf({ key }: Pair): string {
  return isScalar(key) ? (key.source ?? String(key.value)) : String(key)
}

/** Copies out each alias in or to an entry that is about to change, so that no other entry changes with it. */
function detachAliases(document: Document, stale: Pair[]): void {
  const changing = new Set<unknown>()
  for (const { value } of stale) if (isNode(value)) visit(value, (_key, node) => void changing.add(node))
  visit(document, {
    Alias(_key, alias) {
      const target = alias.resolve(document)
      if (!target || !(changing.has(alias) || changing.has(target))) return undefined
      const copy = target.clone() as Node
      visit(copy, {
        Node(_innerKey, node) {
          if (!isAlias(node)) node.anchor = undefined
        },
      })
      return Object.assign(copy, { comment: alias.comment, commentBefore: alias.commentBefore })
    },
  })
}

function setFields(node: YAMLMap, fields: Fields): void {
  node.items = node.items.filter((pair) => fields[nameOf(pair)] !== undefined)
  for (const [name, value] of Object.entries(fields)) node.set(name, value)
}
