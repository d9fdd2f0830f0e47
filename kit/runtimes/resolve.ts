import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { nodeIsModern } from '../../launcher/node-range.js'
import { defaults } from '../process/defaults.ts'
import { EnvironmentError } from '../../files/errors.ts'
import { chooseDsh, namesRelease } from './choose.ts'
import { installLocked, LOCKED } from './install-locked.ts'
import { runtimeAt } from './locate.ts'
import type { Runtime } from './runtime.ts'

export { LOCKED }

const resolved = new Map<string, Promise<Runtime>>()

/** The runtime that `--dsh` names: a path, a version or a dist-tag. With none, what `chooseDsh` gives. */
export function resolveRuntime(wanted: string | undefined = defaults().runtime): Promise<Runtime> {
  const key = `${process.cwd()}\0${wanted ?? ''}`
  const runtime = resolved.get(key) ?? find(wanted)
  resolved.set(key, runtime)
  return runtime
}

async function find(named: string | undefined): Promise<Runtime> {
  if (!nodeIsModern()) {
    throw new EnvironmentError(
      `DSH needs Node 22.19 or later, and this is ${process.versions.node}. Run this program under a newer Node; the dsh-kit command finds one by itself.`,
    )
  }
  const wanted = named || chooseDsh({ stance: 'stored' }).dsh
  if (existsSync(wanted) || !namesRelease(wanted)) return runtimeAt(resolve(wanted))
  if (LOCKED.includes(wanted)) return runtimeAt(await installLocked(wanted))
  const { installRelease } = await import('./install-release.ts')
  return runtimeAt(await installRelease(wanted))
}
