// What an unpacked tree needs in order to run under Node, and that the wheel itself can give.
import { chmodSync, copyFileSync, cpSync, existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { type InstalledPackage, type Manifest, readPackage } from '../packages.ts'

/** Gives a sentence for each thing that it did. */
export function mend(tree: string, executable: string): string[] {
  return [...placeSidecars(tree, executable), ...hoistMisplaced(tree)]
}

/** Every package below a folder, the shallowest first. */
export function packagesBelow(folder: string): InstalledPackage[] {
  const found = globSync(['*/package.json', '@*/*/package.json'], { cwd: join(folder, 'node_modules'), absolute: true })
    .sort()
    .flatMap((file) => readPackage(dirname(file)) ?? [])
  const nesting = found.filter((each) => existsSync(join(each.folder, 'node_modules')))
  return [...found, ...nesting.flatMap((each) => packagesBelow(each.folder))]
}

/** The package as Node would find it from a folder of the tree, never outside the tree. */
export function findWithin(tree: string, name: string, from: string): InstalledPackage | undefined {
  const found = readPackage(join(from, 'node_modules', name))
  return found ?? (from.length > tree.length ? findWithin(tree, name, dirname(from)) : undefined)
}

export function copyProgram(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  copyFileSync(from, to)
  chmodSync(to, 0o755)
}

function placeSidecars(tree: string, executable: string): string[] {
  const [, stem, extension = ''] = /^(.*?)(\.exe)?$/s.exec(executable) ?? []
  const machine = `${process.platform}-${process.arch}`
  const sidecars = [
    {
      name: 'ripgrep',
      file: `${stem}-rg${extension}`,
      places: [`@vscode/ripgrep-${machine}/bin/rg${extension}`],
    },
    {
      name: 'spawn helper',
      file: `${stem}-spawn-helper`,
      places: [`node-pty/prebuilds/${machine}/spawn-helper`, 'node-pty/build/Release/spawn-helper'],
    },
  ].filter(({ file }) => existsSync(file))
  for (const { file, places } of sidecars)
    for (const place of places) copyProgram(file, join(tree, 'node_modules', place))
  return sidecars.map(({ name }) => `The wheel's ${name} was put where DSH's packages look for it.`)
}

/** A package that is nested where one that needs it cannot see it gets a copy at the top. */
function hoistMisplaced(tree: string): string[] {
  const all = packagesBelow(tree)
  const done: string[] = []
  for (const { folder, manifest } of all) {
    for (const name of requiredBy(manifest)) {
      const nested = !findWithin(tree, name, folder) && all.find((each) => each.manifest.name === name)
      if (!nested) continue
      cpSync(nested.folder, join(tree, 'node_modules', name), { recursive: true })
      done.push(`The wheel's ${name} was copied to where ${manifest.name} can find it.`)
    }
  }
  return done
}

function requiredBy({ dependencies, peerDependencies, peerDependenciesMeta }: Manifest): string[] {
  return Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !peerDependenciesMeta?.[name]?.optional)
}
