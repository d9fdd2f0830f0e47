// Changes module resolution only; no file of the runtime is edited.
import { existsSync } from 'node:fs'
import module, { type ResolveFnOutput, type ResolveHookContext } from 'node:module'
import { dirname, relative, resolve as resolvePath, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { report, settings } from './settings.ts'

type Next = (specifier: string, context?: Partial<ResolveHookContext>) => ResolveFnOutput

const SCOPE = '@deepseek-ai/'

export function installResolveHook(): void {
  module.registerHooks({ resolve })
}

function resolve(specifier: string, context: ResolveHookContext, next: Next): ResolveFnOutput {
  const { parentURL = '' } = context
  if (settings.aids && parentURL.endsWith('/') && /^\.\.?\//.test(specifier)) return rowFile(specifier, context, next)
  if (!specifier.startsWith(SCOPE) || !parentURL.startsWith('file:')) return next(specifier, context)

  const importer = fileURLToPath(parentURL)
  // `require.resolve` from an anchor comes through this hook again.
  if (Object.values(settings.anchors).includes(importer)) return next(specifier, context)
  // The kit may be installed below a plugin, and a plugin may stand below the kit. The nearer folder decides.
  const isInKit = holds(settings.kitRoot, importer)
  const isSubject = settings.subjects.some(
    ({ path }) => holds(path, importer) && !(isInKit && holds(path, settings.kitRoot)),
  )
  const isOurs = isInKit && !isSubject
  if (!settings.aids && !isOurs) return next(specifier, context)

  const plain = attempt(() => next(specifier, context))
  const isOwnName = settings.subjects.some(({ name }) => `${specifier}/`.startsWith(`${name}/`))
  // A plugin's development copy of a DSH package gives way to the runtime's, as it does once installed.
  if (plain && (isOwnName || !(isSubject || isOurs))) return plain
  const fromRuntime = resolveFromRuntime(specifier, context, next)
  if (fromRuntime && !plain && !isOurs) report({ type: 'aid', specifier, importer })
  return fromRuntime ?? plain ?? next(specifier, { ...context, parentURL })
}

/** DSH 0.1 starts a row's relative name at the profile's folder. Failing that, start at a patch file, as 0.2 does. */
function rowFile(specifier: string, context: ResolveHookContext, next: Next): ResolveFnOutput {
  const patches = process.argv.flatMap((word, at, words) =>
    words[at - 1] === '--patch' ? word : (/^--patch=(.+)/s.exec(word)?.[1] ?? []),
  )
  const besidePatch = patches.find((patch) => existsSync(resolvePath(dirname(patch), specifier)))
  if (!besidePatch || existsSync(new URL(specifier, context.parentURL))) return next(specifier, context)
  report({ type: 'aid', specifier, importer: resolvePath(besidePatch) })
  return next(pathToFileURL(resolvePath(dirname(besidePatch), specifier)).href, context)
}

function resolveFromRuntime(specifier: string, context: ResolveHookContext, next: Next): ResolveFnOutput | undefined {
  const { linked, own, beside } = settings.anchors
  // Node remembers a package that it did not find, so a look before DSH has made the link would hide it from DSH.
  const isLinked = existsSync(resolvePath(dirname(linked), 'node_modules', ...specifier.split('/', 2)))
  for (const anchor of new Set([...(isLinked ? [linked] : []), own, beside])) {
    const found = attempt(() =>
      // For `require`, the next hook ignores a changed parent.
      [...context.conditions].includes('require')
        ? { url: pathToFileURL(module.createRequire(anchor).resolve(specifier)).href, shortCircuit: true }
        : next(specifier, { ...context, parentURL: pathToFileURL(anchor).href }),
    )
    if (found) return found
  }
  return undefined
}

/** DSH's own packages never count, even when a project keeps them below a subject. */
function holds(root: string, file: string): boolean {
  const inside = relative(root, file)
  return !inside.startsWith('..') && !inside.includes(`node_modules${sep}@deepseek-ai`)
}

function attempt(resolveIt: () => ResolveFnOutput): ResolveFnOutput | undefined {
  try {
    return resolveIt()
  } catch {
    return undefined
  }
}
