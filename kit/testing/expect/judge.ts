import { statSync } from 'node:fs'
import { z } from 'zod'
import type { ModelRequest } from '../../../mock-llm/index.ts'
import type { Folder } from '../../harness/home/folder.ts'
import type { Run } from '../../harness/run.ts'
import type { HttpRequest } from '../../in-dsh/stubs.ts'
import type { DataPath } from '../../../files/yaml-file.ts'
import type { Check } from '../../report/results.ts'
import { show } from '../checks.ts'
import { judgeCalls, judgeEvents, judgeRequests } from './sequences.ts'
import { describeText, type ExpectedText, listOf, rulesOf, textHolds } from './text.ts'
import type { Expectations } from './types.ts'
import { textVerdict, type Verdict, verdict } from './verdict.ts'
import type { Incident } from '../../in-dsh/settings.ts'

export type Seen = Pick<Run, 'final' | 'calls' | 'nestedCalls' | 'events' | 'requests'>

/** All that is judged from the turn itself. `exit` and `stderr` belong to the process, and are judged apart. */
export function judgeTurn(expected: Expectations, seen: Seen): Verdict[] {
  const { final, calls, nestedCalls, events, requests } = seen
  const called = [...new Set([...calls, ...nestedCalls].map(({ tool }) => tool))]
  return [
    ...(expected.final === undefined ? [] : [textVerdict(['final'], expected.final, final)]),
    ...judgeCalls(expected, seen),
    ...listOf(expected.neverCalled).map((tool) =>
      verdict(['neverCalled'], !called.includes(tool), `no call of ${tool}`, `called: ${called.join(', ') || 'none'}`),
    ),
    ...judgeTools(expected.tools, requests),
    ...judgeSent(expected.sent, requests),
    ...judgeEvents(expected.events, events),
  ]
}

export function judgeEffects(expected: Expectations, workspace: Folder, requests: HttpRequest[]): Verdict[] {
  return [...judgeFiles(expected, workspace), ...judgeRequests(expected.http, requests)]
}

/** Each rule must hold for one line that a plugin logged, and `notContains` for all. */
export function judgeLogs({ logs }: Expectations, incidents: Incident[]): Verdict[] {
  if (logs === undefined) return []
  const lines = incidents.flatMap(({ kind, text }) => (kind === 'logged' ? text : []))
  const observed = lines.length > 0 ? show(lines.join('\n')) : 'nothing was logged'
  return [verdict(['logs'], textHolds(logs, '', ...lines), describeText(logs), observed)]
}

export function judgeFiles(expected: Expectations, workspace: Folder): Verdict[] {
  return Object.entries(expected.files ?? {}).flatMap(([name, wanted]) => {
    const { exists, ...rules }: { exists?: boolean } =
      typeof wanted === 'boolean' ? { exists: wanted } : (rulesOf(wanted) as object)
    const stats = workspace.has(name) ? statSync(workspace.at(name)) : undefined
    const found = stats ? (stats.isFile() ? 'a file' : 'a folder') : 'no such file'
    const at = ['files', name]
    return [
      ...(exists === undefined
        ? []
        : [verdict(at, exists === Boolean(stats), exists ? 'it exists' : 'no such file', found)]),
      ...(Object.keys(rules).length > 0
        ? [textVerdict(at, rules, stats?.isFile() ? workspace.read(name) : undefined, found)]
        : []),
    ]
  })
}

/** Names each verdict after its expectation, and gives a failed one its place in the file. */
export function checksOf(verdicts: Verdict[], prefix = '', place?: (...at: DataPath) => string): Check[] {
  return verdicts.map(({ at, ...check }) => ({
    name: prefix + z.core.toDotPath(at),
    ...check,
    ...(place && !check.ok && { place: place('expect', ...at) }),
  }))
}

export function offeredTools(requests: readonly ModelRequest[]): string[] {
  return [...new Set(requests.flatMap(({ tools }) => tools.map(({ name }) => name)))]
}

function judgeTools(expected: Expectations['tools'], requests: ModelRequest[]): Verdict[] {
  if (!expected) return []
  const { contains, notContains, equals } = Array.isArray(expected) ? { contains: expected } : expected
  const offered = offeredTools(requests)
  const observed = requests.length > 0 ? `offered: ${offered.join(', ') || 'none'}` : 'the model was never asked'
  const holds = (ok: boolean, words: string): Verdict => verdict(['tools'], ok && requests.length > 0, words, observed)
  const isSame = (names: string[]): boolean =>
    new Set(names).size === offered.length && offered.every((name) => names.includes(name))
  return [
    ...listOf(contains).map((tool) => holds(offered.includes(tool), `${tool} is offered`)),
    ...listOf(notContains).map((tool) => holds(!offered.includes(tool), `${tool} is not offered`)),
    ...(equals ? [holds(isSame(equals), `only these are offered: ${equals.join(', ') || 'none'}`)] : []),
  ]
}

function judgeSent(expected: Expectations['sent'], requests: ModelRequest[]): Verdict[] {
  if (expected === undefined) return []
  const { system, user, messages, ...rules }: Exclude<typeof expected, string | RegExp> = rulesOf(expected)
  const history = requests.flatMap((request) => request.messages)
  const prompts = requests.map((request) => request.system)
  const texts = history.flatMap(({ text, reasoning, calls = [] }) => [
    text,
    ...(reasoning ? [reasoning] : []),
    ...calls.flatMap(({ input }) => textsIn(input)),
  ])
  const tools = requests.flatMap((request) =>
    request.tools.flatMap((tool) => [tool.description, JSON.stringify(tool.inputSchema)]),
  )
  const parts: [DataPath, ExpectedText | undefined, string[]][] = [
    [['sent'], Object.keys(rules).length > 0 ? rules : undefined, [...texts, ...prompts, ...tools]],
    [['sent', 'system'], system, prompts],
    [['sent', 'user'], user, history.flatMap(({ role, text }) => (role === 'user' ? text : []))],
    [['sent', 'messages'], messages, texts],
  ]
  return parts.flatMap(([at, wanted, all]) => {
    if (wanted === undefined) return []
    const distinct = [...new Set(all)]
    const banned = listOf(rulesOf(wanted).notContains)
    const offending = distinct
      .flatMap((text) => text.split('\n'))
      .filter((line) => banned.some((part) => line.includes(part)))
    const observed =
      distinct.length > 0 ? show((offending.length > 0 ? offending : distinct).join('\n')) : 'the model was never asked'
    return verdict(at, textHolds(wanted, ...distinct), describeText(wanted), observed)
  })
}

/** As JSON, and each text inside as it reads before JSON's escapes. */
function textsIn(input: unknown): string[] {
  const inner: string[] = []
  const json = JSON.stringify(input, (_key, value: unknown) => (typeof value === 'string' && inner.push(value), value))
  return [json ?? '', ...inner]
}
