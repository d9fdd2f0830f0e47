// Notes what DSH's own errors leave out: which tool, which key, which line. Every call passes through unchanged.
import module from 'node:module'
import { isAbsolute } from 'node:path'
import SystemPrompt from '@deepseek-ai/dsh-system-prompt'
import Tools from '@deepseek-ai/dsh-tools'
import { isUsers, pathOf, usersPlace } from './call-site.ts'
import './error-watch.ts'
import { report, type Sighting } from './settings.ts'

type Definition = Record<string, unknown>

const DEEPEST = 64
const SUSPECTS = 30
const told = new Set<string>()

/** Once each, since a warm process registers the same per-agent tools for every session. */
function tell(sighting: Sighting): void {
  const key = JSON.stringify(sighting)
  if (!told.has(key)) report({ type: 'sighting', sighting })
  told.add(key)
}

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

function sight(definition: Definition = {}, refusal?: string): void {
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

/** Runs `around` in place of a method, and hands it the original call. */
function wrap(holder: object, method: string, around: (first: Definition, call: () => unknown) => unknown): void {
  const original: unknown = Reflect.get(holder, method)
  if (typeof original !== 'function') return
  const apply = (_target: unknown, self: unknown, args: Definition[]): unknown =>
    around(args[0] as Definition, () => original.apply(self, args))
  Reflect.set(holder, method, new Proxy(original, { apply }))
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
}

wrap(Tools.prototype, 'register', (tool, call) => {
  if (!usersPlace()) return call()
  const dispose = noteRefusal(tool, call)
  sight(tool)
  watchResults(tool)
  return dispose
})

for (const method of ['section', 'context']) {
  wrap(SystemPrompt.prototype, method, (section, call) => {
    const place = usersPlace()
    if (place) tell({ kind: 'prompt', name: String(section?.name), place })
    return call()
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
