import { insert } from '../../support/core/rows.ts'
import { call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { actInside, INSIDE, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/interaction/user-questions/README.md'
const trial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: ['commands', 'user-questions', ...line.providersOf('sessionProjections')],
    patches: [INSIDE, insert({ id: 'ask', name: '@deepseek-ai/dsh-tool-ask-user', config: { mode: 'timed' } })],
  }),
  needs: ['timed-questions'],
  start: startDesks,
})

const where = {
  id: 'where',
  question: 'Where to?',
  header: 'Port',
  options: [{ label: 'Brest', description: 'Near' }, { label: 'Cork' }],
}
const when = { id: 'when', question: 'When?' }
const questions = [{ ...where, multi_select: true }, when]
const shown = [{ ...where, multiSelect: true }, when]
const answers = [
  { id: 'where', selected: ['Cork'] },
  { id: 'when', selected: [], custom: 'At dawn' },
]

/** What the web app would show of the session's questions. */
const viewOf = (desk: Desk): Promise<Data> =>
  inside(
    desk,
    ({ services, agent }) => (services as Data).sessionProjections.stateOf(agent.session, 'userQuestions').questions,
  )

export default [
  trial({
    id: 'questions/timed-answered',
    claim:
      'In timed mode a prompt answer reaches the model and is kept as settled. A bad `timeout` or a repeated id is an error, and the user is not asked.',
    source,
    given: { longest: 2_147_484 },
    async act(desk, { longest }) {
      await inside(
        desk,
        ({ agent }, given) => {
          const asked: unknown[] = []
          Reflect.set(globalThis, 'asked', asked)
          ;(agent.ctx as Data).on('user-questions/request', async (request: Data) => {
            asked.push([request.questions, request.wait.timed ?? false, typeof request.wait.callId])
            return { answers: given }
          })
        },
        answers,
      )
      const inputs = [
        {},
        { timeout: -1 },
        { timeout: 2_147_483 },
        { timeout: longest },
        { timeout: 0 },
        { timeout: -2 },
        { questions: [when, when] },
      ]
      const { calls } = await desk.turn(...inputs.map((input) => call('ask_user_question', { questions, ...input })))
      const { active, settled } = await viewOf(desk)
      return {
        told: calls.map(({ error, result }) => (error ? 'error' : result)),
        asked: await inside(desk, () => Reflect.get(globalThis, 'asked')),
        kept: [active, settled.map((entry: Data) => entry.answers)],
      }
    },
    expected: {
      told: [...Array(3).fill(JSON.stringify({ answers })), ...Array(4).fill('error')],
      asked: [true, false, true].map((isTimed) => [shown, isTimed, 'string']),
      kept: [[], [answers, answers, answers]],
    },
    control: { why: 'The longest wait is allowed.', given: { longest: 60 }, mustFail: ['told', 'asked', 'kept'] },
  }),

  trial({
    id: 'questions/timed-late-answer',
    claim:
      'A question that times out is pending, also once the session is reopened. One later answer to all of its parts reaches the model and settles it.',
    source,
    given: { late: answers },
    async act(desk, { late }) {
      const [told = '{}'] = await desk.told(call('ask_user_question', { questions, timeout: 1 }))
      const { pending, callId, message } = JSON.parse(told)
      await desk.reopen()
      const named = (value: unknown): unknown => JSON.parse(JSON.stringify(value).replaceAll(callId, 'CALL'))
      const waiting = named(await viewOf(desk))
      const replies = await inside(
        desk,
        async ({ services, agent }, { id, batch }) => {
          const reply = (to: string, items: unknown[]): unknown => {
            try {
              return (services as Data).userQuestions.answer(agent, to, { answers: items })
            } catch (error) {
              return (error as Data).code
            }
          }
          const [first] = batch
          const stranger = { id: 'who', selected: [] }
          const bad = [[first], [first, first], [first, stranger], [...batch, stranger]]
          const early = [
            reply('other', batch),
            ...bad.map((items) => reply(id, items)),
            reply(id, batch),
            reply(id, batch),
          ]
          await agent.whenIdle()
          return [...early, reply(id, batch)]
        },
        { id: callId as string, batch: late },
      )
      const sent = desk.dsh.model.requests.at(-1)?.messages.findLast(({ text }) => text.startsWith('{"kind"'))
      return {
        told: [pending, /not treat this as permission/.test(message)],
        waiting,
        replies,
        sent: named(JSON.parse(sent?.text ?? '{}')),
        settled: named(await viewOf(desk)),
      }
    },
    expected: {
      told: [true, true],
      waiting: { active: [{ callId: 'CALL', questions: shown, state: 'continued' }], settled: [] },
      replies: [false, ...Array(4).fill('BAD_ANSWER'), true, 'REPLY_QUEUED', false],
      sent: {
        kind: 'answer_to_pending_question',
        tool: 'ask_user_question',
        callId: 'CALL',
        questions: shown,
        answers,
      },
      settled: { active: [], settled: [{ callId: 'CALL', answers }] },
    },
    control: {
      why: 'One part is left out.',
      given: { late: answers.slice(1) },
      mustFail: ['replies', 'sent', 'settled'],
    },
  }),

  trial({
    id: 'questions/timed-wait',
    claim:
      'A timed wait does not run out while a client shows it, and does once the client leaves. A second wait for one call, a bad time and a cancel each have their code.',
    source,
    given: { attaches: true },
    act: actInside(async ({ services, agent, outcome }, { attaches }: { attaches: boolean }) => {
      const { userQuestions } = services as Data
      const request = { agent, questions: [{ id: 'a', question: 'Sail?' }] }
      const ask = (id: string, ms: number, signal?: AbortSignal): Promise<unknown> =>
        userQuestions.askTimed({ ...request, signal }, id, ms)
      const client = new AbortController()
      let isOver = false
      const held = ask('held', 100).finally(() => (isOver = true))
      const { value } = await userQuestions.attachWait(agent, attaches ? 'held' : 'other', client.signal).next()
      const second = await outcome(() => ask('held', 1))
      await ask('later', 150)
      const whileShown = [isOver, value?.remainingMs <= 100]
      client.abort()
      const cancel = new AbortController()
      const cancelled = outcome(() => ask('cancelled', 60_000, cancel.signal))
      cancel.abort()
      const times = await Promise.all([0, 1.5, 2 ** 31].map((ms) => outcome(() => ask('bad', ms))))
      return {
        'while-shown': whileShown,
        left: await held,
        again: await ask('held', 1),
        codes: [second, await cancelled, ...times],
      }
    }),
    expected: {
      'while-shown': [false, true],
      left: { pending: true, callId: 'held' },
      again: { pending: true, callId: 'held' },
      codes: ['DUPLICATE_WAIT', 'ASK_ABORTED', ...Array(3).fill('BAD_TIMEOUT')],
    },
    control: { why: 'The client shows another call.', given: { attaches: false }, mustFail: ['while-shown'] },
  }),
]
