// DSH ships its API's TypeScript signatures as text, for its own model to read. This turns that text into features.
import { keyOf, nameOf, type Node, type NodeOf, parse, stringOf } from '../../../files/syntax.ts'
import { allParts, type Feature, lineage, mapParts, type Parameter, partOf, type Parts } from './surface.ts'

/** Generic types that stand for their first argument, as far as members go. */
const WRAPPERS =
  /^(?:Promise|PromiseLike|Awaited|Readonly|DeepReadonly|NonNullable|Omit|Pick|Partial|Required|Extract|Exclude|Scoped)$/
const LISTS = /^(?:Array|ReadonlyArray|Iterable|AsyncIterable|Set|ReadonlySet)$/
const KINDS: Record<string, string> = {
  TSStringKeyword: 'string',
  TSNumberKeyword: 'number',
  TSBooleanKeyword: 'boolean',
}
const NOTHING = /^TS(?:Undefined|Null|Void|Never)Keyword$/

interface Callable {
  params: Node[]
  returnType?: NodeOf<'TSTypeAnnotation'> | null
}

/** The members that these signatures declare, as they would stand in a class. One that does not parse is left out. */
export function declaredMembers(signatures: string[]): Parts {
  const parts: Parts = {}
  for (const signature of signatures) {
    const plain = signature.replace(/^@\w+(?:\(.*?\))?\s+/s, '').replace(/^(?:(?:abstract|async|declare)\s+|\*)+/, '')
    const text = `interface Declared {${plain}}`
    const [declaration] = parse('member.ts', text).program.body
    if (declaration?.type === 'TSInterfaceDeclaration') addMembers(parts, declaration.body.body, text)
  }
  return parts
}

/** The interfaces, classes and type aliases in a text, by name. */
export function declaredTypes(text: string): Parts {
  const types: Parts = {}
  for (const statement of parse('types.d.ts', text).program.body) {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
    if (node?.type === 'TSTypeAliasDeclaration') types[node.id.name] = featureOf(node.typeAnnotation, text)
    if ((node?.type !== 'TSInterfaceDeclaration' && node?.type !== 'ClassDeclaration') || !node.id) continue
    const bases = node.type === 'TSInterfaceDeclaration' ? node.extends.map(baseOf) : [node.superClass]
    types[node.id.name] = {
      parts: addMembers({}, node.body.body, text),
      is: bases.flatMap((base) => nameOf(base) ?? []),
    }
  }
  return types
}

/** DSH writes a union that packages can add to as `Map[keyof Map]`. This spells each such union out. */
export function withMapsResolved(types: Parts): Parts {
  return mapParts(types, (type) => {
    const [, name = ''] = /^(\w+)\[keyof \1\]$/.exec(type.text ?? '') ?? []
    const variants = Object.values(partOf(types, name)?.parts ?? {})
    const spelt = variants.map((variant): Feature => {
      const undeclared = lineage({ types }, variant).flatMap(({ is = [] }) => is.filter((base) => !partOf(types, base)))
      return { parts: allParts({ types }, variant), is: undeclared.length > 0 ? undeclared : undefined }
    })
    return spelt.length > 0 ? joined(spelt, true) : type
  })
}

function baseOf({ expression, typeArguments }: NodeOf<'TSInterfaceHeritage'>): Node {
  const [inner] = typeArguments?.params ?? []
  return WRAPPERS.test(nameOf(expression) ?? '') && inner?.type === 'TSTypeReference' ? inner.typeName : expression
}

function addMembers(parts: Parts, members: Node[], text: string): Parts {
  for (const member of members) {
    const name = keyOf(member)
    const isHidden =
      ('static' in member && member.static) || ('accessibility' in member && member.accessibility === 'private')
    if (name === undefined || name === 'constructor' || isHidden) continue
    const feature = memberFeature(member, text)
    const overload = partOf(parts, name)
    const required = !('optional' in member && member.optional)
    parts[name] = overload ? widest(overload, { ...feature, required }) : { ...feature, required }
  }
  return parts
}

function memberFeature(member: Node, text: string): Feature {
  const method =
    member.type === 'TSMethodSignature' ? member : 'value' in member && 'kind' in member ? member.value : undefined
  if (!method) return annotated(member, text)
  const callable = callableOf(method as Callable, text)
  return 'kind' in member && member.kind === 'get' ? (callable.returns ?? {}) : callable
}

/** Of two overloads, the one with more parameters, asking only for what both ask for. */
function widest(first: Feature, second: Feature): Feature {
  const [wide, narrow] =
    (first.parameters?.length ?? 0) > (second.parameters?.length ?? 0) ? [first, second] : [second, first]
  const parameters = wide.parameters?.map((own, at) => ({
    ...own,
    required: own.required && Boolean(narrow.parameters?.[at]?.required),
  }))
  return { ...wide, parameters }
}

