// The modules of a runtime's packages, and what each exports.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { keyOf, nameOf, type Node, parse, type Parsed, propertiesOf, walk } from '../../../files/syntax.ts'
import type { InstalledPackage } from '../../runtimes/packages.ts'
import type { Feature, Parts } from './surface.ts'

type Program = Parsed['program']

/** One name that can be imported, such as `@deepseek-ai/dsh-session/types`. */
export interface Entry {
  specifier: string
  file: string
  /** It is a browser half, which the page loads. */
  isPage: boolean
}

const SCRIPT = /\.[cm]?js$/

export function entriesOf({ folder, manifest }: Pick<InstalledPackage, 'folder' | 'manifest'>): Entry[] {
  const { exports, main, dsh } = manifest as { exports?: unknown; main?: string; dsh?: { client?: unknown } }
  const hasSubpaths = Object.keys(Object(exports)).some((key) => key.startsWith('.'))
  const subpaths = hasSubpaths ? (exports as object) : { '.': exports ?? main ?? 'index.js' }
  return Object.entries(subpaths).flatMap(([subpath, target]) => {
    const isPage = subpath === './client' && Boolean(dsh?.client)
    const file = join(folder, targetOf(target, isPage ? 'browser' : 'node') ?? '')
    return SCRIPT.test(file) && existsSync(file) ? { specifier: manifest.name + subpath.slice(1), file, isPage } : []
  })
}

function targetOf(target: unknown, platform: string): string | undefined {
  if (typeof target === 'string') return target
  const met = Object.entries(Object(target)).filter(([condition]) =>
    [platform, 'import', 'default', '0'].includes(condition),
  )
  return met.map(([, inner]) => targetOf(inner, platform)).find(Boolean)
}

/** What one file exports, and the files and packages that it leads to. */
export interface Module {
  names: string[]
  /** The targets of its `export *`: a file's path, or a package's name. */
  stars: string[]
  /** The files that it imports by relative path. */
  files: string[]
}

/** Parses a file, hands the tree to `read`, and keeps only its outline. Undefined if it does not parse. */
export function readModule(file: string, read: (program: Program) => void): Module | undefined {
  const { program, error } = parse(file, readFileSync(file, 'utf8'))
  if (error) return undefined
  read(program)
  const locate = (source: string): string => (source.startsWith('.') ? join(dirname(file), source) : source)
  const sources = program.body.flatMap((node) => ('source' in node && node.source ? node.source.value : []))
  const names = program.body.flatMap(exportedBy)
  return {
    names: program.sourceType === 'module' ? names : assignedExports(program),
    stars: program.body.flatMap((node) =>
      node.type === 'ExportAllDeclaration' && !node.exported ? locate(node.source.value) : [],
    ),
    files: sources
      .filter((source) => source.startsWith('.') && SCRIPT.test(source))
      .map(locate)
      .filter(existsSync),
  }
}

function exportedBy(node: Node): string[] {
  if (node.type === 'ExportDefaultDeclaration') return ['default']
  if (node.type === 'ExportAllDeclaration') return [nameOf(node.exported) ?? []].flat()
  if (node.type !== 'ExportNamedDeclaration') return []
  const { declaration, specifiers } = node
  const declared =
    declaration?.type === 'VariableDeclaration' ? declaration.declarations : declaration ? [declaration] : []
  const ids = [
    ...declared.map((each) => ('id' in each ? each.id : null)),
    ...specifiers.map(({ exported }) => exported),
  ]
  return ids.flatMap((id) => nameOf(id) ?? [])
}

/** A browser half is a CommonJS factory. The libraries bundled into it assign to an `exports` of their own, deeper down. */
function assignedExports(program: Program): string[] {
  let names: string[] | undefined
  walk(program, (node) => {
    if (names) return false
    if (node.type !== 'Program' && node.type !== 'BlockStatement') return true
    const assigned = node.body.flatMap((statement) => {
      const expression = statement.type === 'ExpressionStatement' ? statement.expression : undefined
      const target = expression?.type === 'AssignmentExpression' ? expression.left : undefined
      return target?.type === 'MemberExpression' && nameOf(target.object) === 'exports' ? (keyOf(target) ?? []) : []
    })
    if (assigned.length > 0) names = assigned
    return true
  })
  return names ?? []
}

/** The exports of the module at `key`, following `export *`. */
export function exportsOf(key: string, find: (key: string) => Module | undefined): Feature {
  const parts: Parts = {}
  const reached = new Set([key])
  let open: true | undefined
  for (const each of reached) {
    const module = find(each)
    if (!module) open = true
    for (const name of module?.names ?? []) if (each === key || name !== 'default') parts[name] = {}
    for (const star of module?.stars ?? []) reached.add(star)
  }
  return { parts, open }
}

/** The modules that the page itself gives to `require`: a table in its script, known by its entry for React. */
export function pageModulesIn(program: Program): Parts {
  const values = new Map<string, Node>()
  let table = new Map<string, Node>()
  walk(program, (node) => {
    if (node.type === 'VariableDeclarator' && node.init?.type === 'CallExpression' && isNamespace(node.init))
      values.set(nameOf(node.id) ?? '', node.init)
    if (node.type === 'ObjectExpression' && propertiesOf(node).has('react/jsx-runtime')) table = propertiesOf(node)
  })
  return Object.fromEntries(
    [...table].map(([specifier, value]) => {
      const namespace = values.get(nameOf(value) ?? '')
      const names = namespace && specifier.startsWith('@deepseek-ai/') ? [...namespaceOf(namespace).keys()] : undefined
      return [
        specifier,
        { parts: names && Object.fromEntries(names.filter((name) => name !== '__proto__').map((name) => [name, {}])) },
      ]
    }),
  )
}

function isNamespace(node: Node): boolean {
  return namespaceOf(node).has('__proto__')
}

/** A bundler writes a module as `Object.freeze(Object.defineProperty({ __proto__: null, … }, …))`. */
function namespaceOf(node: Node | undefined): Map<string, Node> {
  return node?.type === 'CallExpression' ? namespaceOf(node.arguments[0]) : propertiesOf(node)
}
