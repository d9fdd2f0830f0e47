// Loaded with --import, before DSH's own first line.
import { existsSync, realpathSync } from 'node:fs'
import { isMainThread } from 'node:worker_threads'
import { mountAddOns } from './add-ons.ts'
import { addLayers } from './command-line.ts'
import { guardExit } from './exit-guard.ts'
import { rememberImports } from './known-imports.ts'
import { installResolveHook } from './resolve-hook.ts'
import { report, settings } from './settings.ts'

const [, script = ''] = process.argv

if (isMainThread && existsSync(script) && realpathSync(script) === settings.bin) {
  // What DSH itself starts must not load this again.
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(`--import=${import.meta.url}`, '').trim()
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS
  const { DSH_KIT_IMPORTS: knownImports } = process.env
  if (knownImports) rememberImports(knownImports, settings.runtimeRoot)
  delete process.env.DSH_KIT_IMPORTS
  delete process.env.NODE_COMPILE_CACHE
  if (process.execArgv[0]?.startsWith('--snapshot-blob=')) endQuickStart()

  report({ type: 'started', pid: process.pid })
  installResolveHook()
  noteRefusals()
  addLayers(process.argv)
  if (settings.exitGuard) guardExit()
  mountAddOns(settings.addOns)
  for (const url of settings.imports) await import(url)
}

/** Its flags are for this thread alone. With a large young heap, a worker at its memory limit aborts the process. */
function endQuickStart(): void {
  process.execArgv.length = 0
  process.getBuiltinModule('node:v8').setFlagsFromString('--min-semi-space-size=0')
}

/** A refused row looks like a disabled one, and a client of the SDK keeps stderr to itself. */
function noteRefusals(): void {
  process.stderr.write = new Proxy(process.stderr.write, {
    apply(write, stream, args) {
      const [text] = args
      if (typeof text === 'string' && /^dsh: (?:disabling|skipping) /.test(text)) report({ type: 'refusal', text })
      return Reflect.apply(write, stream, args)
    },
  })
}
