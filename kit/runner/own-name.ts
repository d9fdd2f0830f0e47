import module from 'node:module'
import { pathToFileURL } from 'node:url'
import { kitModule } from '../../files/kit-files.ts'

const ENTRY_POINTS = new Map([
  ['dsh-kit', 'index'],
  ['dsh-kit/mock-llm', 'mock-llm/index'],
  ['dsh-kit/msw', 'mock-llm/msw'],
  ['dsh-kit/vitest', 'kit/testing/vitest'],
])

let isResolved = false

/** Makes `import 'dsh-kit'` mean the running kit, so that contracts and graders load from any folder. */
export function resolveOwnName(): void {
  // Each hook slows down every import.
  if (isResolved) return
  isResolved = true
  module.registerHooks({
    resolve(specifier, context, next) {
      const entry = ENTRY_POINTS.get(specifier)
      return next(entry ? pathToFileURL(kitModule(entry)).href : specifier, context)
    },
  })
}
