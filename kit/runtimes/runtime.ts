import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { EnvironmentError } from '../../files/errors.ts'
import { findPackage, type InstalledPackage, shippedPackages } from './packages.ts'
import { readProvenance } from './provenance.ts'

/** One installed DSH. Nothing in it is ever modified. */
export class Runtime {
  readonly version: string
  /** The folder of the `@deepseek-ai/dsh` package. */
  readonly folder: string
  /** The folder that holds all of its code. */
  readonly root: string
  /** The folder from which the packages beside it resolve. */
  readonly beside: string
  readonly bin: string
  /** A program of the user's that starts `bin`; without one, Node does. */
  readonly wrapper: string | undefined
  readonly shipped: Map<string, InstalledPackage>
  /** The packages that the kit took from another DSH release, each with that release's version. */
  readonly borrowed: Map<string, string>
  /** What the kit added to this tree or mended in it, in sentences. */
  readonly additions: string[]
  /** What the kit should have added and could not get, in sentences. */
  readonly lacks: string[]

  constructor(dsh: InstalledPackage, entry: string, wrapper?: string) {
    this.version = dsh.manifest.version
    this.folder = dsh.folder
    const modules = `${sep}node_modules${sep}`
    const at = dsh.folder.indexOf(modules)
    // A built checkout keeps the package in apps/cli.
    this.root = at === -1 ? join(dsh.folder, '..', '..') : dsh.folder.slice(0, at + modules.length)
    // There, pnpm links all of the workspace's packages in one folder.
    this.beside = at === -1 ? join(this.root, 'node_modules', '.pnpm') : dsh.folder
    this.bin = realpathSync(entry)
    this.wrapper = wrapper
    const { added, borrowed, additions, lacks } = readProvenance(join(dsh.folder, '..', '..', '..'))
    this.shipped = shippedPackages(dsh, added)
    this.borrowed = new Map(Object.entries(borrowed))
    this.additions = additions
    this.lacks = lacks
  }

  /** The `--dsh` value that names this runtime again. */
  get location(): string {
    return this.wrapper ?? this.folder
  }

  /** A package that DSH ships, or that is installed beside it. */
  package(name: string): InstalledPackage | undefined {
    return this.shipped.get(name) ?? findPackage(name, this.beside)
  }

  /** The entry file of a package, as `importer` or else DSH itself would find it. */
  resolve(name: string, importer?: string): string {
    const from = this.package(importer ?? name)?.folder
    if (from === undefined) {
      throw new EnvironmentError(`DSH ${this.version} has no ${importer ?? name}. Install that package beside it.`)
    }
    return createRequire(join(from, 'package.json')).resolve(name)
  }

  /** Imports from the runtime, so that a client matches its server. */
  async import<Module>(name: string, importer?: string): Promise<Module> {
    return import(pathToFileURL(this.resolve(name, importer)).href)
  }
}
