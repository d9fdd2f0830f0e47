// The one place that parses JavaScript and TypeScript.
import { type Node, parseSync, type Program, visitorKeys } from 'oxc-parser'

export type { Node } from 'oxc-parser'
export type NodeOf<Type extends string> = Node extends infer Each
  ? Each extends { type: infer Own }
    ? Type extends Own
      ? Each
      : never
    : never
  : never
export type FunctionNode = NodeOf<'FunctionDeclaration' | 'ArrowFunctionExpression'>

export interface Parsed {
  program: Program
  /** The first syntax error. The tree may then lack parts, or be empty. */
  error?: { message: string; at: number }
}

/** `name` gives the language by its extension. A `.js` file may hold JSX, as bundlers allow. */
export function parse(name: string, text: string): Parsed {
  const lang = /\.[cm]?jsx?$/.test(name) ? 'jsx' : undefined
  const { program, errors } = parseSync(name, text, { lang, preserveParens: false, sourceType: 'unambiguous' })
  const [first] = errors
  return { program, error: first && { message: first.message, at: first.labels[0]?.start ?? 0 } }
}

export function childrenOf(node: Node): Node[] {
  return (visitorKeys[node.type] ?? []).flatMap((key) => Reflect.get(node, key) as Node | Node[]).filter(Boolean)
}

/** Visits each node before its children, which `false` skips. It keeps its own stack, since built code nests deeply. */
export function walk(root: Node, visit: (node: Node) => boolean | void): void {
  const stack = [root]
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (visit(node) !== false) for (const child of childrenOf(node).reverse()) stack.push(child)
  }
}

/** The value of a string literal, or of a template with no holes. */
export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined
  return node.quasis[0]?.value.cooked ?? undefined
}

export function nameOf(node: Node | null | undefined): string | undefined {
  return node?.type === 'Identifier' ? node.name : stringOf(node)
}

/** The name in `a.name`, `a['name']`, `{ name: … }` or a class's member, where the source spells it out. */
export function keyOf(node: Node | null | undefined): string | undefined {
  if (!node || !('computed' in node)) return undefined
  const key = 'key' in node ? node.key : 'property' in node ? node.property : undefined
  if (key?.type === 'PrivateIdentifier') return `#${key.name}`
  return node.computed ? stringOf(key) : nameOf(key)
}

/** The last name of what is called: `emit` in `ctx.emit(…)`, `emit(…)` and `(0, x.emit)(…)`. */
export function calleeName({ callee }: { callee: Node }): string | undefined {
  const last = callee.type === 'SequenceExpression' ? callee.expressions.at(-1) : callee
  return last?.type === 'Identifier' ? last.name : keyOf(last)
}

/** The properties of an object literal whose names are spelt out. */
export function propertiesOf(node: Node | null | undefined): Map<string, Node> {
  const properties = new Map<string, Node>()
  for (const property of node?.type === 'ObjectExpression' ? node.properties : []) {
    const key = keyOf(property)
    if (key !== undefined && property.type === 'Property') properties.set(key, property.value)
  }
  return properties
}

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  return /^(?:FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node?.type ?? '')
}

/** Gives a function from an offset in `text` to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const breaks = Array.from(text.matchAll(/\r\n?|\n/g), ({ index }) => index)
  return (offset) => {
    let [low, high] = [0, breaks.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((breaks[middle] as number) < offset) low = middle + 1
      else high = middle
    }
    return low + 1
  }
}

/** `type` in `event.type`, and in a variable of that name. */
export function lastName(node: Node | undefined): string | undefined {
  const inner = node?.type === 'ChainExpression' ? node.expression : node
  return inner?.type === 'Identifier' || inner?.type === 'MemberExpression' ? calleeName({ callee: inner }) : undefined
}

/** About how deep the brackets go. The parser is native code, which ends the process if its stack runs out. */
export function nestingOf(text: string): number {
  let [depth, deepest] = [0, 0]
  for (const [bracket] of text.matchAll(/[()[\]{}]/g)) {
    depth = Math.max(0, depth + ('([{'.includes(bracket) ? 1 : -1))
    deepest = Math.max(deepest, depth)
  }
  return deepest
}
