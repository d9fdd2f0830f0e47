// What a runtime offers to plugins and programs, as one plain tree that is the same for every line of DSH.

export const SECTIONS = [
  'profiles',
  'gate',
  'services',
  'objects',
  'types',
  'events',
  'sessionEvents',
  'variables',
  'tools',
  'rows',
  'configs',
  'packages',
  'flags',
  'methods',
  'pageServices',
  'pageEvents',
  'pageModules',
  'slots',
] as const

/** The values for a plugin that the version gate leaves out, and for a profile that takes no turn. */
export const REFUSED = 'refused'
export const FAILS = 'fails'

export type Section = (typeof SECTIONS)[number]
export type Parts = Record<string, Feature>

/** One thing with a name. A field that is absent was not observed, and is never compared. */
export interface Feature {
  /** How a reader would write it: a signature, a type, a package. */
  text?: string
  /** What sort of value it is: `function`, `string`, `list`… Unlike `text`, this survives the renaming of a type. */
  kind?: string
  /** A default, or another value that matters as a whole. */
  value?: string
  /** The only values that it takes. */
  choices?: string[]
  required?: boolean
  description?: string
  /** The stock profiles that have it. */
  profiles?: string[]
  parts?: Parts
  /** It may have more parts than were seen. */
  open?: boolean
  /** It is there, but not in the API that the runtime declares. */
  internal?: boolean
  /** It is declared as optional, and was not there. */
  absent?: boolean
  /** The names, in `objects` or `types`, of what it is or is a list of. */
  is?: string[]
  parameters?: Parameter[]
  returns?: Feature
  async?: boolean
}

export interface Parameter extends Feature {
  name: string
}

export interface Surface {
  version: string
  sections: Partial<Record<Section, Parts>>
  /** The stock profiles that were seen to boot. */
  profiles: string[]
  /** False if a run failed, as it may not the next time. */
  isWhole: boolean
  /** What could not be observed, each as a sentence. */
  gaps: string[]
}

/** Parts are looked up by names from anyone's code, such as `constructor`. */
export function partOf(parts: Parts | undefined, name: string): Feature | undefined {
  return parts && Object.hasOwn(parts, name) ? parts[name] : undefined
}

export function mapParts<From>(from: Record<string, From>, map: (value: From, name: string) => Feature): Parts {
  return Object.fromEntries(Object.entries(from).map(([name, value]) => [name, map(value, name)]))
}

/** The sections in which the features of `section` find their named types. The page's types are not kept. */
export function typesFor(surface: Surface, section: Section): Surface['sections'] {
  return section.startsWith('page') || section === 'slots' ? {} : surface.sections
}

/** A feature, and each named type that it is. An object that was seen alive stands for its declared type. */
export function lineage({ objects, types }: Surface['sections'], feature: Feature): Feature[] {
  const found = new Set([feature])
  for (const { is = [] } of found) {
    for (const name of is) {
      const type = partOf(objects, name) ?? partOf(types, name)
      if (type) found.add(type)
    }
  }
  return [...found]
}

/** All parts of a feature, with those that it inherits. */
export function allParts(sections: Surface['sections'], feature: Feature): Parts {
  return Object.assign(
    {},
    ...lineage(sections, feature)
      .map(({ parts }) => parts)
      .reverse(),
  )
}