function annotated(node: Node, text: string): Feature {
  const annotation = 'typeAnnotation' in node ? node.typeAnnotation : undefined
  return annotation?.type === 'TSTypeAnnotation' ? featureOf(annotation.typeAnnotation, text) : {}
}

function callableOf({ params, returnType }: Callable, text: string): Feature {
  const parameters = params.map((node) => parameterOf(node, text)).filter(({ name }) => name !== 'this')
  const returns = returnType ? featureOf(returnType.typeAnnotation, text) : undefined
  const list = parameters.map(
    ({ name, required, text: type }) => `${name}${required ? '' : '?'}${type ? `: ${type}` : ''}`,
  )
  const mayWait = returns?.text?.includes('Promise<')
  const alwaysWaits = returnType?.typeAnnotation.type === 'TSTypeReference' && returns?.text?.startsWith('Promise<')
  return {
    kind: 'function',
    text: `(${list.join(', ')})${returns ? `: ${returns.text}` : ''}`,
    parameters,
    returns,
    async: alwaysWaits || (mayWait === false ? false : undefined),
  }
}

function parameterOf(node: Node, text: string): Parameter {
  if (node.type === 'AssignmentPattern') return { ...parameterOf(node.left, text), required: false }
  if (node.type === 'RestElement')
    return { ...annotated(node, text), name: `...${nameOf(node.argument)}`, required: false }
  return { ...annotated(node, text), name: nameOf(node) ?? '{…}', required: !('optional' in node && node.optional) }
}

function featureOf(type: Node, text: string): Feature {
  const written = text.slice(type.start, type.end).replace(/\/\*.*?\*\/|\breadonly /gs, '')
  return { ...shapeOf(type, text), text: written.replace(/\s+/g, ' ').replace(/; }/g, ' }').replace(/^\| /, '') }
}

function shapeOf(type: Node, text: string): Feature {
  switch (type.type) {
    case 'TSTypeLiteral':
      return { parts: addMembers({}, type.members, text) }
    case 'TSFunctionType':
      return callableOf(type, text)
    case 'TSArrayType':
      return { ...shapeOf(type.elementType, text), kind: 'list' }
    case 'TSTypeOperator':
      return type.operator === 'readonly' ? shapeOf(type.typeAnnotation, text) : {}
    case 'TSLiteralType':
      return stringOf(type.literal) === undefined ? {} : { kind: 'string', choices: [stringOf(type.literal) as string] }
    case 'TSUnionType':
    case 'TSIntersectionType': {
      const shapes = type.types.filter((each) => !NOTHING.test(each.type)).map((each) => shapeOf(each, text))
      return joined(shapes, type.type === 'TSUnionType')
    }
    case 'TSTypeReference': {
      const [name = '', first] = [nameOf(type.typeName), type.typeArguments?.params[0]]
      if (first && LISTS.test(name)) return { ...shapeOf(first, text), kind: 'list' }
      return first && WRAPPERS.test(name) ? shapeOf(first, text) : { is: [name] }
    }
    default:
      return { kind: KINDS[type.type] }
  }
}

/** Has what any of the features has. Of alternatives, it asks only for what all ask for. */
export function joined(features: Feature[], areAlternatives: boolean): Feature {
  const [first = {}] = features
  if (features.length <= 1) return first
  const byName = Map.groupBy(
    features.flatMap(({ parts = {} }) => Object.entries(parts)),
    ([name]) => name,
  )
  const parts = [...byName].map(([name, entries]): [string, Feature] => {
    const same = entries.map(([, part]) => part)
    const isAlways = !areAlternatives || same.length === features.length
    // An alternative that is only named may have this part too, in any form.
    if (areAlternatives && features.some(({ is }) => is)) return [name, { open: true }]
    return [name, { ...joined(same, areAlternatives), required: isAlways && same.every(({ required }) => required) }]
  })
  const is = [...new Set(features.flatMap((feature) => feature.is ?? []))]
  const texts = new Set(features.flatMap(({ text }) => text ?? []))
  return {
    text: [...texts].join(' | ') || undefined,
    kind: features.every(({ kind }) => kind === first.kind) ? first.kind : undefined,
    choices: features.every(({ choices }) => choices)
      ? [...new Set(features.flatMap(({ choices = [] }) => choices))]
      : undefined,
    parts: parts.length > 0 ? Object.fromEntries(parts) : undefined,
    is: is.length > 0 ? is : undefined,
  }
}
