// Changes of the surface, in words.
import { clip } from '../../../files/text.ts'
import { type Section, SECTIONS } from '../../harness/surface/surface.ts'
import type { Change } from '../surface/compare.ts'
import { SECTION_NAMES } from '../surface/names.ts'
import { codeList, type Group, type Item, type Span } from './outline.ts'

/** The same change to this many things is said once. */
const COMMON = 5
/** A holder that lost more than this has them listed by name. */
const LONGEST_LIST = 12
const LONGEST_VALUE = 220

const VERBS: Record<Change['what'], string> = {
  gone: 'is gone',
  new: 'is new',
  kind: 'has another type',
  signature: 'has another signature',
  choices: 'takes other values',
  required: 'is needed otherwise',
  value: 'has another value',
  profiles: 'is mounted elsewhere',
  description: 'is described otherwise',
}

/** A group for each section, with an item for each service, package or other holder. */
export function changeGroups(changes: Change[], folded: Section[] = []): Group[] {
  const bySection = Map.groupBy(changes, ({ section }) => section)
  return SECTIONS.map((section) => {
    const own = bySection.get(section) ?? []
    return {
      title: SECTION_NAMES[section].title,
      items: itemsOf(section, own),
      count: own.length,
      isFolded: folded.includes(section),
    }
  })
}

function itemsOf(section: Section, changes: Change[]): Item[] {
  const common = [...Map.groupBy(changes, commonKey)].filter(([key, same]) => key && same.length >= COMMON)
  const said = new Set(common.flatMap(([, same]) => same))
  const gone = changes.flatMap(({ what, path }) => (what === 'gone' && path.length === 1 ? `${path[0]}/` : []))
  const wentWithItsPackage = ({ path: [name = ''] }: Change): boolean =>
    section === 'packages' && gone.some((root) => name.startsWith(root))
  const rest = changes.filter((change) => !said.has(change) && !wentWithItsPackage(change))
  const wholes = rest.filter(({ path }) => path.length === 1)
  const added = wholes.filter(({ what }) => what === 'new')
  const byHolder = Map.groupBy(
    rest.filter(({ path }) => path.length > 1),
    ({ path }) => path[0] as string,
  )
  return [
    ...(added.length > 0 ? [{ head: codeList(added.map(fullName)), details: [] }] : []),
    ...wholes
      .filter(({ what }) => what !== 'new')
      .map((change): Item => ({ head: [...subjectOf(change), ` ${inBrief(change)}`, ...tailOf(change)], details: [] })),
    ...[...byHolder].map(([holder, own]): Item => ({
      head: [{ code: written(section, holder) }],
      details: detailsOf(own),
    })),
    ...common.map(([key = '', same]): Item => {
      const [{ what, section: where }] = same as [Change]
      return {
        head: [
          { code: key.slice(key.indexOf(' ') + 1) },
          ` ${VERBS[what]} in ${same.length} ${where === 'slots' ? 'slots' : 'places'}, such as `,
          { code: same[0]?.path[0] ?? '' },
        ],
        details: [],
      }
    }),
  ]
}

/** What many packages or slots can have alike: a subpath, or a part. */
function commonKey({ section, path, what }: Change): string | undefined {
  if (what !== 'gone' && what !== 'new') return undefined
  const subpath =
    section === 'packages' && path.length === 1 ? /^@[^/]+\/[^/]+(\/.+)/.exec(path[0] ?? '')?.[1] : undefined
  return subpath ? `${what} …${subpath}` : section === 'slots' && path.length === 2 ? `${what} ${path[1]}` : undefined
}

