// Lets a row name an add-on that stands beside DSH, fits it with its shims, and logs both.
import { appendFileSync } from 'node:fs'
import module, { type ResolveFnOutput, type ResolveHookContext } from 'node:module'
import { type Shim, SHIMS } from './shims.ts'

export interface AddOnSettings {
  /** A file URL from which the add-ons resolve; without it they must be found as plain DSH would find them. */
  anchor?: string
  /** Each add-on's folder, as a file URL that ends in a slash. */
  folders: Record<string, string>
  /** The add-ons that come from another release. No other gets a shim. */
  borrowed: string[]
  /** A file for the `AddOnUse` lines. */
  log?: string
}

export interface AddOnUse {
  name: string
  shim?: string
}

type Next = (specifier: string, context?: Partial<ResolveHookContext>) => ResolveFnOutput

let settings: AddOnSettings

export function mountAddOns(given: AddOnSettings): void {
  settings = given
  module.registerHooks({ resolve })
}

function resolve(specifier: string, context: ResolveHookContext, next: Next): ResolveFnOutput {
  if (!specifier.startsWith('@deepseek-ai/')) return next(specifier, context)
  const importer = addOnAt(context.parentURL)
  const isAddOn = specifier.split('/', 2).join('/') in settings.folders
  const found = isAddOn ? findAddOn(specifier, context, next) : next(specifier, context)
  const name = addOnAt(found.url)
  if (name) use({ name })
  const shim = SHIMS.find(({ replaces }) => replaces.module === specifier)
  const owner = shim?.addOns.find((one) => settings.borrowed.includes(one) && (one === importer || one === name))
  if (!shim || !owner || [...context.conditions].includes('require')) return found
  return { url: wrapped(found.url, shim, owner), shortCircuit: true }
}

/** A copy that the user has installed into the profile comes first. */
function findAddOn(specifier: string, context: ResolveHookContext, next: Next): ResolveFnOutput {
  try {
    return next(specifier, context)
  } catch (error) {
    if (!settings.anchor) throw error
    return next(specifier, { ...context, parentURL: settings.anchor })
  }
}

function addOnAt(url = ''): string | undefined {
  return Object.entries(settings.folders).find(([, folder]) => url.startsWith(folder))?.[0]
}

/** A module like the real one, but for the export that the shim replaces. */
function wrapped(url: string, shim: Shim, name: string): string {
  const [real, self] = [url, import.meta.url].map((each) => JSON.stringify(each))
  const source = `import * as real from ${real}; import { fit } from ${self}; export * from ${real}
    const fitted = fit(${SHIMS.indexOf(shim)}, ${JSON.stringify(name)}, real)
    export { ${shim.replaces.exports.map((each) => `fitted as ${each}`).join(', ')} }`
  return `data:text/javascript,${encodeURIComponent(source)}`
}

/** For the modules that `wrapped` makes. */
export function fit(index: number, name: string, real: Record<string, never>): unknown {
  const { words, replaces, make } = SHIMS[index] as Shim
  const load = module.createRequire(settings.folders[name] as string)
  return make(real[replaces.exports[0]] as never, () => use({ name, shim: words }), load)
}

function use(entry: AddOnUse): void {
  if (settings.log) appendFileSync(settings.log, `${JSON.stringify(entry)}\n`)
}
