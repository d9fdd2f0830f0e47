#!/usr/bin/env node
import { nodeIsModern } from '../launcher/node-range.js'
import { restartQuickly } from '../launcher/quick-start.js'

if (nodeIsModern()) {
  const compileCache = restartQuickly()
  process.getBuiltinModule('node:module').enableCompileCache(compileCache)
  if (process.channel) (await import('../launcher/relaunch.js')).followLauncher()
  // A checkout runs its source, so it is never stale. Node strips no types under node_modules: a package runs dist/.
  const source = new URL('../cli/main.ts', import.meta.url)
  const hasSource = process.getBuiltinModule('node:fs').existsSync(source)
  await import(hasSource ? source.href : new URL('../dist/cli/main.js', import.meta.url).href)
} else {
  const { relaunch } = await import('../launcher/relaunch.js')
  relaunch(process.argv.slice(1))
}
