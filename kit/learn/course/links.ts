// A course installs nothing: its node_modules holds links into the kit and the runtime.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs'
import { isAbsolute, join, relative } from 'node:path'
import { KIT_BIN, KIT_ROOT, KIT_VERSION, kitModule } from '../../../files/kit-files.ts'
import { link as linkFolder, linkProgram } from '../../process/links.ts'
import { ADD_ONS } from '../../runtimes/add-ons.ts'
import { DSH_PACKAGE, findPackage, SCOPE } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { writeText } from '../../../files/files.ts'

const FROM_KIT = ['@types/node', 'msw', 'zx', 'yaml', 'zod']
const FROM_RUNTIME = ['@agentclientprotocol/sdk']

/** The package that stands for the running kit, inside node_modules. */
const FRONT = '.dsh-kit'

/** Makes the imports of a learner's files resolve below `root`. A package that they installed is left alone. */
export function linkModules(root: string, runtime: Runtime): void {
  const modules = join(root, 'node_modules')
  const isProjects = ['.package-lock.json', '.modules.yaml'].some((mark) => existsSync(join(modules, mark)))
  writeText(join(modules, FRONT, 'package.json'), `${JSON.stringify(frontManifest(), null, 2)}\n`)
  link(join(modules, FRONT, 'kit'), KIT_ROOT)
  link(join(modules, 'dsh-kit'), join(modules, FRONT))
  link(join(modules, '.bin', 'dsh-kit'), KIT_BIN, linkProgram)
  // For running TypeScript by hand where the machine's own Node is too old. Not in a project: its scripts would use it.
  if (!isProjects) link(join(modules, '.bin', 'node'), process.execPath, linkProgram)
  for (const name of FROM_KIT) link(join(modules, name), findPackage(name, KIT_ROOT)?.folder)
  for (const name of [...FROM_RUNTIME, ...officialPackages(runtime)]) {
    link(join(modules, name), (runtime.package(name) ?? findPackage(name, KIT_ROOT))?.folder)
  }
}

/** Whether `linkModules` made the node_modules of this folder. */
export function hasLinks(root: string): boolean {
  return existsSync(join(root, 'node_modules', FRONT))
}

/** Takes away the links to one runtime's packages, some of which another runtime does not have. */
export function unlinkModules(root: string): void {
  const scope = join(root, 'node_modules', SCOPE)
  if (!hasLinks(root) || !existsSync(scope)) return
  for (const name of readdirSync(scope)) if (isOurs(join(scope, name))) rmSync(join(scope, name))
}

/** True once the kit, the cache or the course itself has moved. */
export function linksAreBroken(root: string): boolean {
  return ['dsh-kit', `${FRONT}/kit`, `${SCOPE}cordis`].some((name) => !existsSync(join(root, 'node_modules', name)))
}

/** Not DSH itself: the kit would take it for the project's own, and keep using it after an upgrade. */
function officialPackages(runtime: Runtime): string[] {
  return [...new Set([...runtime.shipped.keys(), ...ADD_ONS])].filter((name) => name !== DSH_PACKAGE)
}

/** The kit's exports, leading to the code that runs now: in a checkout that is the source, not dist/. */
function frontManifest(): object {
  const published: Record<string, string> = JSON.parse(readFileSync(join(KIT_ROOT, 'package.json'), 'utf8')).exports
  const entries = Object.entries(published).map(([name, target]) => {
    const module = /^\.\/dist\/(.+)\.js$/.exec(target)?.[1]
    if (!module) return [name, `./kit/${target.slice(2)}`]
    return [
      name,
      {
        types: `./kit/dist/${module}.d.ts`,
        default: `./kit/${relative(KIT_ROOT, kitModule(module)).replaceAll('\\', '/')}`,
      },
    ]
  })
  return { name: 'dsh-kit', version: KIT_VERSION, type: 'module', exports: Object.fromEntries(entries) }
}

/** Package managers make folders and relative links, so an absolute link is ours. */
function isOurs(path: string): boolean {
  return lstatSync(path).isSymbolicLink() && isAbsolute(readlinkSync(path))
}

function link(path: string, target: string | undefined, make = linkFolder): void {
  const isThere = lstatSync(path, { throwIfNoEntry: false }) !== undefined
  if (target && (!isThere || isOurs(path))) make(target, path)
}
