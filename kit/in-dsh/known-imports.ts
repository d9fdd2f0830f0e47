// Node spends a seventh of a boot on finding the same files again. A locked runtime never changes, so Node's answers for
// its imports of its own files are kept. DSH's resolver stands above the hooks, and runs as ever.
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import module from 'node:module'
import { pathToFileURL } from 'node:url'

/** By the importer and the specifier. Paths start at the runtime's root. */
type Answers = Record<string, [path: string, format?: string | null]>

/** Call it before any other hook is registered, so that it stands in for Node alone. */
export function rememberImports(file: string, runtimeRoot: string): void {
  const root = pathToFileURL(runtimeRoot).href
  const known = read(file)
  let saving: NodeJS.Timeout | undefined
  const save = (): void => {
    saving = undefined
    try {
      writeFileSync(`${file}.${process.pid}`, JSON.stringify({ ...read(file), ...known }))
      renameSync(`${file}.${process.pid}`, file)
    } catch {
      // A cache that cannot be written only costs time.
    }
  }

  module.registerHooks({
    resolve(specifier, context, next) {
      const { parentURL = '', conditions } = context
      // For `require`, DSH's resolver stands below the hooks.
      if (!parentURL.startsWith(root) || [...conditions].includes('require')) return next(specifier, context)
      const key = `${parentURL.slice(root.length)} ${specifier}`
      const answer = known[key]
      if (answer) return { url: root + answer[0], format: answer[1], shortCircuit: true }
      const found = next(specifier, context)
      if (found.url.startsWith(root) && !/^file:|^\//.test(specifier)) {
        known[key] = [found.url.slice(root.length), found.format]
        saving ??= setTimeout(save).unref()
      }
      return found
    },
  })
}

function read(file: string): Answers {
  try {
    return JSON.parse(readFileSync(file, 'utf8'))
  } catch {
    return {}
  }
}
