// Reads the expressions of one file, and joins up the cells through which their values flow.
import {
  childrenOf,
  type FunctionNode,
  isFunction,
  keyOf,
  nameOf,
  type Node,
  type NodeOf,
  stringOf,
} from '../../../files/syntax.ts'
import { readCall } from './calls.ts'
import { readControl } from './control.ts'
import { readClass, readModuleItem } from './declarations.ts'
import type { Outside } from './outside.ts'
import { namesIn, Scope, valueNamesIn } from './scope.ts'
import { Cell, joinedText, own, type Own, type Range, read, type Site, type Text, union, write } from './values.ts'

/** Other strings can name nothing, and would only fill the cells. */
const TELLING = /^[\w@$][\w@$./:-]{0,100}$|\{\{|\/api\//

export class Reader {
  readonly file: string
  readonly outside: Outside
  readonly exports: Own
  /** The imported names, as types may use them. */
  readonly imports = new Map<string, [specifier: string, name: string]>()
  /** In TypeScript, the names that stand where a value does. An import of any other name is dropped. */
  #valueNames: Set<string> | undefined
  #condition: Range | undefined
  readonly #aliases = new Map<string, Node>()

  constructor(file: string, exports: Own, outside: Outside) {
    this.file = file
    this.exports = exports
    this.outside = outside
  }

  readProgram(program: NodeOf<'Program'>): void {
    const site = this.site(program)
    this.#valueNames = /\.[cm]?tsx?$/.test(this.file) ? valueNamesIn(program) : undefined
    const globals = new Scope(undefined, { owner: program })
    const module = own(site)
    write(module, 'exports', new Cell(this.exports), site)
    module.properties.get('exports')?.each((value) => value !== this.exports && this.exports.bases.add(value))
    globals.variable('module').add(module)
    globals.variable('exports').add(this.exports)
    for (const name of ['window', 'globalThis', '__ModuleLoader__'])
      for (const value of this.outside.global(name, site)) globals.variable(name).add(value)
    const scope = new Scope(globals).hoist(program.body).hoistVars(program)
    for (const statement of program.body) {
      const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement
      if (node?.type === 'TSTypeAliasDeclaration') this.#aliases.set(node.id.name, node.typeAnnotation)
    }
    const [imports, rest] = [true, false].map((wanted) =>
      program.body.filter(({ type }) => (type === 'ImportDeclaration') === wanted),
    )
    for (const node of [...(imports ?? []), ...(rest ?? [])]) this.visit(node, scope)
  }

  isUsedAsValue(name: string): boolean {
    return this.#valueNames?.has(name) ?? true
  }

  site(node: Node): Site {
    return { file: this.file, at: node.start }
  }

  visit(node: Node | null | undefined, scope: Scope): Cell | undefined {
    if (!node) return undefined
    if (isFunction(node)) return this.#visitFunction(node, scope)
    switch (node.type) {
      case 'Identifier':
        return scope.variable(node.name)
      case 'ThisExpression':
        return scope.self
      case 'Literal':
        return this.#text(stringOf(node), node, false)
      case 'TemplateLiteral': {
        const pieces = node.quasis.map((quasi) => this.#text(quasi.value.cooked, quasi, node.expressions.length > 0))
        return pieces.length === 1
          ? pieces[0]
          : joinedText([...pieces, ...node.expressions.map((each) => this.visit(each, scope))])
      }
      case 'MemberExpression':
        return this.member(this.visit(node.object, scope), node, scope)
      case 'CallExpression':
      case 'NewExpression':
      case 'ImportExpression':
        return readCall(this, node, scope)
      case 'ObjectExpression':
        return this.#object(node, scope)
      case 'ClassDeclaration':
      case 'ClassExpression':
        return readClass(this, node, scope)
      case 'ImportDeclaration':
      case 'ExportNamedDeclaration':
      case 'ExportDefaultDeclaration':
      case 'ExportAllDeclaration':
        return void readModuleItem(this, node, scope)
      case 'VariableDeclarator':
        return void this.assign(node.id, this.#standing(node.init, scope), scope)
      case 'AssignmentExpression':
        return this.assign(node.left, this.visit(node.right, scope), scope)
      case 'ReturnStatement':
        return void scope.result?.take(this.visit(node.argument, scope))
      case 'TSAsExpression':
      case 'TSTypeAssertion':
      case 'TSSatisfiesExpression':
        return this.#cast(node, scope)
      case 'ChainExpression':
      case 'TSNonNullExpression':
      case 'TSInstantiationExpression':
        return this.visit(node.expression, scope)
      case 'AwaitExpression': {
        const value = this.visit(node.argument, scope)
        if (value?.origin) value.origin.isAwaited = true
        return value
      }
      case 'SpreadElement':
        return this.visit(node.argument, scope)
      case 'SequenceExpression':
        return node.expressions.map((each) => this.visit(each, scope)).at(-1)
      case 'ArrayExpression':
        return union(node.elements.map((each) => this.visit(each, scope)))
      default:
        return readControl(this, node, scope)
    }
  }

  /** Notes that the code asks whether this value exists. Outside a condition, the answer matters within `reach`. */
  test(cell: Cell | undefined, reach?: Range): Cell | undefined {
    const { origin } = cell ?? {}
    if (origin) origin.guards = [...(origin.guards ?? []), this.#condition ?? reach ?? [origin.at, origin.at + 1]]
    return cell
  }

  /** Reads a condition whose answer matters within `reach`. */
  condition(node: Node, reach: Range, scope: Scope): Cell | undefined {
    const outer = this.#condition
    this.#condition ??= reach
    const cell = this.test(this.visit(node, scope))
    this.#condition = outer
    return cell
  }

  member(
    holder: Cell | undefined,
    node: NodeOf<'MemberExpression'> | NodeOf<'Property'>,
    scope: Scope,
  ): Cell | undefined {
    const key = 'key' in node ? node.key : node.property
    const [name, site] = [keyOf(node), this.site(key)]
    if ('optional' in node && node.optional) this.test(holder)
    if (name !== undefined) return read(holder, name, site)
    const [names, result] = [this.visit(key, scope), new Cell()]
    result.origin = site
    names?.eachText((text) => result.take(read(holder, text, site)))
    if (key.type === 'Literal' || /^(?:[ijn]|index|at)$/.test(nameOf(key) ?? '') || key.type === 'BinaryExpression')
      result.take(holder)
    if (holder && key.type !== 'Literal') this.outside.sawComputed(holder, names, site)
    return result
  }

  /** Gives `value` to a variable, a pattern or a member. */
  assign(target: Node | null | undefined, value: Cell | undefined, scope: Scope): Cell | undefined {
    const annotation = target && 'typeAnnotation' in target ? target.typeAnnotation : undefined
    const given = annotation ? this.#typed(annotation, value) : value
    if (target?.type === 'Identifier') {
      const variable = scope.variable(target.name).take(given)
      variable.origin ??= given?.origin
    } else if (target?.type === 'AssignmentPattern')
      this.assign(target.left, union([this.test(given), this.visit(target.right, scope)]), scope)
    else if (target?.type === 'RestElement') this.assign(target.argument, given, scope)
    else if (target?.type === 'ArrayPattern') for (const element of target.elements) this.assign(element, given, scope)
    else if (target?.type === 'ObjectPattern') {
      for (const each of target.properties) {
        if (each.type === 'Property') this.assign(each.value, this.member(given, each, scope), scope)
        else this.assign(each, given, scope)
      }
    } else if (target?.type === 'TSParameterProperty') {
      const [name = ''] = namesIn(target)
      this.assign(target.parameter, given, scope)
      scope.self?.each((self) => self.type === 'own' && write(self, name, scope.variable(name), this.site(target)))
    } else if (target?.type === 'MemberExpression') {
      const [name, holders] = [keyOf(target), this.visit(target.object, scope)]
      if (name !== undefined)
        holders?.each((holder) => holder.type === 'own' && write(holder, name, given, this.site(target)))
    }
    return given
  }

  /** A function with `self` for its `this`. `stands`: it is no callback, so it may be one that nothing calls. */
  callable(node: FunctionNode, scope: Scope, self: Cell | undefined, stands: boolean): Own {
    const params = node.params.filter((parameter) => nameOf(parameter) !== 'this')
    const callable = { parameters: params.map(() => new Cell()), result: new Cell(), isCalled: false }
    const isArrow = node.type === 'ArrowFunctionExpression'
    const inner = new Scope(scope, {
      owner: node,
      result: callable.result,
      self: isArrow ? undefined : (self ?? new Cell()),
    })
    inner.declare(...params.flatMap(namesIn))
    if (node.body) inner.hoistVars(node.body)
    params.forEach((parameter, at) => {
      const [cell, [name]] = [callable.parameters[at] as Cell, namesIn(parameter)]
      this.assign(parameter, cell, inner)
      if (stands && name && parameter.type !== 'ObjectPattern')
        this.outside.sawParameter(name, inner.variable(name), callable, this.site(parameter))
    })
    callable.result.take(this.visit(node.body, inner))
    return own(this.site(node), { callable })
  }

  #visitFunction(node: FunctionNode, scope: Scope): Cell {
    const isDeclaration = node.type === 'FunctionDeclaration'
    const inner = isDeclaration || !node.id ? scope : new Scope(scope).declare(node.id.name)
    const cell = new Cell(this.callable(node, inner, undefined, isDeclaration))
    this.assign(node.id, cell, inner)
    return cell
  }

  #standing(node: Node | null, scope: Scope): Cell | undefined {
    return isFunction(node) && !node.id
      ? new Cell(this.callable(node, scope, undefined, true))
      : this.visit(node, scope)
  }

  #object(node: NodeOf<'ObjectExpression'>, scope: Scope): Cell {
    const object = own(this.site(node), { isLiteral: true })
    const cell = new Cell(object)
    for (const property of node.properties) {
      if (property.type === 'SpreadElement') {
        object.bases.take(this.visit(property.argument, scope))
        object.written.set('...', this.site(property))
        continue
      }
      const method = isFunction(property.value) ? this.callable(property.value, scope, cell, false) : undefined
      const value = method
        ? property.kind === 'get'
          ? method.callable?.result
          : new Cell(method)
        : this.visit(property.value, scope)
      const name = keyOf(property)
      if (name === undefined) this.visit(property.key, scope)
      // `true` and `false` are no values here, so a flag that is off is kept as a name.
      else write(object, isFalse(property.value) ? `!${name}` : name, value, this.site(property))
      if (name !== undefined && !object.written.has(name)) object.written.set(name, this.site(property))
    }
    this.outside.sawObject(object)
    return cell
  }

  #cast(node: { expression: Node; typeAnnotation: Node }, scope: Scope): Cell | undefined {
    return this.#typed(node.typeAnnotation, this.visit(node.expression, scope))
  }

  /** `value`, and what its type says that it is. */
  #typed(type: Node, value: Cell | undefined): Cell | undefined {
    const foreign = this.#typeNames(type, 0).flatMap((name) => {
      const imported = this.imports.get(name)
      return imported ? this.outside.typed(...imported, this.site(type)) : []
    })
    if (foreign.length === 0) return value
    const cell = new Cell(...foreign).take(value)
    cell.origin = value?.origin
    return cell
  }

  #typeNames(type: Node, depth: number): string[] {
    if (type.type !== 'TSTypeReference') {
      const isSeeThrough = /^TS(?:TypeAnnotation|UnionType|IntersectionType|ArrayType|TypeOperator)$/.test(type.type)
      return isSeeThrough ? childrenOf(type).flatMap((inner) => this.#typeNames(inner, depth)) : []
    }
    const name = nameOf(type.typeName) ?? ''
    const inner = /^(?:Pick|Readonly|Partial|Promise)$/.test(name)
      ? type.typeArguments?.params[0]
      : this.#aliases.get(name)
    return inner && depth < 4 ? this.#typeNames(inner, depth + 1) : [name]
  }

  #text(text: string | null | undefined, node: Node, isPiece: boolean): Cell | undefined {
    if (!text || !TELLING.test(text)) return undefined
    const value: Text = { type: 'text', text, site: this.site(node), isPiece }
    this.outside.sawText(value)
    return new Cell(value)
  }
}

/** `false`, as it is written or minified. */
function isFalse(node: Node): boolean {
  return node.type === 'Literal'
    ? node.value === false
    : node.type === 'UnaryExpression' &&
        node.operator === '!' &&
        node.argument.type === 'Literal' &&
        node.argument.value === 1
}
