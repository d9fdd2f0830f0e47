import { isFunction, type Node, walk } from '../../../files/syntax.ts'
import { Cell } from './values.ts'

/** The variables of one block, so that a name means what it means there. */
export class Scope {
  readonly parent: Scope | undefined
  /** The function or the file around it. */
  readonly owner: Node
  readonly self: Cell | undefined
  /** What `return` gives to. */
  readonly result: Cell | undefined
  readonly #variables = new Map<string, Cell>()

  constructor(
    parent: Scope | undefined,
    { owner, self, result }: Partial<Pick<Scope, 'owner' | 'self' | 'result'>> = {},
  ) {
    this.parent = parent
    this.owner = owner ?? (parent?.owner as Node)
    this.self = self ?? parent?.self
    this.result = result ?? parent?.result
  }

  declare(...names: string[]): this {
    for (const name of names) if (!this.#variables.has(name)) this.#variables.set(name, new Cell())
    return this
  }

  /** A name that nothing declares is a global, and belongs to the outermost scope. */
  variable(name: string): Cell {
    return this.#variables.get(name) ?? this.parent?.variable(name) ?? this.declare(name).variable(name)
  }

  /** Declares what these statements declare, since a name can be used above its declaration. */
  hoist(statements: (Node | null)[]): this {
    for (const statement of statements) {
      const node = statement && 'declaration' in statement ? statement.declaration : statement
      if (node?.type === 'VariableDeclaration' && node.kind !== 'var')
        this.declare(...node.declarations.flatMap(({ id }) => namesIn(id)))
      if (node?.type === 'ImportDeclaration') this.declare(...node.specifiers.map(({ local }) => local.name))
      if (/^(?:Function|Class|TSEnum)Declaration$/.test(node?.type ?? ''))
        this.declare(...namesIn((node as { id: Node | null }).id))
    }
    return this
  }

  /** Declares each `var` of a function's body. */
  hoistVars(body: Node): this {
    walk(body, (node) => {
      if (node.type === 'VariableDeclaration' && node.kind === 'var')
        this.declare(...node.declarations.flatMap(({ id }) => namesIn(id)))
      return !isFunction(node) && !node.type.endsWith('Expression')
    })
    return this
  }
}

export function namesIn(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name]
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) => namesIn(property.type === 'Property' ? property.value : property))
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn)
    case 'AssignmentPattern':
      return namesIn(pattern.left)
    case 'RestElement':
      return namesIn(pattern.argument)
    case 'TSParameterProperty':
      return namesIn(pattern.parameter)
    default:
      return []
  }
}

/** Each name that stands outside types and imports. */
export function valueNamesIn(program: Node): Set<string> {
  const names = new Set<string>()
  walk(program, (node) => {
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') names.add(node.name)
    return !/^(?:ImportDeclaration$|TS(?:Type(?!Assertion)|Interface|ClassImplements))/.test(node.type)
  })
  return names
}
