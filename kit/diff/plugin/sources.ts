// The files of a plugin that can run, and how they import one another.
import { statSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { globSync } from 'tinyglobby'
import { entriesOf } from '../../harness/surface/modules.ts'
import { type InstalledPackage, readPackage } from '../../runtimes/packages.ts'
import { own, type Own } from '../flow/values.ts'

const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/
/** Tests, tools and samples do not run in DSH, unless the plugin's code imports them. */
const NOT_RUN = [
  '**/node_modules/**',
  '**/{test,tests,__tests__,e2e,fixtures,coverage}/**',
  '{scripts,docs,site,examples,bench}/**',
  '**/*.{test,spec,config,stories}.*',
  'build.*',
]

export class Sources {
  readonly root: string
  readonly package: InstalledPackage | undefined
  /** Each file's exports. It grows while it is read, as imports are found. */
  readonly modules = new Map<string, Own>()
  readonly #entries: Set<string>
  readonly #pageEntries: Set<string>

  /** `path` is a package's folder, or a lone file. */
  constructor(path: string) {
    const isFolder = statSync(path).isDirectory()
    this.root = isFolder ? path : dirname(path)
    this.package = isFolder ? readPackage(path) : undefined
    const entries = this.package ? entriesOf(this.package) : []
    const files = isFolder
      ? globSync('**/*', { cwd: path, ignore: NOT_RUN, absolute: true, followSymbolicLinks: false }).toSorted()
      : [path]
    this.#entries = new Set(isFolder ? entries.map(({ file }) => file) : files)
    this.#pageEntries = new Set(entries.flatMap(({ file, isPage }) => (isPage ? file : [])))
    for (const file of [...this.#entries, ...files]) if (CODE.test(file)) this.#add(file)
  }

  get hasPage(): boolean {
    return Boolean((this.package?.manifest.dsh as { client?: unknown } | undefined)?.client)
  }

  /** Whether DSH may load this file's default export. */
  isEntry(file: string): boolean {
    return this.#entries.has(file) || /^(?:src\/)?(?:client\/)?(?:index|client)\.\w+$/.test(relative(this.root, file))
  }

  isPage(file: string): boolean {
    return (
      this.#pageEntries.has(file) || (this.hasPage && /(?:^|\/)client[./]|\.[jt]sx$/.test(relative(this.root, file)))
    )
  }

  /** Whether the plugin installs its own copy of this package. */
  brings(specifier: string): boolean {
    return Object.keys(this.package?.manifest.dependencies ?? {}).some((name) => `${specifier}/`.startsWith(`${name}/`))
  }

  /** The exports of the file that a relative import names. TypeScript names it by what it is built to. */
  imported(specifier: string, importer: string): Own | undefined {
    if (!specifier.startsWith('.')) return undefined
    const path = join(dirname(importer), specifier)
    const stems = [path.replace(/\.[cm]?jsx?$/, ''), join(path, 'index')]
    const candidates = [
      path,
      ...stems.flatMap((stem) =>
        ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'].map((extension) => `${stem}.${extension}`),
      ),
    ]
    const file = candidates.find(
      (candidate) => CODE.test(candidate) && (this.modules.has(candidate) || isFile(candidate)),
    )
    return file === undefined ? undefined : this.#add(file)
  }

  #add(file: string): Own {
    const exports = this.modules.get(file) ?? own({ file, at: 0 })
    this.modules.set(file, exports)
    return exports
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}
