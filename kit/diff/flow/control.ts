// Branches, loops, blocks and operators: where code asks whether a thing exists, and what it compares.
import { childrenOf, lastName, nameOf, type Node, type NodeOf, stringOf } from '../../../files/syntax.ts'
import type { Reader } from './reader.ts'
import { namesIn, Scope } from './scope.ts'
import { type Cell, joinedText, type Range, read, union } from './values.ts'

/** An answer that is stored or returned may decide anything. */
const WHOLE_FILE: Range = [0, Infinity]

export function readControl(reader: Reader, node: Node, scope: Scope): Cell | undefined {
  switch (node.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
      reader.condition(node.test, [node.start, leaves(node.consequent) ? scope.owner.end : node.end], scope)
      return union([reader.visit(node.consequent, scope), reader.visit(node.alternate, scope)])
    case 'LogicalExpression':
      return union([reader.condition(node.left, [node.start, node.end], scope), reader.visit(node.right, scope)])
    case 'UnaryExpression': {
      const operand = reader.visit(node.argument, scope)
      return void (['typeof', '!'].includes(node.operator) && reader.test(operand, WHOLE_FILE))
    }
    case 'BinaryExpression':
      return readBinary(reader, node, scope)
    case 'SwitchStatement': {
      const inner = new Scope(scope).hoist(node.cases.flatMap(({ consequent }) => consequent))
      reader.visit(node.discriminant, scope)
      reader.outside.sawComparison(
        union(node.cases.map(({ test }) => reader.visit(test, inner))),
        lastName(node.discriminant),
      )
      for (const { consequent } of node.cases) for (const each of consequent) reader.visit(each, inner)
      return undefined
    }
    case 'ForOfStatement': {
      const inner = new Scope(scope).hoist([node.left])
      reader.assign(
        node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left,
        reader.visit(node.right, scope),
        inner,
      )
      return void reader.visit(node.body, inner)
    }
    default: {
      if (/^TS(?:Interface|TypeAlias|Module|Declare|Type)/.test(node.type)) return undefined
      const children = childrenOf(node)
      const inner = /^(?:Block|For|ForIn)Statement$|^StaticBlock$|^CatchClause$/.test(node.type)
        ? new Scope(scope).hoist(children)
        : scope
      if (node.type === 'CatchClause') inner.declare(...namesIn(node.param))
      for (const child of children) reader.visit(child, inner)
      return undefined
    }
  }
}

function readBinary(
  reader: Reader,
  { operator, left, right }: NodeOf<'BinaryExpression'>,
  scope: Scope,
): Cell | undefined {
  const sides = [reader.visit(left, scope), reader.visit(right, scope)]
  if (operator === '+') return joinedText(sides)
  const name = stringOf(left)
  if (operator === 'in' && name) reader.test(read(sides[1], name, reader.site(left)), WHOLE_FILE)
  if (!/^[=!]==?$/.test(operator)) return undefined
  if (
    /^(?:undefined|null)$/.test(right.type === 'Literal' ? String(right.raw) : (nameOf(right) ?? '')) ||
    right.type === 'UnaryExpression'
  )
    reader.test(sides[0], WHOLE_FILE)
  reader.outside.sawComparison(union(sides), lastName(left) ?? lastName(right))
  return undefined
}

/** Whether a branch ends in a jump, so that all after its `if` is the other branch. */
function leaves(branch: Node | undefined): boolean {
  if (branch?.type === 'BlockStatement') return leaves(branch.body.at(-1))
  return /^(?:Return|Throw|Continue|Break)Statement$/.test(branch?.type ?? '')
}
