// Calls, with what the language's own functions and bundlers' helpers do to the values that pass through them.
import { calleeName, lastName, nameOf, type Node, type NodeOf, stringOf } from '../../../files/syntax.ts'
import type { Reader } from './reader.ts'
import type { Scope } from './scope.ts'
import { call, Cell, joinedText, read, union, type Value } from './values.ts'

type Call = NodeOf<'CallExpression' | 'NewExpression' | 'ImportExpression'>

/** Methods that hand their list's items, or their promise's value, to a callback. */
const ITERATES = /^(?:map|flatMap|forEach|filter|find|findLast|findIndex|some|every|then)$/
/** Methods whose result holds what their receiver holds. */
const KEEPS =
  /^(?:filter|find|findLast|at|slice|concat|flat|sort|toSorted|reverse|toReversed|values|pop|shift|catch|finally|bind|trim)$/
/** Functions whose result holds what their arguments hold. */
const PASSES =
  /^(?:Object\.(?:freeze|assign)|Promise\.(?:resolve|all)|Array\.from|Set|String|_*toESM|_*interop\w+|__import(?:Star|Default))$/

export function readCall(reader: Reader, node: Call, scope: Scope): Cell | undefined {
  if (node.type === 'ImportExpression') return load(reader, node.source, scope)
  const { callee } = node
  const name = calleeName(node) ?? ''
  if (callee.type === 'Identifier' && /^_*require\d*$/.test(name) && node.arguments[0])
    return load(reader, node.arguments[0], scope)

  const isMethod = callee.type === 'MemberExpression'
  const receiver = isMethod ? reader.visit(callee.object, scope) : undefined
  const target = isMethod
    ? reader.member(receiver, callee, scope)
    : callee.type === 'Super'
      ? scope.variable('super')
      : reader.visit(callee, scope)
  const args = node.arguments.map((argument) => reader.visit(argument, scope) ?? new Cell())
  const spreads = node.arguments.some(({ type }) => type === 'SpreadElement')
  const site = { ...reader.site(isMethod ? callee.property : node), spreads }
  if (node.type === 'CallExpression' && node.optional) reader.test(target)
  if (PASSES.test(isMethod ? `${nameOf(callee.object)}.${name}` : name)) return union(args)
  if (!isMethod) return call(target, args, site)

  const [first] = args
  if (nameOf(callee.object) === 'Reflect' && name === 'get' && stringOf(node.arguments[1]))
    return read(first, stringOf(node.arguments[1]) as string, site)
  if (name === 'call') call(receiver, args.slice(1), site)
  if (name === 'join') return joinedText([receiver])
  if (/^(?:includes|has)$/.test(name) && receiver) reader.outside.sawComparison(receiver, lastName(node.arguments[0]))
  if (/^(?:push|unshift|add)$/.test(name) && callee.object.type === 'Identifier') receiver?.take(first)
  const result = call(target, args, site)
  const mapped = ITERATES.test(name) && receiver ? call(first, [receiver], site) : undefined
  if (KEEPS.test(name)) receiver?.each((value) => isItem(value, name) && result.add(value))
  return /^(?:map|flatMap|then)$/.test(name) ? result.take(mapped) : result
}

/** An object may have a `find` or a `filter` of its own, whose result is not the object. */
function isItem(value: Value, method: string): boolean {
  return value.type !== 'own' || !value.written.has(method)
}

function load(reader: Reader, source: Node, scope: Scope): Cell {
  const [names, result, site] = [reader.visit(source, scope), new Cell(), reader.site(source)]
  const literal = stringOf(source)
  if (literal !== undefined) return reader.outside.module(literal, site)
  names?.eachText((specifier) => result.take(reader.outside.module(specifier, site)))
  reader.outside.sawComputed('a module', names, site)
  return result
}
