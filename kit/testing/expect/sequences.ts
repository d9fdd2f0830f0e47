// Calls, events and requests are each expected as a sequence: in this order, with any others between them.
import { parseOr } from '../../../mock-llm/wire/json.ts'
import type { Run } from '../../harness/run.ts'
import type { SessionEvent, ToolCall } from '../../harness/session/events.ts'
import type { HttpRequest } from '../../in-dsh/stubs.ts'
import { show } from '../checks.ts'
import { textHolds } from './text.ts'
import type { Expectations, ExpectedCall, ExpectedEvent, ExpectedRequest } from './types.ts'
import { dataVerdict, textVerdict, type Verdict, verdict } from './verdict.ts'

interface Sequence<Expected, Item> {
  key: string
  isInAnyOrder?: boolean
  /** Whether the item is of the expected kind, whatever its details. */
  isKind(expected: Expected, item: Item): boolean
  details(expected: Expected, item: Item): Verdict[]
  wanted(expected: Expected): string
  label(item: Item): string
}

interface Followed<Expected, Item> {
  verdicts: Verdict[]
  pairs: [Expected, Item][]
}

const SHOWN_ITEMS = 40

const given = <Value>(value: Value | undefined, judge: (value: Value) => Verdict): Verdict[] =>
  value === undefined ? [] : [judge(value)]

const CALLS: Sequence<ExpectedCall, ToolCall> = {
  key: 'calls',
  isKind: ({ tool }, call) => tool === call.tool,
  details: ({ input, result, error }, call) => [
    ...given(input, (value) => dataVerdict(['input'], value, call.input)),
    ...given(result, (text) => textVerdict(['result'], text, call.result, 'the call never finished')),
    ...given(error, (wanted) => {
      const outcome =
        call.result === undefined
          ? 'the call never finished'
          : `${call.error ? 'an' : 'no'} error: ${show(call.result)}`
      if (typeof wanted !== 'boolean')
        return textVerdict(['error'], wanted, call.error ? call.result : undefined, outcome)
      return verdict(
        ['error'],
        wanted === call.error && call.result !== undefined,
        wanted ? 'an error' : 'no error',
        outcome,
      )
    }),
  ],
  wanted: ({ tool }) => `a call of ${tool}`,
  label: ({ tool }) => tool,
}

/** Subagents run side by side. */
const NESTED_CALLS: Sequence<ExpectedCall, ToolCall> = { ...CALLS, key: 'nestedCalls', isInAnyOrder: true }

const EVENTS: Sequence<ExpectedEvent, SessionEvent> = {
  key: 'events',
  isKind: ({ type }, event) => type === event.type,
  details: ({ data }, event) => given(data, (value) => dataVerdict(['data'], value, event.data)),
  wanted: ({ type }) => `an event ${type}`,
  label: ({ type }) => type,
}

const REQUESTS: Sequence<ExpectedRequest, HttpRequest> = {
  key: 'http',
  isKind: ({ method, url }, request) =>
    (method?.toUpperCase() ?? request.method) === request.method && (url === undefined || textHolds(url, request.url)),
  details: ({ headers = {}, body, json }, request) => [
    ...Object.entries(headers).map(([name, text]) =>
      textVerdict(['headers', name], text, request.headers[name.toLowerCase()], 'no such header'),
    ),
    ...given(body, (text) => textVerdict(['body'], text, request.body)),
    ...given(json, (value) => dataVerdict(['json'], value, parseOr(request.body, request.body))),
  ],
  wanted: ({ method = '', url }) => `a request ${method} ${url === undefined ? '' : show(url)}`.replace(/ +/g, ' '),
  label: ({ method, url }) => `${method} ${url}`,
}

export type SeenCalls = Pick<Run, 'calls' | 'nestedCalls'>

