import { ADD_ONS } from './add-ons.ts'
import { SCOPE } from './packages.ts'
import type { Runtime } from './runtime.ts'

export interface RuntimeFacts {
  version: string
  node: string
  addOns: Record<string, string>
  notes: string[]
}

/** The versions that are really installed, and what a reader should know of them. */
export function summarize(runtime: Runtime, notes: string[] = []): RuntimeFacts {
  const addOns = ADD_ONS.filter((name) => !runtime.shipped.has(name)).flatMap(
    (name) => runtime.package(name)?.manifest ?? [],
  )
  return {
    version: runtime.version,
    node: process.versions.node,
    addOns: Object.fromEntries(addOns.map(({ name, version }) => [name, version])),
    notes: [...warningsAbout(runtime), ...runtime.additions, ...notes],
  }
}

export function warningsAbout({ shipped, version, lacks }: Runtime): string[] {
  const versions = [...shipped.values()]
    .filter(({ manifest }) => manifest.name.startsWith(`${SCOPE}dsh`))
    .map(({ manifest }) => manifest.version)
  const others = Object.entries(Object.groupBy(versions, String)).filter(([other]) => other !== version)
  const mixed = others.map(([other, found]) => `${found?.length} at ${other}`).join(', ')
  return mixed ? [`Mixed versions: the launcher is ${version}, and of its packages ${mixed}.`, ...lacks] : lacks
}
