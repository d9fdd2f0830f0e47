// Reads from a runtime's code what no single run shows: every event that it can send, services that no stock
// profile mounts, the page's services and slots, and the API that it declares.
import {
  calleeName,
  isFunction,
  keyOf,
  nameOf,
  type Node,
  type NodeOf,
  propertiesOf,
  stringOf,
  walk,
} from '../../../files/syntax.ts'
import { declaredMembers, declaredTypes } from './declared.ts'
import { type Feature, mapParts, type Parameter, type Parts } from './surface.ts'

type Class = NodeOf<'ClassDeclaration'>

const EVENT_NAME = /^[a-z][\w-]*(?:\/[\w-]+)+$/
const SENDS = /emit|dispatch|waterfall|serial|parallel|bail|notify/i
const LISTENS = /^\$?(?:on|once)$/

/** What the code of one side, the host or the page, says of itself. */
export class Code {
  readonly services: Parts = {}
  /** The events that some call is seen to send. */
  readonly sent = new Set<string>()
  /** Names that are passed to a call that does not listen: a helper may send them. */
  readonly passed = new Set<string>()
  readonly sessionEvents = new Set<string>()
  readonly routes = new Set<string>()
  readonly slots: Parts = {}
  readonly declared = { services: {} as Parts, events: {} as Parts, types: {} as Parts, slots: {} as Parts }

  read(program: Node): void {
    const bindings = new Map<string, Node | undefined>()
    const provided: [name: string, value: Node | undefined][] = []
    const classes: Class[] = []
    const bind = (id: Node | null, value: Node | null): void => {
      const name = nameOf(id)
      if (name && value) bindings.set(name, bindings.has(name) ? undefined : value)
    }
    walk(program, (node) => {
      if (node.type === 'VariableDeclarator') bind(node.id, node.init)
      if (node.type === 'ClassDeclaration') bind(node.id, node)
      if (node.type === 'VariableDeclarator' && nameOf(node.id)?.endsWith('SESSION_EVENT_TYPES'))
        this.#readSessionEvents(node)
      if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') classes.push(node)
      if (node.type === 'CallExpression') this.#readCall(node, provided)
      // The arguments of a dispatch, gathered before the call. A list of names alone is none.
      if (node.type === 'ArrayExpression' && node.elements.some((item) => item?.type !== 'Literal'))
        for (const item of node.elements) this.passed.add(stringOf(item) ?? '')
      return node.type !== 'ObjectExpression' || !this.#readObject(propertiesOf(node))
    })
    for (const each of classes) for (const name of serviceNames(each)) provided.push([name, each])
    for (const [name, value] of provided) {
      const owner =
        value?.type === 'ThisExpression' &&
        classes.findLast(({ start, end }) => start < value.start && value.start < end)
      const feature = membersOf(owner || value, bindings)
      if (feature.parts || !this.services[name]) this.services[name] = feature
    }
  }

  #readSessionEvents(declarator: Node): void {
    walk(declarator, (node) => void (stringOf(node) && this.sessionEvents.add(stringOf(node) as string)))
  }

  #readCall(call: NodeOf<'CallExpression'>, provided: [string, Node | undefined][]): void {
    const callee = calleeName(call) ?? ''
    const [first, second] = call.arguments
    if (callee === 'provide' && stringOf(first)) provided.push([stringOf(first) as string, second])
    if (LISTENS.test(callee)) return
    const values = call.arguments.flatMap((argument): (Node | null)[] =>
      argument.type === 'ArrayExpression' ? argument.elements : [argument],
    )
    // A dispatch may name its mode first.
    const name = values.map(stringOf).find((text) => text !== undefined && (text.includes('/') || !SENDS.test(text)))
    if (name && EVENT_NAME.test(name)) (SENDS.test(callee) ? this.sent : this.passed).add(name)
  }

  /** True if the object is an entry of a catalogue, and so holds no code. */
  #readObject(properties: Map<string, Node>): boolean {
    const text = (key: string): string | undefined => stringOf(properties.get(key))
    const [key, signature, declaration] = [text('key'), text('signature'), text('declaration')]
    if (key && properties.has('methods')) {
      const signatures = itemsOf(properties.get('methods')).flatMap(
        (method) => stringOf(propertiesOf(method).get('signature')) ?? [],
      )
      this.declared.services[key] = { parts: declaredMembers(signatures) }
    } else if (key && properties.has('ownerProps')) this.declared.slots[key] = { parts: slotProps(properties) }
    else if (signature && text('mode')) {
      for (const [name, event] of Object.entries(declaredMembers([signature])))
        this.declared.events[name] = { ...event, value: text('mode'), required: undefined }
    } else if (declaration && text('name')) Object.assign(this.declared.types, declaredTypes(declaration))
    else return this.#readTables(properties)
    return true
  }

  #readTables(properties: Map<string, Node>): false {
    for (const [name, slot] of propertiesOf(properties.get('children'))) {
      const [kind, scope] = ['kind', 'scope'].map((key) => stringOf(propertiesOf(slot).get(key)))
      if (kind && scope) this.slots[name] = { kind, text: `${kind} slot` }
    }
    for (const [name, route] of properties)
      if (/^\w+[./]\w+$/.test(name) && propertiesOf(route).has('invoke')) this.routes.add(name)
    return false
  }
}

