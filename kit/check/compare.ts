// A picture of DSH with the plugin, beside one without.
import { isDeepStrictEqual } from 'node:util'
import { clip, counted } from '../../files/text.ts'
import { type Finding, quoted } from '../diagnose/finding.ts'
import { placeOfText, shownPlace } from '../diagnose/places.ts'
import { bundleLayer } from '../harness/boot/layers.ts'
import { type Ending, sighted } from '../harness/run.ts'
import type { Entry } from '../in-dsh/sightings.ts'
import { redact } from '../secrets/redact.ts'
import { slipIn } from './failures.ts'
import { beyond, type Offer } from './offer.ts'
import type { Picture } from './picture.ts'
import type { Setup } from './setup.ts'

const LONGEST_QUOTE = 200

/** What the plugin adds, less what its companions do. */
export interface Additions {
  offer: Offer
  rows: string[]
  commands: string[]
  skills: string[]
  providers: string[]
  settings: string[]
  routes: Entry[]
}

const missingFrom = (all: string[], others: string[]): string[] => all.filter((name) => !others.includes(name))

export function placeOfEntry(ending: Ending, what: Entry['what'], name?: string): string | undefined {
  return sighted(ending, 'entry').find(
    (entry) => entry.what === what && (name === undefined || entry.name.split(',').includes(name)),
  )?.place
}

export function additionsOf(own: Picture, stock: Picture, ending: Ending, { isCompanions }: Setup): Additions {
  const offer = beyond(own.offer, stock.offer)
  const placeOfTool = (name: string): string | undefined =>
    sighted(ending, 'tool').find((tool) => tool.name === name)?.place
  const added = (what: Entry['what'], namesOf: (picture: Picture) => string[]): string[] =>
    missingFrom(namesOf(own), namesOf(stock)).filter((name) => !isCompanions(placeOfEntry(ending, what, name)))
  const routes = sighted(ending, 'entry').filter(
    ({ what, refusal, place }) => what === 'route' && !refusal && !isCompanions(place),
  )
  const rows = Object.keys(own.rows).filter((id) => own.rows[id] !== stock.rows[id])
  const isCompanionsRow = (id: string): boolean => isCompanions(own.rows[id])
  return {
    offer: { ...offer, tools: offer.tools.filter(({ name }) => !isCompanions(placeOfTool(name))) },
    rows: rows.filter((id) => !isCompanionsRow(id)),
    commands: added('command', ({ inventory }) => Object.keys(inventory.commands)),
    skills: added('skill', ({ inventory }) => inventory.skills),
    providers: added('provider', ({ inventory }) => Object.keys(inventory.models)),
    settings: added('settings', ({ inventory }) => Object.keys(inventory.settings)).filter(
      (id) => !isCompanionsRow(id),
    ),
    routes: [...new Map(routes.toReversed().map((route) => [route.name, route])).values()],
  }
}

/** What worked without the plugin and fails with it. A refusal that the plugin words itself may be its very purpose. */
export function brokenBy(own: Picture, stock: Picture, ending: Ending): { faults: Finding[]; warnings: Finding[] } {
  const broken = (what: string, error: string, place: string | undefined): Finding => ({
    code: 'stock-broken',
    cause: `With the plugin, ${what}, though it does without: ${clip(redact(error), LONGEST_QUOTE * 3)}`,
    cure: 'Look at what the plugin registers there, and at its listeners: each must return what next() gives.',
    place: place && shownPlace(place),
  })
  const thrownAt = (error: string): string | undefined =>
    ending.incidents.find(({ kind, text }) => kind === 'caught' && error.includes(text))?.place
  const lost = (part: 'calls' | 'web'): [string, string][] =>
    Object.entries(own[part]).flatMap(([name, error]) =>
      error !== null && stock[part][name] === null ? [[name, error]] : [],
    )
  const entryFor = (topic: string): string | undefined => {
    const what = (Object.keys(TOPICS) as (keyof typeof TOPICS)[]).find((one) => TOPICS[one].test(topic))
    return what && placeOfEntry(ending, what)
  }

  const listings = Object.entries(own.inventory.failures).flatMap(([topic, { message, place }]) => {
    const [, provider] = topic.split('provider ')
    const isStock = provider === undefined || Object.hasOwn(stock.inventory.models, provider)
    const what = provider === undefined ? topic : `models of "${provider}"`
    return isStock && !stock.inventory.failures[topic]
      ? broken(`DSH does not list the ${what}`, message, place ?? entryFor(topic))
      : []
  })
  const web = lost('web').map(([use, error]) =>
    broken(`the web app does not ${use}`, error, thrownAt(error) ?? entryFor(use)),
  )
  const calls = Object.groupBy(lost('calls'), ([, error]) => (slipIn(error) ? 'slips' : 'refusals'))
  const byError = (found: [string, string][] = []): [string, string][] =>
    [...Map.groupBy(found, ([, error]) => error)].map(([error, same]) => [quoted(same.map(([tool]) => tool)), error])
  return {
    faults: [
      ...listings,
      ...web,
      ...byError(calls.slips).map(([tools, error]) =>
        broken(`a call of ${tools} does not work`, error, thrownAt(error)),
      ),
    ],
    warnings: byError(calls.refusals).map(([tools, error]) =>
      changed(
        `With the plugin, a harmless call of ${tools} is refused: ${clip(redact(error), LONGEST_QUOTE)}`,
        thrownAt(error),
      ),
    ),
  }
}

