// What Node is told when it starts a DSH of ours.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { kitModule } from '../../files/kit-files.ts'
import { compileCacheDir } from '../../launcher/cache-dir.js'
import type { Command } from '../process/command.ts'
import { quickStart } from '../process/quick-start.ts'
import { isInLocked } from '../runtimes/install-locked.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { stampOf } from './survey/remember.ts'

const PRELOAD = pathToFileURL(kitModule('kit/in-dsh/preload')).href
const OURS = `--disable-warning=MODULE_TYPELESS_PACKAGE_JSON --import=${PRELOAD}`

export function preloadEnvironment(usersOptions: string | undefined): Record<string, string> {
  return { NODE_OPTIONS: usersOptions ? `${usersOptions} ${OURS}` : OURS, NODE_COMPILE_CACHE: compileCacheDir() }
}

/** The same command, cheaper to start. Any but a plain start of DSH, with no options of a user's, stays as it is. */
export function quickened(plan: Command, runtime: Runtime): Command {
  const { command, args, env } = plan
  const isPlain = command === process.execPath && env.NODE_OPTIONS === OURS && !env.NODE_DISABLE_COMPILE_CACHE
  const quick = isPlain && args[0] === runtime.bin && quickStart()
  if (!quick) return plan
  const imports = isInLocked(runtime.root) && {
    DSH_KIT_IMPORTS: join(quick.compileCache, `${stampOf(runtime)}-imports.json`),
  }
  return {
    ...plan,
    args: [...quick.flags, ...args],
    env: { ...env, NODE_COMPILE_CACHE: quick.compileCache, ...imports },
  }
}