function detailsOf(changes: Change[]): Item['details'] {
  const nameOf = ({ path }: Change): string => joinedPath(path.slice(1))
  const gone = changes.filter(({ what }) => what === 'gone')
  const hinted = gone.filter(({ replacements }) => replacements)
  const spelt = hinted.slice(0, hinted.length > LONGEST_LIST ? 2 : undefined)
  const listed = gone.filter((change) => !spelt.includes(change))
  const added = changes.filter(({ what, breaks }) => what === 'new' && !breaks)
  return [
    ...spelt.map((change): Item['details'][number] => ['gone', [{ code: nameOf(change) }, ...tailOf(change)]]),
    ...(listed.length > 0 ? [['gone', codeList(listed.map(nameOf))] as Item['details'][number]] : []),
    ...changes
      .filter((change) => change.what !== 'gone' && !added.includes(change))
      .map((change): Item['details'][number] => [
        'changed',
        [{ code: nameOf(change) }, ` ${inBrief(change)}`, ...tailOf(change)],
      ]),
    ...(added.length > 0 ? [['new', codeList(added.map(nameOf))] as Item['details'][number]] : []),
  ]
}

function inBrief({ what, breaks, section, now }: Change): string {
  if (what === 'new' && breaks) return 'is new, and required'
  if (what === 'required' || section === 'gate' || section === 'profiles')
    return `${section === 'profiles' ? 'now' : 'is now'} ${now}`
  if (what === 'value')
    return section === 'configs' ? 'has another default' : section === 'events' ? 'is sent in another way' : VERBS.value
  return VERBS[what]
}

function tailOf({ what, section, was = '', now = '', replacements }: Change): Span[] {
  if (replacements) return ['; see ', ...codeList(replacements, ' or ')]
  if (['gone', 'new', 'required'].includes(what) || section === 'gate' || section === 'profiles') return []
  if (what === 'profiles') return [`: was ${was}, now ${now}`]
  const [before, after] = whereTheyDiffer(was, now)
  return [': ', before ? { code: before } : 'none', ' → ', after ? { code: after } : 'none']
}

/** Long texts are cut to the place where they part. */
export function whereTheyDiffer(was: string, now: string): [string, string] {
  if (Math.max(was.length, now.length) <= LONGEST_VALUE) return [was, now]
  let same = 0
  while (same < was.length && was[same] === now[same]) same++
  const start = Math.max(0, same - 40)
  const cut = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + LONGEST_VALUE)}${text.length > start + LONGEST_VALUE ? '…' : ''}`.toWellFormed()
  return [cut(was), cut(now)]
}

function subjectOf(change: Change): Span[] {
  const name = { code: fullName(change) }
  return change.section === 'gate' ? ['A plugin that excludes this DSH in ', name] : [name]
}

/** One change by itself, for a plugin's list. */
export function changeItem(change: Change): Item {
  const { section, path, was, now, what, replacements } = change
  const noun = SECTION_NAMES[section].nouns[path.length > 1 ? 1 : 0]
  const isScoped = path.length > 1 && !SECTION_NAMES[section].write && section !== 'types'
  const name: Span[] = isScoped
    ? [{ code: joinedPath(path.slice(1)) }, ' of ', { code: path[0] ?? '' }]
    : [{ code: fullName(change) }]
  if (section === 'gate')
    return {
      head: ['its range in ', ...name, ' now bars it'],
      details: [
        ['was', [was ?? '']],
        ['now', [now ?? '']],
      ],
    }
  const sides = Object.entries({ was, now }).filter(([, text]) => text)
  const details = sides.map(([label, text = '']): Item['details'][number] => [
    label,
    [{ code: clip(text, LONGEST_VALUE * 2) }],
  ])
  if (what === 'gone' && was)
    details.push(['now', [section === 'types' || section === 'configs' ? 'not read' : 'not there']])
  if (replacements) details.push(['see', codeList(replacements, ' or ')])
  return { head: [`${noun} `, ...name, ` ${inBrief(change)}`], details }
}

function fullName({ section, path: [whole = '', ...parts] }: Change): string {
  return joinedPath([written(section, whole), ...parts])
}

function written(section: Section, name: string): string {
  return SECTION_NAMES[section].write?.(name) ?? name
}

function joinedPath(path: string[]): string {
  return path.join('.').replaceAll('.(result)', '()').replaceAll('.(', '(')
}