const TOPICS = {
  command: /command/,
  settings: /settings/,
  provider: /model|provider/,
  route: /page/,
  'skill provider': /skill/,
}

/** Warnings: what it removes or replaces. */
export function changedBy(own: Picture, stock: Picture, ending: Ending, { installed }: Setup): Finding[] {
  const patches = installed ? bundleLayer(installed).map(({ file }) => file.path) : []
  const placeOfRow = (id: string): string | undefined =>
    patches.map((file) => placeOfText(file, id)).find((place) => /:\d+$/.test(place))
  const gone = beyond(stock.offer, own.offer)
  const { failures } = own.inventory
  const lost = (topic: string, namesOf: (picture: Picture) => string[]): string[] =>
    failures[topic] ? [] : missingFrom(namesOf(stock), namesOf(own))
  const modelsOf = ({ inventory }: Picture): string[] =>
    Object.entries(inventory.models).flatMap(([provider, ids]) =>
      failures[`provider ${provider}`] ? [] : ids.map((id) => `${provider}/${id}`),
    )
  const rows = lost('rows', (picture) => Object.keys(picture.rows))
  const removed = Object.entries({
    row: rows,
    tool: gone.tools.map(({ name }) => name),
    command: lost('commands', ({ inventory }) => Object.keys(inventory.commands)).map((name) => `/${name}`),
    skill: lost('skills', ({ inventory }) => inventory.skills),
    model: lost('models', modelsOf),
    'settings group': lost('settings', ({ inventory }) => Object.keys(inventory.settings)),
  }).flatMap(([noun, names]) => (names.length > 0 ? `the ${noun}${names.length > 1 ? 's' : ''} ${quoted(names)}` : []))

  const replacedRows = Object.entries(own.rows).filter(
    ([id, name]) => Object.hasOwn(stock.rows, id) && stock.rows[id] !== name,
  )
  const tools = own.offer.tools.flatMap((tool) => {
    const before = stock.offer.tools.find(({ name }) => name === tool.name)
    const place = sighted(ending, 'tool').find(({ name, refusal }) => name === tool.name && !refusal)?.place
    if (before && place) return changed(`It replaces DSH's tool "${tool.name}" with its own.`, place)
    return before && !isDeepStrictEqual(before, tool)
      ? changed(`It changes the description or the parameters of DSH's tool "${tool.name}".`)
      : []
  })
  const commands = Object.keys(stock.inventory.commands).flatMap((name) => {
    const place = placeOfEntry(ending, 'command', name)
    return place && own.inventory.commands[name]
      ? changed(`It replaces DSH's command "/${name}" with its own.`, place)
      : []
  })
  const [firstLine] = gone.system
  return [
    ...(removed.length > 0
      ? [changed(`It removes from DSH: ${removed.join('; ')}.`, rows.map(placeOfRow).find(Boolean))]
      : []),
    ...replacedRows.map(([id]) => changed(`It replaces the module of DSH's row "${id}".`, placeOfRow(id))),
    ...tools,
    ...commands,
    ...(firstLine
      ? [
          changed(
            `It removes or rewords ${counted(gone.system.length, 'line')} of DSH's system prompt, such as: ${clip(firstLine, LONGEST_QUOTE)}`,
          ),
        ]
      : []),
  ]
}

function changed(cause: string, place?: string): Finding {
  return { code: 'stock-changed', cause, cure: 'If that is meant, tell its users.', place: place && shownPlace(place) }
}
