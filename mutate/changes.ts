// The small changes that can be made to one file of JavaScript.
import { isFunction, lineFinder, type Node, parse, walk } from '../files/syntax.ts'

export interface Change {
  kind: 'comparison' | 'logic' | 'arithmetic' | 'guard' | 'statement' | 'number' | 'boolean' | 'field' | 'planted'
  /** The text from `start` to `end` becomes `to`. The change has no effect unless the code at `start` runs. */
  start: number
  end: number
  to: string
  line: number
}

type Edit = Pick<Change, 'kind' | 'to'>

const OPERATORS: Record<string, [Change['kind'], string] | undefined> = {
  '<': ['comparison', '<='],
  '<=': ['comparison', '<'],
  '>': ['comparison', '>='],
  '>=': ['comparison', '>'],
  '===': ['comparison', '!=='],
  '!==': ['comparison', '==='],
  '&&': ['logic', '||'],
  '||': ['logic', '&&'],
  '+': ['arithmetic', '-'],
  '-': ['arithmetic', '+'],
  '*': ['arithmetic', '/'],
  '/': ['arithmetic', '*'],
}

/** In the order of the text. Generated files, and other packages' code that a bundler copied in, have none. */
export function changesIn(name: string, text: string): Change[] {
  if (text.startsWith('/* Generated')) return []
  const copied = [...text.matchAll(/^\/\/#region \.\.\/[^]*?^\/\/#endregion/gm)]
  const isCopied = (at: number): boolean => copied.some(({ index, 0: all }) => at >= index && at < index + all.length)
  const lineAt = lineFinder(text)
  const changes: Change[] = []
  const add = ({ start, end }: Node, edit: Edit | undefined): void => {
    if (edit && !isCopied(start)) changes.push({ ...edit, start, end, line: lineAt(start) })
  }
  walk(parse(name, text).program, (node) => {
    // `void 0` is a bundler's way to write `undefined`.
    if (node.type === 'UnaryExpression' && node.operator === 'void') return false
    if (node.type === 'IfStatement') add(node.test, { kind: 'guard', to: 'false' })
    if (node.type === 'ObjectExpression')
      for (const field of node.properties)
        if (field.type !== 'Property' || !isFunction(field.value)) add(field, { kind: 'field', to: '...{}' })
    return add(node, editOf(node, text))
  })
  return changes.toSorted((a, b) => a.start - b.start)
}

function editOf(node: Node, text: string): Edit | undefined {
  const source = ({ start, end }: Node): string => text.slice(start, end)
  switch (node.type) {
    case 'BinaryExpression':
    case 'LogicalExpression': {
      const [kind, operator] = OPERATORS[node.operator] ?? []
      return kind && { kind, to: `((${source(node.left)}) ${operator} (${source(node.right)}))` }
    }
    case 'ExpressionStatement':
      // Without its `super()` a class cannot be made at all.
      return node.directive || source(node).startsWith('super(') ? undefined : { kind: 'statement', to: ';' }
    case 'Literal':
      if (typeof node.value === 'boolean') return { kind: 'boolean', to: String(!node.value) }
      return typeof node.value === 'number' ? { kind: 'number', to: String(node.value * 2 || 1) } : undefined
    default:
      return undefined
  }
}

export function overlap(a: Change, b: Change): boolean {
  return a.start < b.end && b.start < a.end
}

/** No two of the changes may overlap. */
export function changed(text: string, changes: Change[]): string {
  return changes
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, { start, end, to }) => edited.slice(0, start) + to + edited.slice(end), text)
}
