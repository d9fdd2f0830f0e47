// What `dsh-kit diff` finds, as one plain value. Its JSON is this value.
import type { Surface } from '../harness/surface/surface.ts'
import type { Result } from '../report/results.ts'
import { compareResults, type Shift } from './behaviour.ts'
import { type PluginDiff, touches } from './plugin/plugin.ts'
import type { Change, Comparison } from './surface/compare.ts'
import { SECTION_NAMES } from './surface/names.ts'

export interface Diff {
  format: 1
  command: 'diff'
  from: string
  to: string
  changed: boolean
  /** Absent with plugins, like `behaviour`. The breaking changes come first. */
  surface?: Change[]
  behaviour?: { contracts: number; shifts: Shift[] }
  plugins?: PluginDiff[]
  /** What could not be observed, each as a sentence. */
  unobserved: string[]
  /** False if a run that the answer needs could not be made. */
  complete: boolean
}

const NEVER_OBSERVED = [
  "The page's services, events, modules and slots are read from its code, with no browser.",
  'Only the headless and web profiles are booted. Members of services that neither mounts are read from code.',
  'Options are known by the types that DSH declares. One that is still declared and now ignored shows only through a contract.',
]

export interface Behaviour {
  before: Result[]
  after: Result[]
  /** Leave out what could differ between machines. */
  stableOnly?: boolean
}

/** `behaviour` is the contracts' results, or a sentence that says why there are none. */
export function runtimeDiff(comparison: Comparison, behaviour: Behaviour | string, notes: string[] = []): Diff {
  const surface = comparison.changes.toSorted((a, b) => Number(b.breaks) - Number(a.breaks))
  const ran = typeof behaviour === 'string' ? undefined : behaviour
  const shifts = ran ? compareResults(ran.before, ran.after, ran) : []
  const head = headOf(comparison)
  return {
    ...head,
    changed: surface.length + shifts.length > 0,
    surface,
    behaviour: ran && { contracts: ran.after.length, shifts },
    unobserved: [
      ...(ran ? heldOnNeither(ran) : [behaviour as string]),
      ...notes,
      ...head.unobserved,
      ...NEVER_OBSERVED,
    ],
  }
}

export function pluginsDiff(comparison: Comparison, plugins: PluginDiff[]): Diff {
  const head = headOf(comparison)
  return {
    ...head,
    changed: plugins.some(touches),
    plugins,
    complete: head.complete && plugins.every(({ error }) => !error),
  }
}

/** A difference that was seen stands, whatever else could not be seen. */
export function exitCodeOf({ changed, complete }: Diff): number {
  return changed ? 1 : complete ? 0 : 3
}

function headOf({ from, to }: Comparison): Omit<Diff, 'changed'> {
  const [before, after] =
    from.version === to.version ? [`${from.version} (FROM)`, `${to.version} (TO)`] : [from.version, to.version]
  const unobserved = [
    ...gapsOf(from).map((gap) => `On ${before}: ${gap}`),
    ...gapsOf(to).map((gap) => `On ${after}: ${gap}`),
  ]
  return { format: 1, command: 'diff', from: before, to: after, unobserved, complete: from.isWhole && to.isWhole }
}

function gapsOf({ gaps, sections }: Surface): string[] {
  const missing = Object.entries(SECTION_NAMES).flatMap(([section, { title }]) =>
    Reflect.get(sections, section) ? [] : title.toLowerCase(),
  )
  return [...gaps, ...(missing.length > 0 ? [`These were not seen, so are not compared: ${missing.join('; ')}.`] : [])]
}

function heldOnNeither({ before, after }: Behaviour): string[] {
  const held = new Set([...before, ...after].flatMap(({ id, status }) => (status === 'pass' ? id : [])))
  const ids = after.flatMap(({ id }) => (held.has(id) ? [] : `\`${id}\``))
  return ids.length > 0 ? [`These contracts hold on neither runtime: ${ids.join(', ')}.`] : []
}
