import type { Places } from './places.ts'
import type { Incident, Sight } from './probe.ts'

export interface PageProblem {
  /**
   * `load`: its script or factory threw. `thrown`: `apply`, an `inject` callback, a child plugin or a disposer threw,
   * and Cordis caught it. `slot`: a component crashed. `logged`: a message to the console or a logger.
   */
  kind: Incident['kind']
  level: 'error' | 'warning'
  message: string
  /** The plugin to whose code it leads; absent if it leads to none. */
  package?: string
  /** `file:line` in that plugin. */
  place?: string
  slot?: string
}

/** The browser half of a package that DSH does not ship. */
export interface Half {
  package: string
  file: string | undefined
  /** `unregistered`: its script never registered the package's name. */
  state: 'active' | 'pending' | 'failed' | 'unregistered'
  /** The services that a pending half lacks. */
  waitsFor?: string[]
  /** The other id that an unregistered half gave, and where. */
  registeredAs?: { id: string; place: string }
  /** `declared`: some part of the page has offered the slot. `drawn`: its component was seen there, with `text` first. */
  slots: { name: string; declared: boolean; drawn: boolean; text?: string; place?: string }[]
}

/** How the page stands. Its problems are all since it was opened. */
export interface PageState {
  /** What the page shows in place of the app, if that did not boot. */
  failure?: string
  halves: Half[]
  problems: PageProblem[]
  /** The outside addresses that the page asked for. None was reached. */
  blocked: string[]
}

const FIBER_STATES: Half['state'][] = ['pending', 'pending', 'active']

export async function problemsOf(incidents: Incident[], plugins: string[], places: Places): Promise<PageProblem[]> {
  const problems = new Map<string, PageProblem>()
  for (const { kind, level, message, stack, owner, slot } of incidents) {
    const origin = (await places.originOf(stack)) ?? (owner && plugins.includes(owner) && { package: owner })
    // DSH's own warnings, such as of a connection that it has made again, are no problem of anybody's.
    if (!origin && level === 'warning') continue
    const problem = { kind, level, message, ...origin, ...(slot && { slot }) }
    // React draws a component that crashes more than once, and the browser reports a script each time that it is tried.
    const key = JSON.stringify([message, origin && origin.package, origin && 'place' in origin && origin.place])
    if (!problems.has(key) || kind === 'slot') problems.set(key, problem)
  }
  return [...problems.values()]
}

export async function halfOf(name: string, file: string | undefined, sight: Sight, places: Places): Promise<Half> {
  const seats = Map.groupBy(
    sight.seats.filter(({ owner }) => owner === name),
    ({ slot }) => slot,
  )
  const slots: Half['slots'] = []
  for (const [slot, same] of seats) {
    slots.push({
      name: slot,
      declared: same.some(({ declared }) => declared),
      drawn: same.some(({ drawn }) => drawn),
      text: same.find(({ text }) => text)?.text,
      place: (await places.originOf(same[0]?.stack ?? ''))?.place,
    })
  }
  const half = { package: name, file, slots }
  if (!sight.registered.some(({ id }) => id === name))
    return { ...half, state: 'unregistered', ...(await otherId(name, sight, places)) }
  const fiber = sight.fibers.find(({ owner }) => owner === name)
  // DSH 0.1 drops an entry that fails.
  const state = (fiber && FIBER_STATES[fiber.state]) ?? 'failed'
  return { ...half, state, ...(state === 'pending' && { waitsFor: fiber?.waitsFor }) }
}

async function otherId(name: string, { registered }: Sight, places: Places): Promise<Pick<Half, 'registeredAs'>> {
  for (const { id, stack } of registered) {
    const origin = await places.originOf(stack)
    if (origin?.package === name) return { registeredAs: { id, place: origin.place } }
  }
  return {}
}
