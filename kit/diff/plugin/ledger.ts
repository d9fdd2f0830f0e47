// Keeps what a plugin's source is seen to use of the things that differ, and judges each use.
import type { Site } from '../flow/values.ts'
import type { Change, Located } from '../surface/compare.ts'

/** One change that touches a plugin, wherever the plugin meets it. */
export interface Use {
  change: Change
  /** Each as `file:line`. */
  places: string[]
  /**
   * `guarded`: the plugin asks first, so it goes without in silence. `handled`: it has code for the other runtime too.
   * `idle`: the code waits for a service that no stock profile had before either. The last two do not count.
   */
  standing: 'bare' | 'guarded' | 'handled' | 'idle'
}

export interface Unresolved {
  place: string
  what: string
}

interface Entry {
  located: Located
  site: Site
  /** Its absence raises no error here, as with a listener or an optional service. */
  isSoft: boolean
}

export class Ledger {
  /** The names that the plugin itself provides, sends or registers, each as `section name`. */
  readonly own = new Set<string>()
  readonly #entries: Entry[] = []
  readonly #doubts: { site: Site; what: () => string | false | undefined }[] = []
  readonly #reached = new Map<Site, boolean>()

  add(changes: Located[], site: Site, isSoft = false): void {
    for (const located of changes) this.#entries.push({ located, site, isSoft })
  }

  /** A value of the newer runtime gets here. `isFound`: one of the types that it may be has what is named here. */
  reach(site: Site, isFound: boolean): void {
    this.#reached.set(site, isFound || Boolean(this.#reached.get(site)))
  }

  /** `what` is asked once all is read. */
  doubt(site: Site, what: () => string | false | undefined): void {
    this.#doubts.push({ site, what })
  }

  has(change: Change, { file, at }: Site): boolean {
    return this.#entries.some(({ located, site }) => located.change === change && site.file === file && site.at === at)
  }

  uses(placeOf: (site: Site) => string): Use[] {
    const news = this.#entries.filter(({ located }) => located.change.what === 'new' && !located.change.breaks)
    const standingOf = ({ located: { change, before }, site, isSoft }: Entry): Use['standing'] => {
      if (change.section === 'services' && before?.profiles?.length === 0) return 'idle'
      // The options of an old call, in the branch for the old runtime.
      const isOldOption = change.section === 'types' && !this.#reached.has(site)
      if (isOldOption && news.some((other) => covers(other.site, site))) return 'handled'
      const fellows = news.filter(({ located }) => areSiblings(located.change, change))
      const same = this.#entries.filter(({ located }) => located.change === change)
      const isGuarded = site.guards !== undefined || [...same, ...fellows].some((other) => covers(other.site, site))
      return (isGuarded || isSoft) && fellows.length > 0 ? 'handled' : isGuarded ? 'guarded' : 'bare'
    }
    const broken = this.#entries.filter(({ located: { change }, site }) => {
      const isOwn = change.path.length === 1 && this.own.has(`${change.section} ${change.path[0]}`)
      return (
        change.breaks && !isOwn && !(change.section === 'types' && change.what === 'gone' && this.#reached.get(site))
      )
    })
    const judged = broken.map((entry) => ({
      change: entry.located.change,
      standing: standingOf(entry),
      place: placeOf(entry.site),
    }))
    const uses = [...Map.groupBy(judged, ({ change }) => change)].flatMap(([change, all]) =>
      [...Map.groupBy(all, ({ standing }) => standing)].map(([standing, some]) => ({
        change,
        standing,
        places: [...new Set(some.map(({ place }) => place))].toSorted(byPlace),
      })),
    )
    return uses.toSorted((a, b) => byPlace(a.places[0] ?? '', b.places[0] ?? ''))
  }

  unresolved(placeOf: (site: Site) => string): Unresolved[] {
    const all = this.#doubts.flatMap(({ site, what }) => {
      const text = what()
      return text ? { place: placeOf(site), what: text } : []
    })
    return [...new Map(all.map((each) => [`${each.place} ${each.what}`, each])).values()]
  }
}

export function counts({ standing }: Use): boolean {
  return standing === 'bare' || standing === 'guarded'
}

function covers({ file, guards = [] }: Site, site: Site): boolean {
  return file === site.file && guards.some(([start, end]) => start <= site.at && site.at < end)
}

function areSiblings(a: Change, b: Change): boolean {
  return a.section === b.section && a.path.slice(0, -1).join() === b.path.slice(0, -1).join()
}

/** Source before built output, which repeats it. */
function byPlace(a: string, b: string): number {
  const isBuilt = (place: string): number => Number(/(?:^|\/)(?:lib|dist|build|out)\//.test(place))
  return isBuilt(a) - isBuilt(b) || a.localeCompare(b, 'en', { numeric: true })
}
