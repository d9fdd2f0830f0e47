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
    const app = stockLayers(release, name).at(-1)
    return app && (bundles.includes(app.bundle ?? '') || files.some((file) => isCopyOf(app, file)))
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
  const given = below.map((layer) => files.find((file) => isCopyOf(layer, file)))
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

function isCopyOf({ file, bundle }: Layer, other: YamlFile): boolean {
  return isDeepStrictEqual(file.data, other.data) || readPackage(dirname(other.path))?.manifest.name === bundle
}
