import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { patchText } from '../harness/home/patch.ts'
import { readPackage } from '../runtimes/packages.ts'
import { type Release, withNeeds } from '../harness/home/kit-layer.ts'
import { shownPath } from '../../files/files.ts'
import { parseYaml, type YamlFile } from '../../files/yaml-file.ts'
import { bundleLayer, bundlesOf, type Layer } from '../harness/boot/layers.ts'
import { STOCK_PROFILES } from '../harness/survey/stock.ts'
import { usersPackage } from './packages.ts'

export interface StackedLayer extends Layer {
  /** True for a patch that the user named. Faults in any other layer are not reported. */
  examined: boolean
  /** True for a layer that the profile has as DSH ships it. */
  stock: boolean
}

/** The layers of one boot, in the order that DSH applies them. */
export interface Stack {
  profile: string
  layers: StackedLayer[]
}

export function stockLayers(release: Release, profile: string): Layer[] {
  const { bundles, coreRows, adapters, stockWire } = release.line
  if (profile === 'bare') {
    const insert = withNeeds(release, [...coreRows, adapters[stockWire].row])
    return [{ file: parseYaml(patchText([{ insert }]), 'bare'), bundle: bundles[0] }]
  }
  const own = bundles.filter((name, index) => index === 0 || name.includes(profile))
  return own.flatMap((name) => bundleLayer(release.runtime.package(name)))
}

/** The bundles of the profile whose folder holds this file; `undefined` if it stands in no profile. */
export function profileBundles({ path }: YamlFile): string[] | undefined {
  return bundlesOf(dirname(path))
}

export function stackOf(release: Release, files: YamlFile[], wanted: string | undefined): Stack {
  const inProfile = files.find(profileBundles)
  const bundles = (inProfile && profileBundles(inProfile)) ?? []
  const fitting = STOCK_PROFILES.find((name) => {
    const stock = stockLayers(release, name)
    const app = stock.filter(({ bundle }) => bundle === stock.at(-1)?.bundle)
    return bundles.includes(app[0]?.bundle ?? '') || files.some((file) => originalOf(file, app))
  })
  const profile = wanted ?? fitting ?? (inProfile ? 'base' : 'headless')

  const installed = bundles
    .filter((name) => !release.line.bundles.includes(name))
    .flatMap((name) => bundleLayer(usersPackage(name, dirname(inProfile?.path ?? '.'))))
  const below = [
    ...stockLayers(release, profile).map((layer) => ({ ...layer, stock: true })),
    ...installed.map((layer) => ({ ...layer, stock: false })),
  ]
  // A patch that the profile applies already is examined in that place, and not applied again.
  const given = below.map((layer) => files.find((file) => originalOf(file, below) === layer))
  const layers = [
    ...below.map((layer, index) => ({ ...layer, file: given[index] ?? layer.file, examined: Boolean(given[index]) })),
    ...files.filter((file) => !given.includes(file)).map((file) => ({ file, stock: false, examined: true })),
  ]
  return { profile, layers }
}

/** Where to file a fault that no one line explains. */
export function firstExamined({ layers }: Stack): string {
  return shownPath(layers.find(({ examined }) => examined)?.file.path ?? '.')
}

/** The one layer that this file is a copy of. A bundle may have several, and an edited copy stands for the first. */
function originalOf({ data, path }: YamlFile, layers: Layer[]): Layer | undefined {
  const name = readPackage(dirname(path))?.manifest.name
  return (
    layers.find(({ file }) => isDeepStrictEqual(file.data, data)) ??
    layers.find(({ bundle }) => name && bundle === name)
  )
}
