import type { Run } from 'dsh-kit'
import { ofType, textOf } from '../../support/core/events.ts'
import { logged, marks } from '../../support/core/sessions.ts'
import { type Call, call, outcomeOf } from '../../support/trials/desk.ts'
import { agentTrial as trial, echo, pull } from '../agent/boot.ts'

const source = 'packages/core/tools/README.md'
const reminderSource = 'packages/guard/repeat-tool-reminder/README.md'
const todoSource = 'packages/todo/tool-todo/README.md'

const briefly = ({ calls }: Run): unknown[] => calls.map((one) => (one.error ? outcomeOf(one) : one.result))
const todos = (...items: [content: string, status: string][]): Call =>
  call('todo_write', { todos: items.map(([content, status]) => ({ content, status })) })

function reminders({ events }: Run): { summary: string; text: string }[] {
  return ofType(events, 'user/message')
    .filter(({ data }) => [data.source.kind, data.source.plugin].includes('repeat-tool-reminder'))
    .map(({ data }) => ({ summary: data.source.summary, text: textOf(data.content) }))
}

export default [
  trial({
    id: 'tools/replaced-value',
    claim:
      "A value that `tools/post-execute` puts in is checked and rendered like the tool's own. It cannot come with content, or rescue a failed call.",
    source,
    given: { second: 7 as unknown },
    async act(desk, { second }) {
      await desk.query('/revalue')
      const accept = (fields: object): string => JSON.stringify({ kind: 'accept', ...fields })
      const calls = [{ value: 'new' }, { value: second }, { value: 'new', content: [] }].map(accept).map(echo)
      const failing = call('typed', { text: accept({ value: 'new' }), count: 'many' })
      return { results: briefly(await desk.turn(...calls, failing)) }
    },
    expected: { results: ['new', 'INVALID_TOOL_OUTPUT', 'error', 'error'] },
    control: { why: 'The second value fits.', given: { second: 'seven' }, mustFail: ['results'] },
  }),

  trial({
    id: 'tools/blocked-call-context',
    claim: "A listener's added context always reaches the model. What a blocked call deferred does not.",
    source,
    given: { word: 'secret' },
    async act(desk, { word }) {
      await desk.query(`/annotate ${word}`)
      return { sent: marks(await desk.turn(pull('defer @@open'), pull('defer @@secret')))[1] }
    },
    expected: { sent: 'blocked open note note' },
    control: { why: 'No call is blocked.', given: { word: 'kraken' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'tools/execute-wrapper',
    claim:
      "A `tools/execute` listener can answer in the body's place, under the tool's output schema. If it throws, only that call fails.",
    source,
    given: { word: 'cached' },
    async act(desk, { word }) {
      await desk.query(`/intercept ${word}`)
      return { results: briefly(await desk.turn(...['cached', 'number', 'crash', 'real'].map(echo))) }
    },
    expected: { results: ['from the cache', 'INVALID_TOOL_OUTPUT', 'error', 'real'] },
    control: { why: 'The listener passes the call on.', given: { word: 'other' }, mustFail: ['results'] },
  }),

  trial({
    id: 'tools/observers-change-nothing',
    claim:
      '`tools/result` tells each listener of every call, even if one throws. No listener can change arguments or result in place.',
    source,
    given: { line: '/observe' },
    async act(desk, { line }) {
      await desk.query(line)
      return { results: briefly(await desk.turn(echo('true'), call('absent'))), seen: desk.noted() }
    },
    expected: {
      results: ['true', 'UNKNOWN_TOOL'],
      seen: [
        ['echo', false],
        ['absent', true],
      ],
    },
    control: { why: 'Nobody observes.', given: { line: '/shown todos' }, mustFail: ['seen'] },
  }),

  trial({
    id: 'tools/cancel-is-no-timeout',
    claim: 'A tool with a `timeoutMs` still hears of a cancel, which is reported as `ABORTED` and not as a time-out.',
    source: 'packages/guard/timeout-policy/README.md',
    given: { text: 'cancel' },
    async act(desk, { text }) {
      const outcomes = await desk.outcomes(call('patient', { text: 'quick' }), call('patient', { text }))
      return { outcomes, aborted: desk.noted() }
    },
    expected: { outcomes: ['ok', 'ABORTED'], aborted: [false, true] },
    control: { why: 'Nothing cancels.', given: { text: 'stay' }, mustFail: ['outcomes', 'aborted'] },
  }),

  trial({
    id: 'tools/timeout-helpers',
    claim:
      '`dsh-timeout` caps what a caller asks for, tells its own expiry from a cancel, and fires no timer that is off, disposed or at rest.',
    source: 'packages/util/timeout/README.md',
    given: { max: 100 },
    act: (desk, { max }) =>
      desk.query<Record<'clamped' | 'refused' | 'signals' | 'otherCode', unknown>>(`/timers ${max}`),
    expected: {
      clamped: [30, 5, 100],
      refused: Array(4).fill('error'),
      signals: ['SHORT', true, false, false, false, 'STALLED'],
      otherCode: 'none',
    },
    control: { why: 'The cap is higher.', given: { max: 200 }, mustFail: ['clamped'] },
  }),

  trial({
    id: 'tools/repeat-reminder-grows',
    claim: 'The reminders at 5 and 8 identical calls quote 500 characters of the arguments. The one at 3 quotes none.',
    source: reminderSource,
    given: { length: 600 },
    async act(desk, { length }) {
      const all = reminders(await desk.turn(...Array(9).fill(echo('z'.repeat(length)))))
      return {
        after: all.map(({ summary }) => summary),
        quoted: all.map(({ text }) => /\{"text":"z+/.exec(text)?.[0].length ?? 0),
      }
    },
    expected: { after: ['echo × 3', 'echo × 5', 'echo × 8'], quoted: [0, 500, 500] },
    control: { why: 'The arguments are short.', given: { length: 6 }, mustFail: ['quoted'] },
  }),

  trial({
    id: 'tools/what-counts-as-repeat',
    claim:
      "Calls repeat whatever the order of their keys, and when they fail. Another tool, or the user's next message, ends the run.",
    source: reminderSource,
    given: { between: 'yielding' },
    async act(desk, { between }) {
      const count = async (...calls: Call[]): Promise<number> => reminders(await desk.turn(...calls)).length
      const [one, other] = [call('typed', { flag: 1, count: 1 }), call('typed', { count: 1, flag: 1 })]
      return {
        reordered: await count(one, other, one),
        otherTool: await count(echo('a'), echo('a'), call(between, { text: 'a' })),
        newTask: [await count(echo('b'), echo('b')), await count(echo('b'))],
      }
    },
    expected: { reordered: 1, otherTool: 0, newTask: [0, 0] },
    control: { why: 'The tool is the same.', given: { between: 'echo' }, mustFail: ['otherTool'] },
  }),

  trial({
    id: 'tools/todo-counts',
    claim:
      '`todo_write` trims items, counts them by status and lets several be in progress. A blank item or unknown status is refused.',
    source: todoSource,
    given: { status: 'in_progress' },
    async act(desk, { status }) {
      const done = ['D', 'E', 'F'].map((content): [string, string] => [content, 'completed'])
      const list = todos([' A ', 'pending'], ['B', 'in_progress'], ['C', status], ...done)
      const run = await desk.turn(list, todos([' ', 'pending']), todos(['A', 'soon']))
      return {
        counts: run.calls[0]?.result?.match(/\d+ [a-z ]+/g),
        logged: logged(run, 'todo/write', 'todos').map((items) => (items as unknown[])[0]),
        outcomes: run.calls.map(outcomeOf),
      }
    },
    expected: {
      counts: ['1 pending', '2 in progress', '3 completed'],
      logged: [{ content: 'A', status: 'pending' }],
      outcomes: ['ok', 'error', 'INVALID_ARGS'],
    },
    control: { why: 'One more item is pending.', given: { status: 'pending' }, mustFail: ['counts'] },
  }),

  trial({
    id: 'tools/todo-shown',
    claim: 'The user is shown the last list that the model wrote, until the next turn starts.',
    source: todoSource,
    given: { last: 'Sail' },
    async act(desk, { last }) {
      await desk.turn(todos(['Pack', 'pending']), todos([last, 'completed']))
      const written = await desk.query('/shown todos')
      await desk.turn()
      return { written, next: await desk.query('/shown todos') }
    },
    expected: { written: [{ content: 'Sail', status: 'completed' }], next: null },
    control: { why: 'The last list is another.', given: { last: 'Row' }, mustFail: ['written'] },
  }),
]
