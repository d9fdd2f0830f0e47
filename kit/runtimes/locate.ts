import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { InputError } from '../../files/errors.ts'
import { tempFolder } from '../process/temp.ts'
import { DSH_PACKAGE, type InstalledPackage, readPackage } from './packages.ts'
import { Runtime } from './runtime.ts'

const WRAPPER_DEADLINE_MS = 30_000

/** The DSH at a path: a folder that has it installed, the package, a built checkout, or a `dsh` executable. */
export async function runtimeAt(path: string): Promise<Runtime> {
  const found = !existsSync(path)
    ? undefined
    : statSync(path).isDirectory()
      ? inFolder(path)
      : await behindExecutable(path)
  if (found) return found
  throw new InputError(
    `--dsh ${path}: ${existsSync(path) ? 'there is no DSH here' : 'no such file or folder'}. ` +
      `Give a folder that holds node_modules/${DSH_PACKAGE}, that package, a built checkout, a dsh executable, or a version.`,
  )
}

function inFolder(path: string): Runtime | undefined {
  const places = [join(path, 'node_modules', DSH_PACKAGE), path, join(path, DSH_PACKAGE), join(path, 'apps', 'cli')]
  const dsh = places.map(dshIn).find(Boolean)
  return dsh && runtimeOf(dsh)
}

export function runtimeOf(dsh: InstalledPackage, wrapper?: string): Runtime {
  const { bin } = dsh.manifest
  const entry = join(dsh.folder, (typeof bin === 'string' ? bin : bin?.dsh) ?? 'lib/bin.js')
  if (!existsSync(entry))
    throw new InputError(`${dsh.folder}: this DSH is not built: ${entry} is missing. Build or reinstall it.`)
  return new Runtime(dsh, entry, wrapper)
}

async function behindExecutable(path: string): Promise<Runtime | undefined> {
  const own = enclosingDsh(realpathSync(path))
  if (own) return runtimeOf(own)
  const dsh = (await scriptsStartedBy(path)).map(enclosingDsh).find(Boolean)
  return dsh && runtimeOf(dsh, path)
}

/** A shell wrapper, such as pnpm's, does not say where DSH is. Node does, once the wrapper starts it. */
async function scriptsStartedBy(wrapper: string): Promise<string[]> {
  try {
    accessSync(wrapper, constants.X_OK)
  } catch {
    return []
  }
  const home = tempFolder('locate')
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent('console.log(process.argv[1])')}`
  const env = { ...home.ownerEnv(), PATH: process.env.PATH, HOME: home.path, DSH_TELEMETRY_DISABLED: '1', NODE_OPTIONS }
  const options = { env, extendEnv: false, stdin: 'ignore', reject: false, timeout: WRAPPER_DEADLINE_MS } as const
  const { stdout = '' } = await execa(wrapper, ['--version'], options)
  home.remove()
  return stdout
    .split('\n')
    .filter((line) => existsSync(line))
    .map((line) => realpathSync(line))
}

function enclosingDsh(file: string): InstalledPackage | undefined {
  const folder = dirname(file)
  if (folder === file) return undefined
  return existsSync(join(folder, 'package.json')) ? dshIn(folder) : enclosingDsh(folder)
}

function dshIn(folder: string): InstalledPackage | undefined {
  const found = readPackage(folder)
  return found?.manifest.name === DSH_PACKAGE ? found : undefined
}
