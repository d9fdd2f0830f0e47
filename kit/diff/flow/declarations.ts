// Classes, imports and exports.
import { isFunction, keyOf, nameOf, type NodeOf } from '../../../files/syntax.ts'
import type { Reader } from './reader.ts'
import { namesIn, Scope } from './scope.ts'
import { call, Cell, own, read, write } from './values.ts'

type ModuleItem = NodeOf<
  'ImportDeclaration' | 'ExportNamedDeclaration' | 'ExportDefaultDeclaration' | 'ExportAllDeclaration'
>

/** All instances of a class are one object here, and a call of the class gives it. */
export function readClass(reader: Reader, node: NodeOf<'ClassDeclaration'>, outer: Scope): Cell {
  const site = reader.site(node)
  const scope = new Scope(outer).declare('super', ...(node.type === 'ClassExpression' ? namesIn(node.id) : []))
  const instance = own(site)
  const callable = { parameters: [new Cell(), new Cell(), new Cell()], result: new Cell(instance), isCalled: false }
  const statics = own(site, { callable })
  const cell = new Cell(statics)
  const base = scope.variable('super').take(reader.visit(node.superClass, outer))
  const hasConstructor = node.body.body.some((member) => keyOf(member) === 'constructor')
  instance.bases.take(call(base, hasConstructor ? [] : callable.parameters, site))

  for (const member of node.body.body) {
    const holder = member.type === 'StaticBlock' || ('static' in member && member.static) ? statics : instance
    const [self, name] = [new Cell(holder), keyOf(member)]
    const value = 'value' in member ? member.value : member
    const method = isFunction(value) ? reader.callable(value, scope, self, true) : undefined
    if (name === 'constructor' && method?.callable) {
      callable.parameters.splice(
        0,
        Infinity,
        ...method.callable.parameters.map((parameter, at) => {
          const given = callable.parameters[at] ?? new Cell()
          parameter.take(given)
          return given
        }),
      )
      continue
    }
    const isGetter = 'kind' in member && member.kind === 'get'
    const held = isGetter
      ? method?.callable?.result
      : method && value?.type !== 'ArrowFunctionExpression'
        ? new Cell(method)
        : reader.visit(value, new Scope(scope, { self }))
    if (name !== undefined) write(holder, name, held, reader.site(member))
  }
  reader.assign(node.id, cell, scope)
  reader.outside.sawObject(statics)
  return cell
}

export function readModuleItem(reader: Reader, node: ModuleItem, scope: Scope): void {
  const { exports, outside } = reader
  const site = reader.site(node)
  if (node.type === 'ImportDeclaration') return readImport(reader, node, scope)
  if (node.type === 'ExportDefaultDeclaration')
    return write(exports, 'default', reader.visit(node.declaration, scope), site)
  if (node.exportKind === 'type') return
  const source = node.source && outside.module(node.source.value, reader.site(node.source))
  if (node.type === 'ExportAllDeclaration') {
    return node.exported
      ? write(exports, nameOf(node.exported) ?? '', source ?? undefined, site)
      : void exports.bases.take(source ?? undefined)
  }
  for (const specifier of node.specifiers) {
    const [local = '', at] = [nameOf(specifier.local), reader.site(specifier)]
    if (specifier.exportKind !== 'type')
      write(exports, nameOf(specifier.exported) ?? '', source ? read(source, local, at) : scope.variable(local), at)
  }
  const { declaration } = node
  reader.visit(declaration, scope)
  const ids =
    declaration?.type === 'VariableDeclaration'
      ? declaration.declarations.map(({ id }) => id)
      : [declaration && 'id' in declaration ? declaration.id : null]
  for (const name of ids.flatMap(namesIn)) write(exports, name, scope.variable(name), site)
}

/** An import of types alone is gone when the code runs. */
function readImport(reader: Reader, node: NodeOf<'ImportDeclaration'>, scope: Scope): void {
  const specifier = node.source.value
  const nameIn = (each: (typeof node.specifiers)[number]): string | undefined =>
    each.type === 'ImportSpecifier'
      ? nameOf(each.imported)
      : each.type === 'ImportDefaultSpecifier'
        ? 'default'
        : undefined
  for (const each of node.specifiers) reader.imports.set(each.local.name, [specifier, nameIn(each) ?? '*'])
  const values = node.specifiers.filter(
    (each) => !('importKind' in each && each.importKind === 'type') && reader.isUsedAsValue(each.local.name),
  )
  if (node.importKind === 'type' || (node.specifiers.length > 0 && values.length === 0)) return
  const module = reader.outside.module(specifier, reader.site(node.source))
  for (const each of values) {
    const name = nameIn(each)
    scope.variable(each.local.name).take(name === undefined ? module : read(module, name, reader.site(each)))
  }
}
