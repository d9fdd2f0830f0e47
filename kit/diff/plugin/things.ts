// The features of both runtimes, as values that flow through a plugin's code and note each use of them.
import {
  allParts,
  type Feature,
  lineage,
  partOf,
  type Section,
  type Surface,
  typesFor,
} from '../../harness/surface/surface.ts'
import { call, Cell, type Foreign, type Own, type Site } from '../flow/values.ts'
import { breaksCall, breaksCallback } from '../surface/aspects.ts'
import type { Comparison, Located } from '../surface/compare.ts'
import type { Ledger } from './ledger.ts'

/** A feature, and where it stands. */
export interface Thing {
  surface: Surface
  section: Section
  feature: Feature
}

/** These touch whoever names the feature. The other changes touch only some calls and values. */
const ON_SIGHT = new Set(['gone', 'new', 'kind', 'profiles'])

export class Things {
  readonly #comparison: Comparison
  readonly #ledger: Ledger
  readonly #context: () => Foreign
  readonly #values = new Map<Feature, Foreign>()
  readonly #given = new Map<Feature, Set<Own>>()

  constructor(comparison: Comparison, ledger: Ledger, context: () => Foreign) {
    this.#comparison = comparison
    this.#ledger = ledger
    this.#context = context
  }

  /** What either runtime has under this name. With a site, that is a use of it. */
  named(section: Section, name: string, site?: Site, isSoft = false): Thing[] {
    const { from, to } = this.#comparison
    if (site) this.#ledger.add(onSight(this.#comparison.within(from.sections[section], name)), site, isSoft)
    return [from, to].flatMap((surface) => {
      const feature = partOf(surface.sections[section], name)
      return feature ? { surface, section, feature } : []
    })
  }

  /** The values of the object or the type of this name. */
  typed(name: string): Foreign[] {
    return [...this.named('objects', name), ...this.named('types', name)].map((thing) => this.valueOf(thing))
  }

  valueOf(thing: Thing, label?: string): Foreign {
    const { feature } = thing
    if (feature.is?.includes('Context')) return this.#context()
    const value = this.#values.get(feature) ?? {
      type: 'foreign',
      label,
      member: (name, site) => this.partsOf(thing, name, site).map((part) => this.valueOf(part)),
      call: (args, site, result) => this.#call(thing, args, site, result),
    }
    this.#values.set(feature, value)
    return value
  }

  partsOf(thing: Thing, name: string, site: Site): Thing[] {
    const parts = this.#lineage(thing).flatMap((holder) => {
      this.#ledger.add(
        onSight(this.#comparison.within(holder, name)).filter(({ change }) => change.what !== 'new' || !change.breaks),
        site,
      )
      const feature = partOf(holder.parts, name)
      return feature ? { ...thing, feature } : []
    })
    if (thing.surface === this.#comparison.to) this.#ledger.reach(site, parts.length > 0)
    return parts
  }

  /** The plugin hands `cell` over where the runtime expects `thing`. `isPartial`: it is spread into the whole. */
  give(cell: Cell | undefined, thing: Thing, isPartial = false): void {
    cell?.each((value) => {
      if (value.type === 'text') {
        const isLost = ({ change, before, after }: Located): boolean =>
          change.what === 'choices' &&
          Boolean(before?.choices?.includes(value.text) && !after?.choices?.includes(value.text))
        this.#ledger.add(this.#changesOf(thing).filter(isLost), value.site)
      }
      const given = this.#given.get(thing.feature) ?? new Set()
      if (value.type !== 'own' || given.has(value)) return
      this.#given.set(thing.feature, given.add(value))
      if (value.callable) this.#giveFunction(value, thing)
      else this.#giveObject(value, thing, isPartial)
    })
  }

  #giveObject(object: Own, thing: Thing, isPartial: boolean): void {
    // An instance has members for its own use too, so only a literal's keys are all meant for the runtime.
    for (const [name, site] of object.written) {
      const isMeant =
        object.isLiteral || this.#lineage(thing).some(({ parts }) => partOf(parts, name)?.kind === 'function')
      if (isMeant) for (const part of this.partsOf(thing, name, site)) this.give(object.properties.get(name), part)
    }
    this.give(object.bases, thing, true)
    if (isPartial || !object.isLiteral || object.written.has('...') || thing.surface !== this.#comparison.from) return
    // An object that lacked a required field before too gets its fields elsewhere.
    const parts = Object.entries(allParts(typesFor(thing.surface, thing.section), thing.feature))
    if (parts.some(([name, { required }]) => required && !object.written.has(name))) return
    for (const located of this.#lineage(thing).flatMap((holder) => this.#comparison.within(holder))) {
      const { change, after } = located
      const isWanted = after?.required && (change.what === 'new' || change.what === 'required')
      if (isWanted && !object.written.has(change.path.at(-1) ?? ''))
        this.#ledger.add([this.#asBreaking(located)], object.site)
    }
  }

  #giveFunction(callback: Own, thing: Thing): void {
    const count = callback.callable?.parameters.length ?? 0
    const isBroken = ({ change, before = {}, after = {} }: Located): boolean =>
      change.what === 'signature' && breaksCallback(before, after, count)
    this.#ledger.add(this.#changesOf(thing).filter(isBroken), callback.site)
    for (const { parameters, returns } of this.#lineage(thing)) {
      if (!parameters) continue
      const result = call(
        new Cell(callback),
        parameters.map((feature) => new Cell(this.valueOf({ ...thing, feature }))),
        callback.site,
      )
      if (returns) this.give(result, { ...thing, feature: returns })
    }
  }

  #call(thing: Thing, args: Cell[], site: Site, result: Cell): void {
    const isBroken = ({ change, before = {}, after = {} }: Located): boolean =>
      change.what === 'signature' &&
      // A call with more arguments than there were is written for the new signature.
      !site.spreads &&
      args.length <= (before.parameters?.length ?? 0) &&
      breaksCall(site.isAwaited ? { ...before, async: true } : before, after, args.length)
    this.#ledger.add(this.#changesOf(thing).filter(isBroken), site)
    for (const { parameters = [], returns } of this.#lineage(thing)) {
      parameters.forEach((feature, at) => this.give(args[at], { ...thing, feature }))
      if (returns) result.add(this.valueOf({ ...thing, feature: returns }))
    }
  }

  readonly #breaking = new Map<Located, Located>()

  /** A newly required field is harmless to those who read it, and breaks those who must write it. */
  #asBreaking(located: Located): Located {
    const breaking = this.#breaking.get(located) ?? { ...located, change: { ...located.change, breaks: true } }
    this.#breaking.set(located, breaking)
    return breaking
  }

  #lineage({ surface, section, feature }: Thing): Feature[] {
    return lineage(typesFor(surface, section), feature)
  }

  #changesOf(thing: Thing): Located[] {
    return this.#lineage(thing).flatMap((feature) => this.#comparison.of(feature))
  }
}

function onSight(changes: Located[]): Located[] {
  return changes.filter(({ change }) => ON_SIGHT.has(change.what))
}
