// Orders a diff for its reader: what breaks comes first.
import { counted } from '../../../files/text.ts'
import type { Section } from '../../harness/surface/surface.ts'
import type { Shift, Side } from '../behaviour.ts'
import type { Diff } from '../diff.ts'
import { counts, type Use } from '../plugin/ledger.ts'
import { type PluginDiff, touches } from '../plugin/plugin.ts'
import { changeGroups, changeItem, whereTheyDiffer } from './changes.ts'
import { type Chapter, codeList, groupOf, type Item, type Outline, type Span, withoutEmpty } from './outline.ts'

/** With no more differences than this, none is left out or folded. */
const FEW = 60
const MOST_PLACES = 6
const MOST_VALUES = 3
const LONG_WHEN_NEW: Section[] = ['types', 'rows', 'configs', 'packages', 'pageServices', 'pageModules', 'slots']

/** With `all`, nothing is left out or folded. */
export function outlineOf(diff: Diff, { all = false } = {}): Outline {
  const title = `DSH ${diff.from} → ${diff.to}`
  const { summary, chapters } = diff.plugins ? pluginsOutline(diff, diff.plugins, all) : runtimesOutline(diff, all)
  const unobserved: Chapter = {
    title: 'Not observed',
    tone: 'event',
    groups: [groupOf('', diff.unobserved.map(sentence))],
  }
  return { title, summary, chapters: withoutEmpty([...chapters, unobserved]) }
}

function runtimesOutline({ surface = [], behaviour, from, to, changed }: Diff, all: boolean): Omit<Outline, 'title'> {
  const shifts = behaviour?.shifts ?? []
  const isWhole = all || surface.length + shifts.length <= FEW
  const shown = surface.filter(({ minor }) => isWhole || !minor)
  const [breaking, added] = [
    shown.filter(({ breaks }) => breaks),
    shown.filter(({ breaks, what }) => !breaks && what === 'new'),
  ]
  const others = shown.filter(({ breaks, what }) => !breaks && what !== 'new')
  const contracts = (title: string, kind: Shift['kind']): Chapter['groups'][number] =>
    groupOf(
      title,
      shifts.filter((shift) => shift.kind === kind).map((shift) => shiftItem(shift, from, to)),
    )
  const hidden = surface.length - shown.length
  const summary = [
    changed
      ? `Surface: ${breaking.length} breaking, ${others.length} other and ${added.length} new.`
      : 'No difference was found.',
    ...(behaviour ? [`Behaviour: ${shifts.length} of ${counted(behaviour.contracts, 'contract')} differ.`] : []),
    ...(hidden > 0
      ? [`Left out: ${hidden} changes to undeclared members and to wordings. --all and --json have them.`]
      : []),
  ]
  const chapters: Chapter[] = [
    {
      title: 'Breaking',
      tone: 'fail',
      groups: [
        contracts('Contracts that no longer hold', 'stopped'),
        ...changeGroups(breaking),
        contracts('Hazards that came', 'hazard-came'),
      ],
    },
    {
      title: 'Behaves otherwise',
      tone: 'warning',
      groups: [
        contracts('Another claim or value', 'claim'),
        contracts('Hazards that went', 'hazard-went'),
        groupOf('The same claim, met by other means', viaItems(shifts)),

        { ...contracts('The same claim, with another observed value', 'observed'), isFolded: !isWhole },
      ],
    },
    { title: 'Changed', tone: 'warning', groups: changeGroups(others) },
    {
      title: 'New',
      tone: 'pass',
      groups: [
        ...changeGroups(added, isWhole ? [] : LONG_WHEN_NEW),
        contracts('Contracts that hold only now', 'started'),
      ],
    },
  ]
  return { summary, chapters }
}

function viaItems(shifts: Shift[]): Item[] {
  const means = ({ was, now }: Shift): string => `${was.via ?? 'as shipped'} → ${now.via ?? 'as shipped'}`
  const byMeans = Map.groupBy(
    shifts.filter(({ kind }) => kind === 'via'),
    means,
  )
  return [...byMeans].map(([text, same]) => ({
    head: [`${text}: `, ...codeList(same.map(({ id }) => id))],
    details: [],
  }))
}

