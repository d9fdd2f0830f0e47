import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { InputError } from '../../files/errors.ts'
import { lockedFolder } from './install-locked.ts'
import { WHEEL_LOCK } from './locks.ts'
import { DSH_PACKAGE, type InstalledPackage, readPackage } from './packages.ts'
import { Runtime } from './runtime.ts'
import { startedBy } from './started-by.ts'

/** The DSH at a path, which is only ever read. What is packed, as a wheel is, gets unpacked into the cache. */
export async function runtimeAt(path: string): Promise<Runtime> {
  const found = existsSync(path) && (await lookAt(path))
  if (found) return found
  throw new InputError(
    `--dsh ${path}: ${existsSync(path) ? 'there is no DSH here' : 'no such file or folder'}. ` +
      `Give a folder that holds node_modules/${DSH_PACKAGE}, that package, a built checkout, a dsh executable, a wheel, or a version.`,
  )
}

async function lookAt(path: string): Promise<Runtime | undefined> {
  if (statSync(path).isDirectory()) return inFolder(path) ?? inPythonEnvironment(path)
  return path.toLowerCase().endsWith('.whl') ? inWheel(path) : behindExecutable(path)
}

function inFolder(path: string): Runtime | undefined {
  const places = [join(path, 'node_modules', DSH_PACKAGE), path, join(path, DSH_PACKAGE), join(path, 'apps', 'cli')]
  const dsh = places.map(dshIn).find(Boolean)
  return dsh && runtimeOf(dsh)
}

function runtimeOf(dsh: InstalledPackage, wrapper?: string): Runtime {
  const { bin } = dsh.manifest
  const entry = join(dsh.folder, (typeof bin === 'string' ? bin : bin?.dsh) ?? 'lib/bin.js')
  if (!existsSync(entry))
    throw new InputError(`${dsh.folder}: this DSH is not built: ${entry} is missing. Build or reinstall it.`)
  return new Runtime(dsh, entry, wrapper)
}

async function behindExecutable(path: string): Promise<Runtime | undefined> {
  const own = enclosingDsh(realpathSync(path))
  if (own) return runtimeOf(own)
  const { scripts, packed } = await startedBy(path)
  if (packed) return inFolder(await (await import('./wheel/install.ts')).installExecutable(packed))
  const dsh = scripts.map(enclosingDsh).find(Boolean)
  return dsh && runtimeOf(dsh, path)
}

async function inWheel(file: string): Promise<Runtime | undefined> {
  const [{ sha256Of }, { installWheelFile }] = await Promise.all([
    import('./pypi/download.ts'),
    import('./wheel/install.ts'),
  ])
  const sha256 = await sha256Of(file)
  const { version, wheels } = WHEEL_LOCK.runtime
  const isInstalled = Object.values(wheels).includes(sha256) && existsSync(lockedFolder(version))
  return inFolder(isInstalled ? lockedFolder(version) : await installWheelFile(file, sha256))
}

function inPythonEnvironment(folder: string): Promise<Runtime | undefined> | undefined {
  const isEnvironment = ['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(join(folder, name)))
  const command = [join(folder, 'bin', 'dsh'), join(folder, 'Scripts', 'dsh.exe')].find((file) => existsSync(file))
  return isEnvironment && command ? behindExecutable(command) : undefined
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
