// Notes what DSH's own errors leave out: which tool, which key, which line. Every call passes through unchanged.
import module from 'node:module'
import { isAbsolute } from 'node:path'
import SystemPrompt from '@deepseek-ai/dsh-system-prompt'
import Tools from '@deepseek-ai/dsh-tools'
import { isUsers, pathOf, usersPlace } from './call-site.ts'
import './error-watch.ts'
import './program-watch.ts'
import './service-watch.ts'
import './session-watch.ts'
import { guard } from './trial.ts'
import { tell, wrap } from './watching.ts'

type Definition = Record<string, unknown>

const DEEPEST = 64
const SUSPECTS = 30
const MOST_TEXTS = 8

/** Every value below `value` that is no plain object or array, with its path. */
function* leaves(value: unknown, path: string, holders: unknown[] = []): Generator<[string, unknown]> {
  const isPlain = value instanceof Object && Object.getPrototypeOf(value) === Object.prototype
  if (!(isPlain || Array.isArray(value)) || holders.includes(value)) return yield [path, value]
  if (holders.length > DEEPEST) return
  for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield* leaves(inner, typeof key === 'number' ? `${path}[${key}]` : `${path}.${key}`, [...holders, value])
  }
}

function firstNotJson(root: unknown, name: string): string | undefined {
  for (const [path, value] of leaves(root, name)) {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') continue
    if (Object.is(value, -0)) return `"${path}" is -0`
    if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) return `"${path}" is ${value}`
    const type = typeof value === 'object' ? value.constructor?.name : typeof value
    if (type === 'Object' || type === 'Array') return `"${path}" holds itself`
    if (type !== undefined && type !== 'number') return `"${path}" is of type ${type}`
  }
  return undefined
}

function sight(definition: Definition = {}, refusal?: string, isGuarded?: boolean): void {
  const { name, description, parameters, output } = definition
  const texts = Object.entries({ description, parameters, output }).flatMap(([key, value]) => [...leaves(value, key)])
  const templates = texts.filter(([, text]) => typeof text === 'string' && text.includes('{{')) as [string, string][]
  tell({
    kind: 'tool',
    name: String(name),
    place: usersPlace(),
    fields: Object.keys(definition),
    templates: Object.fromEntries(templates),
    notJson: firstNotJson(parameters, 'parameters'),
    refusal,
    isGuarded,
  })
}

export function noteRefusal<Value>(definition: Definition, use: () => Value): Value {
  try {
    return use()
  } catch (error) {
    sight(definition, (error as Error).message)
    throw error
  }
}

const watched = new WeakSet<Definition>()

function watchResults(tool: Definition): void {
  if (watched.has(tool)) return
  watched.add(tool)
  wrap(tool, 'execute', async (_input, call) => {
    const value = await call()
    const notJson = firstNotJson(value, 'value')
    if (notJson) tell({ kind: 'result', name: String(tool.name), notJson })
    return value
  })
  wrap(tool.output as object, 'render', (_input, call) => {
    const content = call()
    const gave = notBlocks(content)
    if (gave) tell({ kind: 'render', name: String(tool.name), gave })
    return content
  })
}

/** DSH passes on whatever `render` gives, and only the next to read it fails. */
function notBlocks(content: unknown): string | undefined {
  const described = (value: unknown): string =>
    value === undefined || value === null ? String(value) : value instanceof Object ? 'an object' : `a ${typeof value}`
  if (!Array.isArray(content)) return described(content)
  const at = content.findIndex(
    (block) => typeof block?.type !== 'string' || (block.type === 'text' && typeof block.text !== 'string'),
  )
  if (at === -1) return undefined
  return `a list with ${content[at] instanceof Object ? 'a block that lacks its "type" or its "text"' : described(content[at])}`
}

wrap(Tools.prototype, 'register', (tool, call) => {
  if (!usersPlace()) return call()
  const dispose = noteRefusal(tool, call)
  watchResults(tool)
  sight(tool, undefined, guard(tool, 'execute', { what: 'tool', name: String(tool.name), place: usersPlace() }))
  return dispose
})

for (const method of ['section', 'context']) {
  wrap(SystemPrompt.prototype, method, (section, call) => {
    const place = usersPlace()
    if (place) tell({ kind: 'prompt', name: String(section?.name), place })
    if (place && section && method === 'section') watchText(section, 'text', String(section.name), place)
    return call()
  })
}

wrap<string>(SystemPrompt.prototype, 'variable', (name, call, args) => {
  const place = usersPlace()
  if (place) watchText(args, '1', `{{${name}}}`, place)
  return call()
})

/** The first few texts are enough to tell whose a line is that changes. */
function watchText(holder: object, key: string, name: string, place: string): void {
  const texts = new Set<unknown>()
  wrap(holder, key, (_first, call) => {
    const text = call()
    if (typeof text === 'string' && texts.size < MOST_TEXTS && texts.add(text))
      tell({ kind: 'prompt-text', name, place, text })
    return text
  })
}

// A syntax error in an ES module names no file, but it is among the last that were resolved.
const modules: string[] = []
const tellModules = (): void => tell({ kind: 'modules', files: modules.slice(-SUSPECTS) })
process.on('uncaughtExceptionMonitor', tellModules).on('exit', tellModules)

// `defineTool` is a bare export, so users' imports get the same module with that one function wrapped.
module.registerHooks({
  resolve(specifier, context, next) {
    const importer = pathOf(context.parentURL ?? '')
    const isImport = ![...context.conditions].includes('require')
    const resolved = next(specifier, context)
    const file = pathOf(resolved.url)
    if (isAbsolute(file) && isUsers(file)) modules.push(file)
    const isWatched = specifier === '@deepseek-ai/dsh-tools' && isImport && isAbsolute(importer) && isUsers(importer)
    if (!isWatched) return resolved
    const [real, self] = [resolved.url, import.meta.url].map((url) => JSON.stringify(url))
    const source = `import * as real from ${real}; import { noteRefusal } from ${self}
      export * from ${real}; export default real.default
      export const defineTool = (options) => noteRefusal(options, () => real.defineTool(options))`
    return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true }
  },
})
