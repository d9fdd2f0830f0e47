import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { call } from '../../support/trials/desk.ts'
import { libraryTrial } from '../model/boot.ts'
import { teamTrial as trial } from './boot.ts'

const source = 'packages/plan/plan-mode/README.md'
const askSource = 'packages/interaction/user-questions/README.md'
const APPROVE = { id: 'plan-review', selected: ['Approve'] }

export default [
  trial({
    id: 'questions/plan-review-form',
    claim:
      'A review offers "Approve" and "Keep planning", and is marked as one. Two answers to it approve nothing, and an approval is not told to the model as a switch by the user.',
    source,
    given: { first: [APPROVE, APPROVE] },
    async act(desk, { first }) {
      await desk.query(`/answer ${JSON.stringify([first, [APPROVE]])}`)
      await desk.command('/plan')
      const exit = call('exit_plan_mode', { plan: '\n# Sail' })
      const { calls, requests } = await desk.play([exit, exit])
      const [question] = desk.noted<Data[]>()[0] ?? []
      return {
        form: [question?.options.map(({ label }: Data) => label), question?.intent.kind, question?.intent.approve],
        approved: calls.map(({ error, result }) => !error && /approved/.test(result ?? '')),
        told: requests.at(-1)?.messages.some(({ text }) => text.includes('switched this session')),
      }
    },
    expected: { form: [['Approve', 'Keep planning'], 'plan-review', 'Approve'], approved: [false, true], told: false },
    control: { why: 'The first answer is single.', given: { first: [APPROVE] }, mustFail: ['approved'] },
  }),

  trial({
    id: 'questions/plan-pending-is-shown',
    claim: '`/plan` during a turn is answered and shown as pending until the next step, and `/plan off` takes it back.',
    source,
    given: { lines: ['/plan', '/plan off', '/plan off', '/plan'] },
    async act(desk, { lines }) {
      desk.script([call('echo', { text: 'a' })])
      return inside(
        desk,
        async ({ services, agent, load }, orders) => {
          const { createUserMessage }: Data = await load('llm' as never)
          const { commands, sessionProjections, planMode } = services as Data
          const state = (): unknown[] => [sessionProjections.snapshot(agent.session).values.plan, planMode.get(agent)]
          const answers: unknown[] = []
          const during: unknown[] = []
          agent.ctx.on('tools/post-execute', async ({ signal }, _result, next) => {
            for (const line of orders) {
              const { result } = await commands.execute(agent, line, [], signal)
              answers.push(/next step|cancelled|already/.exec(result.text)?.[0])
              during.push(state())
            }
            return next()
          })
          agent.followup(createUserMessage({ content: [{ type: 'text', text: 'Go.' }], source: { kind: 'user' } }))
          await agent.whenIdle()
          return { answers, during, after: state() }
        },
        lines,
      )
    },
    expected: {
      answers: ['next step', 'cancelled', 'already', 'next step'],
      during: [true, false, false, true].map((pending) => [
        { active: false, pending },
        { active: false, pending },
      ]),
      after: [{ active: true, pending: false }, { active: true }],
    },
    control: {
      why: 'It is taken back last.',
      given: { lines: ['/plan', '/plan off'] },
      mustFail: ['answers', 'after'],
    },
  }),

  libraryTrial({
    id: 'questions/plan-config',
    claim: "Plan mode's row needs a `section` with text in it, and takes no other key.",
    source,
    given: { more: { sections: 'a' } as object },
    act: actInside(async ({ load, outcome }, { more }: { more: object }) => {
      const { resolveConfig }: Data = await load('plan-mode' as never)
      const configs = [{ section: 'Plan.' }, {}, { section: ' ' }, { section: 'Plan.', ...more }]
      return {
        outcomes: await Promise.all(
          configs.map((one) => outcome(() => resolveConfig(one), /string|non-empty|unknown/)),
        ),
      }
    }),
    expected: { outcomes: ['ok', 'string', 'non-empty', 'unknown'] },
    control: { why: 'There is no other key.', given: { more: {} }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'questions/cancel-reaches-the-user',
    claim:
      'A question and a plan review name their agent, and are withdrawn when its turn is cancelled. An agent that is not live cannot ask.',
    source: askSource,
    given: { cancels: true },
    async act(desk, { cancels }) {
      await desk.query('/answer []')
      await desk.command('/plan')
      desk.script([
        call('ask_user_question', { questions: [{ id: 'a', question: 'Sail?' }] }),
        call('exit_plan_mode', { plan: '# Sail' }),
      ])
      return inside(
        desk,
        async ({ services, agent, load, outcome }, isCancelled) => {
          const { createUserMessage }: Data = await load('llm' as never)
          const { userQuestions } = services as Data
          const asked: unknown[] = []
          async function ask(request: Data): Promise<object> {
            if (isCancelled) agent.cancel({ kind: 'user' })
            asked.push([request.agent === agent, request.signal?.aborted])
            return { answers: [] }
          }
          const leave =
            userQuestions.registerProvider?.({ ask }) ?? (agent.ctx as Data).on('user-questions/request', ask)
          try {
            for (const text of ['One.', 'Two.']) {
              agent.followup(createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } }))
              await agent.whenIdle()
            }
            const request = { agent: { id: agent.id }, questions: [{ id: 'a', question: 'Sail?' }] }
            return { stranger: await outcome(() => userQuestions.ask(request)), asked }
          } finally {
            await leave()
          }
        },
        cancels,
      )
    },
    expected: {
      stranger: 'CALLER_NOT_LIVE',
      asked: [
        [true, true],
        [true, true],
      ],
    },
    control: { why: 'Nothing cancels.', given: { cancels: false }, mustFail: ['asked'] },
  }),

  trial({
    id: 'questions/failures-keep-their-code',
    claim:
      "A client's refusal keeps its code though it arrives as plain data, and whatever else it throws after a cancel is `ASK_ABORTED`.",
    source: askSource,
    needs: ['timed-questions'],
    given: { name: 'UserQuestionError' },
    act: actInside(async ({ services, agent, load }, { name }: { name: string }) => {
      const { UserQuestionError }: Data = await load('user-questions' as never)
      const failures = []
      const plain = { name, message: 'Dismissed', code: 'ASK_CANCELLED' }
      for (const [thrown, aborts] of [[plain], [plain, true], [new Error('lost'), true], [new Error('lost')]]) {
        const stop = new AbortController()
        const fail = async (): Promise<never> => {
          if (aborts) stop.abort()
          throw thrown
        }
        const leave = (agent.ctx as Data).on('user-questions/request', fail, { prepend: true })
        const request = { agent, signal: stop.signal, questions: [{ id: 'a', question: 'Sail?' }] }
        const error = await (services as Data).userQuestions.ask(request).catch((reason: unknown) => reason)
        failures.push(error instanceof UserQuestionError ? error.code : error.message)
        leave()
      }
      return { failures }
    }),
    expected: { failures: ['ASK_CANCELLED', 'ASK_CANCELLED', 'ASK_ABORTED', 'lost'] },
    control: { why: 'The refusal is of another kind.', given: { name: 'Error' }, mustFail: ['failures'] },
  }),

  trial({
    id: 'questions/pictures-with-commands',
    claim:
      'Attachments go to the model with `/plan` and with an objective of `/goal`. `/plan off` and `/goal pause` refuse them, and change nothing.',
    source,
    given: { count: 1 },
    async act(desk, { count }) {
      desk.script([])
      return inside(
        desk,
        async ({ services, agent }, number) => {
          const { commands, goals, planMode } = services as Data
          // What a command does with an attachment does not depend on its kind.
          const attachments = Array.from({ length: number }, () => ({ type: 'text', text: 'chart' }))
          const sent: unknown[] = []
          agent.ctx.on('agent/inbox/inserted', ({ message }) => {
            if (message.source.kind === 'user') sent.push(message.content.map(({ text }: Data) => text.split(' ')[0]))
          })
          const run = (name: string, rawInput: string): string =>
            commands.find(agent, name).handler({ agent, rawInput, attachments }).kind
          const kinds = [run('plan', ''), run('plan', 'Chart'), run('plan', 'off')]
          kinds.push(run('goal', 'Sail'), run('goal', 'edit Row'), run('goal', 'pause'))
          const state = [planMode.get(agent).active, goals.get(agent).phase]
          goals.clear(agent, goals.get(agent))
          await agent.whenIdle()
          return { kinds, sent, state }
        },
        count,
      )
    },
    expected: {
      kinds: ['success', 'success', 'error', 'success', 'success', 'error'],
      sent: [['chart'], ['chart', 'Chart'], ['chart', 'Reference'], ['chart', 'Reference']],
      state: [true, 'active'],
    },
    control: { why: 'Nothing is attached.', given: { count: 0 }, mustFail: ['kinds', 'sent', 'state'] },
  }),
]