function followCalls(expected: Expectations, seen: SeenCalls): Followed<ExpectedCall, ToolCall>[] {
  const entriesOf = (calls: (string | ExpectedCall)[]): [number, ExpectedCall][] =>
    calls.map((call, index) => [index, typeof call === 'string' ? { tool: call } : call])
  // With no order to go by, a bare name must not take the one call that a fuller entry fits.
  const fullestFirst = entriesOf(expected.nestedCalls ?? []).toSorted(
    ([, a], [, b]) => Object.keys(b).length - Object.keys(a).length,
  )
  return [
    ...(expected.calls ? [follow(CALLS, entriesOf(expected.calls), seen.calls)] : []),
    ...(expected.nestedCalls ? [follow(NESTED_CALLS, fullestFirst, seen.nestedCalls)] : []),
  ]
}

export function judgeCalls(expected: Expectations, seen: SeenCalls): Verdict[] {
  return followCalls(expected, seen).flatMap(({ verdicts }) => verdicts)
}

/** The calls that an expectation with `error` stands for. */
export function expectedFailures(expected: Expectations, seen: SeenCalls): ToolCall[] {
  const pairs = followCalls(expected, seen).flatMap((followed) => followed.pairs)
  return pairs.flatMap(([{ error = false }, call]) => (error === false ? [] : call))
}

export function judgeEvents(expected: Expectations['events'], events: SessionEvent[]): Verdict[] {
  const entries = [...(expected ?? []).map((event) => (typeof event === 'string' ? { type: event } : event)).entries()]
  const ordered = entries.filter(([, { count }]) => count === undefined)
  const counts = entries.flatMap(([index, event]) =>
    given(event.count, (count) => {
      const found = events.filter((item) => fits(EVENTS, event, item)).length
      return verdict(['events', index], found === count, `${count} of ${event.type}`, String(found))
    }),
  )
  return [...(ordered.length > 0 ? follow(EVENTS, ordered, events).verdicts : []), ...counts]
}

export function judgeRequests(expected: Expectations['http'], requests: HttpRequest[]): Verdict[] {
  const wanted = expected?.map((request) => (typeof request === 'string' ? { url: request } : request))
  return wanted ? follow(REQUESTS, [...wanted.entries()], requests).verdicts : []
}

function fits<Expected, Item>(sequence: Sequence<Expected, Item>, expected: Expected, item: Item): boolean {
  return sequence.isKind(expected, item) && sequence.details(expected, item).every(({ ok }) => ok)
}

function follow<Expected, Item>(
  sequence: Sequence<Expected, Item>,
  entries: [index: number, expected: Expected][],
  items: Item[],
): Followed<Expected, Item> {
  const { key, isInAnyOrder, isKind, details, wanted, label } = sequence
  const labels = items.map(label).filter((text, index, all) => key !== 'events' || text !== all[index - 1])
  const all = labels.slice(0, SHOWN_ITEMS).join(', ') + (labels.length > SHOWN_ITEMS ? ', …' : '') || 'none'
  if (entries.length === 0) return { verdicts: [verdict([key], items.length === 0, 'none', all)], pairs: [] }

  const pairs: [Expected, Item][] = []
  let rest = items
  const verdicts = entries.flatMap(([index, expected]) => {
    // Where nothing fits, the next one of its kind shows best what is different.
    const item = rest.find((next) => fits(sequence, expected, next)) ?? rest.find((next) => isKind(expected, next))
    if (!item) {
      const words =
        pairs.length > 0
          ? `${wanted(expected)}, ${isInAnyOrder ? 'besides the others' : 'after those above it'}`
          : wanted(expected)
      return [verdict([key, index], false, words, all)]
    }
    rest = isInAnyOrder ? rest.filter((other) => other !== item) : rest.slice(rest.indexOf(item) + 1)
    pairs.push([expected, item])
    const found = details(expected, item).map((detail) => ({ ...detail, at: [key, index, ...detail.at] }))
    return [verdict([key, index], true, wanted(expected), label(item)), ...found]
  })
  return { verdicts, pairs }
}
