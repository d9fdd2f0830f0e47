import { byCodeUnit } from '../../../files/text.ts'
import {
  allParts,
  type Feature,
  lineage,
  partOf,
  type Parts,
  type Section,
  SECTIONS,
  type Surface,
  typesFor,
} from '../../harness/surface/surface.ts'
import { type Difference, differences } from './aspects.ts'
import { type Candidate, replacementsFor } from './replacement.ts'

export interface Change {
  section: Section
  /** The names from the section down, such as a service and its member. `(name)` is a parameter, or the result. */
  path: string[]
  what: 'gone' | 'new' | Difference['aspect']
  /** What worked before may now fail, or be ignored. */
  breaks: boolean
  was?: string
  now?: string
  /** For what is gone: the names that evidently take its place. */
  replacements?: string[]
  /** It is outside the declared API, or only a wording. */
  minor?: boolean
}

/** A change, with the features that it is between. */
export interface Located {
  change: Change
  before?: Feature
  after?: Feature
}

/** In these sections it is a caller who supplies the parts, so one that is newly required breaks callers. */
const INPUTS: Section[] = ['tools', 'configs', 'methods']
/** A type or a schema that comes or goes as a whole says nothing: what had it, or its package, is reported. */
const PARTS_ONLY: Section[] = ['types', 'configs', 'objects']

export class Comparison {
  readonly changes: Change[] = []
  readonly from: Surface
  readonly to: Surface
  readonly #profiles: string[]
  readonly #byHolder = new Map<object, Located[]>()
  readonly #byFeature = new Map<Feature | undefined, Located[]>()
  readonly #arrivals: (Candidate & { section: Section })[] = []
  readonly #departures: { change: Change; feature: Feature; neighbours: string[] }[] = []

  constructor(from: Surface, to: Surface) {
    this.from = from
    this.to = to
    this.#profiles = from.profiles.filter((profile) => to.profiles.includes(profile))
    for (const section of SECTIONS) {
      const [before, after] = [from.sections[section], to.sections[section]]
      if (before && after) this.#compareParts(section, [], { parts: before }, { parts: after }, [before, after])
    }
    const arrivals = Map.groupBy(this.#arrivals, ({ section }) => section)
    const fellows = Map.groupBy(this.#departures, ({ change }) => holderOf(change))
    for (const { change, feature, neighbours } of this.#departures) {
      const isAlone = fellows.get(holderOf(change))?.length === 1
      const names = replacementsFor(
        { path: change.path, feature },
        { arrivals: arrivals.get(change.section) ?? [], neighbours, isAlone },
      )
      if (names.length > 0) change.replacements = names
    }
  }

  /** How the parts of a feature or a section of either runtime differ; with `name`, that part alone. */
  within(holder: Feature | Parts | undefined, name?: string): Located[] {
    const all = (holder && this.#byHolder.get(holder)) ?? []
    return name === undefined ? all : all.filter(({ change }) => change.path.at(-1) === name)
  }

  /** How a feature of either runtime differs. */
  of(feature: Feature): Located[] {
    return this.#byFeature.get(feature) ?? []
  }

  #compareParts(
    section: Section,
    path: string[],
    before: Feature,
    after: Feature,
    holders: object[] = [before, after],
  ): void {
    const [had, has] = [allParts(typesFor(this.from, section), before), allParts(typesFor(this.to, section), after)]
    // What two features inherit from one type is compared there. If they name different types, it is compared here.
    const isRetyped = path.length > 1 && String(before.is) !== String(after.is)
    const [own, others] = isRetyped ? [had, has] : [before.parts, after.parts]
    if (!own || !others || (isRetyped && [own, others].some((parts) => Object.keys(parts).length === 0))) return
    const isInput = INPUTS.includes(section)
    const setting = {
      profiles: this.#profiles,
      isInput,
      isCallback: section === 'types' || section.endsWith('vents') || path.length > 1,
    }
    const [wasOpen, isOpen] = [this.#isOpen(this.from, section, before), this.#isOpen(this.to, section, after)]
    for (const name of Object.keys({ ...own, ...others }).toSorted(byCodeUnit)) {
      const [was, now] = [partOf(had, name), partOf(has, name)]
      const note = (found: Omit<Change, 'section' | 'path'>): Change => {
        const minor = (was ?? now)?.internal || found.what === 'description' || undefined
        const change = { section, path: [...path, name], ...found, minor }
        this.#add({ change, before: was, after: now }, holders)
        return change
      }
      if (was && now && (was.absent || !now.absent)) {
        for (const { aspect, ...rest } of differences(was, now, setting)) note({ what: aspect, ...rest })
        if (!isRetyped) this.#compareBelow(section, [...path, name], was, now)
      } else if (path.length === 0 && PARTS_ONLY.includes(section)) continue
      else if (was && (wasOpen || !isOpen) && this.#isOnBoth(was)) {
        // A value that a bundle no longer sets may be the schema's default now.
        const change = note({ what: 'gone', breaks: section !== 'rows' || path.length === 0, was: shown(was) })
        this.#departures.push({ change, feature: was, neighbours: Object.keys(has) })
      } else if (!was && now && (isOpen || !wasOpen) && this.#isOnBoth(now)) {
        note({ what: 'new', breaks: isInput && path.length > 0 && Boolean(now.required), now: shown(now) })
        this.#arrivals.push({ section, path: [...path, name], feature: now })
        for (const [part, feature] of Object.entries(now.parts ?? {}))
          this.#arrivals.push({ section, path: [...path, name, part], feature })
      }
    }
  }

  #compareBelow(section: Section, path: string[], before: Feature, after: Feature): void {
    this.#compareParts(section, path, before, after)
    for (const [at, parameter] of (before.parameters ?? []).entries()) {
      const other = after.parameters?.find(({ name }) => name === parameter.name) ?? after.parameters?.[at]
      if (other) this.#compareParts(section, [...path, `(${other.name})`], parameter, other)
    }
    if (before.returns && after.returns)
      this.#compareParts(section, [...path, '(result)'], before.returns, after.returns)
  }

  #add(located: Located, holders: object[]): void {
    this.changes.push(located.change)
    for (const holder of holders) this.#byHolder.set(holder, [...this.within(holder as Feature), located])
    for (const feature of [located.before, located.after])
      if (feature) this.#byFeature.set(feature, [...this.of(feature), located])
  }

  /** Whether a feature may have parts that were not seen, as it does if it extends a type that is not declared. */
  #isOpen(surface: Surface, section: Section, feature: Feature): boolean {
    const { objects, types } = typesFor(surface, section)
    const isUnknown = (name: string): boolean => !partOf(objects, name) && !partOf(types, name)
    return lineage({ objects, types }, feature).some(({ open, is = [] }) => open || is.some(isUnknown))
  }

  /** Whether a profile that has the feature was observed on both runtimes. */
  #isOnBoth({ profiles = [] }: Feature): boolean {
    return profiles.length === 0 || profiles.some((profile) => this.#profiles.includes(profile))
  }
}

function holderOf({ section, path }: Change): string {
  return JSON.stringify([section, path.slice(0, -1)])
}

function shown({ text, value, kind }: Feature): string | undefined {
  const type = text ?? kind
  return type && value && type !== value ? `${type} = ${value}` : type || value || undefined
}