function shiftItem({ id, was, now, values }: Shift, from: string, to: string): Item {
  const isSame = was.claim === now.claim
  const sideLines = (label: string, side: Side): Item['details'] => {
    const outcome =
      side.status === 'pass'
        ? was.status === now.status
          ? ''
          : 'Holds.'
        : `${side.status === 'unsupported' ? 'Unsupported' : 'Fails'}: ${side.why ?? ''}`
    const words = [
      !isSame && side.status === 'pass' ? side.claim : outcome,
      was.via !== now.via && side.via && `(${side.via})`,
    ]
      .filter(Boolean)
      .join(' ')
    return words || was.via !== now.via ? [[label, [{ prose: words || 'as shipped' }]]] : []
  }
  const valueLines = values.slice(0, MOST_VALUES).map(({ check, ...sides }): Item['details'][number] => {
    const [before, after] = whereTheyDiffer(sides.was, sides.now)
    return [check, [{ code: before }, ' → ', { code: after }]]
  })
  const isNew = was.status === 'unsupported' && now.status === 'pass'
  const details = isNew ? [] : [...sideLines(from, was), ...sideLines(to, now), ...valueLines]
  if (isNew && now.via) details.push(['through', [now.via]])
  if (values.length > MOST_VALUES) details.push(['and', [counted(values.length - MOST_VALUES, 'more value')]])
  if (now.advice && !was.hazard) details.push([isNew ? 'hazard' : 'advice', [{ prose: now.advice }]])
  return { head: isSame || isNew ? [{ code: id }, ': ', { prose: now.claim }] : [{ code: id }], details }
}

function pluginsOutline({ from, to }: Diff, plugins: PluginDiff[], all: boolean): Omit<Outline, 'title'> {
  const chapters = plugins.map((plugin): Chapter => {
    const { runs, uses, unresolved, notes, error } = plugin
    const ran = (kind: Shift['kind']): Item[] =>
      runs.filter((shift) => shift.kind === kind).map((shift) => shiftItem(shift, from, to))
    const used = (some: Use[]): Item[] => some.map((use) => useItem(use, all))
    return {
      title: plugin.plugin,
      tone: touches(plugin) ? 'fail' : error ? 'warning' : 'pass',
      groups: [
        groupOf('Seen to break', ran('stopped')),
        groupOf('Uses something that is gone or changed', used(uses.filter(counts))),
        groupOf(`Fails only on ${from}`, ran('started')),
        groupOf('Does not count', used(uses.filter((use) => !counts(use)))),
        groupOf(
          'Could not be resolved',
          unresolved.map(({ place, what }) => ({ head: [{ code: place }, `: ${what}`], details: [] })),
        ),
        groupOf(
          'Notes',
          [...(error ? [error] : []), ...notes].map((text) => ({ head: [text], details: [] })),
        ),
      ],
    }
  })
  return { summary: plugins.map(verdictOn), chapters }
}

function verdictOn(plugin: PluginDiff): string {
  const { runs, uses, unresolved, files, ran, failOnBoth, error } = plugin
  const broken = runs.filter(({ kind }) => kind === 'stopped').length
  const findings = [
    broken > 0 && `${broken} seen to break`,
    uses.some(counts) && `uses ${counted(uses.filter(counts).length, 'thing')} gone or changed`,
    runs.length > broken && `${runs.length - broken} seen to be mended`,
  ].filter(Boolean)
  const verdict = findings.join(', ') || (error ? 'not compared in full' : 'nothing that it uses changed')
  const basis = [
    `${counted(files, 'file')} read`,
    `${counted(ran, 'check')} run on both`,
    failOnBoth > 0 && `${failOnBoth} failing on both`,
    unresolved.length > 0 && `${unresolved.length} unresolved`,
  ]
  return `${plugin.plugin}: ${verdict} (${basis.filter(Boolean).join(', ')}).`
}

const STANDINGS: Record<Use['standing'], string | undefined> = {
  bare: undefined,
  guarded: 'The code asks first or has a default, so it may go without in silence.',
  handled: 'The code has a way for each runtime.',
  idle: 'No stock profile mounted it before either.',
}

function useItem({ change, places, standing }: Use, all: boolean): Item {
  const { head, details } = changeItem(change)
  const [first = '', ...others] = places
  const listed = all ? others : others.slice(0, MOST_PLACES)
  const also: Span[] = [
    listed.join(', '),
    others.length > listed.length ? ` and ${others.length - listed.length} more` : '',
  ]
  if (others.length > 0) details.push(['also', also])
  const note = STANDINGS[standing]
  return { head: [{ code: first }, ': ', ...head], details: note ? [...details, ['note', [note]]] : details }
}

function sentence(text: string): Item {
  return { head: [{ prose: text }], details: [] }
}