function itemsOf(node: Node | undefined): Node[] {
  return node?.type === 'ArrayExpression' ? node.elements.filter((item) => item !== null) : []
}

/** The props that every slot of its scope gets. A slot's own are declared only in part. */
function slotProps(entry: Map<string, Node>): Parts {
  return declaredMembers(itemsOf(entry.get('standardProps')).flatMap((item) => stringOf(item) ?? []))
}

/** A service's class names it in `super(ctx, 'name')`. */
function serviceNames({ body }: Class): string[] {
  const constructor = body.body.find((member) => keyOf(member) === 'constructor')
  const method = constructor && 'value' in constructor ? constructor.value : undefined
  if (!isFunction(method) || method.body?.type !== 'BlockStatement') return []
  return method.body.body.flatMap((statement) => {
    const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined
    if (call?.type !== 'CallExpression' || call.callee.type !== 'Super') return []
    return /ctx|context/i.test(nameOf(call.arguments[0]) ?? '') ? (stringOf(call.arguments[1]) ?? []) : []
  })
}

/** The members of a class, an instance or an object literal, as far as this file shows them. */
function membersOf(node: Node | null | undefined, bindings: Map<string, Node | undefined>, depth = 0): Feature {
  const deeper = (inner: Node | null | undefined): Feature => (depth < 8 ? membersOf(inner, bindings, depth + 1) : {})
  if (node?.type === 'Identifier') return deeper(bindings.get(node.name))
  if (node?.type === 'NewExpression') return deeper(node.callee)
  if (node?.type === 'ObjectExpression') {
    const open = node.properties.some(({ type }) => type === 'SpreadElement') || undefined
    return { parts: Object.fromEntries([...propertiesOf(node).keys()].map((name) => [name, {}])), open }
  }
  if (node?.type !== 'ClassDeclaration' && node?.type !== 'ClassExpression') return {}
  const isRoot = !node.superClass || (nameOf(node.superClass) ?? keyOf(node.superClass)) === 'Service'
  const base = isRoot ? { parts: {} } : deeper(node.superClass)
  return { parts: { ...base.parts, ...classMembers(node) }, open: base.open || !base.parts || undefined }
}

/** Built code no longer says which members are private, so all count as internal until they are found declared. */
function classMembers({ body }: Class): Parts {
  const parts: Parts = {}
  walk(body, (node) => {
    const target = node.type === 'AssignmentExpression' ? node.left : undefined
    if (target?.type === 'MemberExpression' && target.object.type === 'ThisExpression') parts[keyOf(target) ?? '#'] = {}
    return node.type !== 'ClassExpression' && node.type !== 'ClassDeclaration'
  })
  for (const member of body.body) {
    if ('static' in member && member.static) continue
    parts[keyOf(member) ?? '#'] =
      member.type === 'MethodDefinition' && member.kind === 'method' ? functionFeature(member.value) : {}
  }
  return Object.fromEntries(
    Object.entries(mapParts(parts, (part) => ({ ...part, internal: true }))).filter(
      ([name]) => !/^(?:#|constructor$)/.test(name),
    ),
  )
}

/** A function as its code shows it: the names of its parameters, and no types. */
export function functionFeature({ params }: { params: Node[] }): Feature {
  const parameters = params.map((node): Parameter => {
    if (node.type === 'RestElement') return { name: `...${nameOf(node.argument)}`, required: false }
    if (node.type === 'AssignmentPattern') return { name: nameOf(node.left) ?? '{…}', required: false }
    return { name: nameOf(node) ?? '{…}' }
  })
  return { kind: 'function', text: `(${parameters.map(({ name }) => name).join(', ')})`, parameters }
}
