import { until } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import { call, outcomeOf } from '../../support/trials/desk.ts'
import { echo } from '../agent/boot.ts'
import { programTrial } from '../code-mode/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { childIn, delegate, Family } from './family.ts'

const source = 'packages/subagent/subagent/README.md'
const toolSource = 'packages/subagent/tool-subagent/README.md'

/** Once the child is at work, has the plugin carry out these orders, with the child's id for `CHILD`. */
const ordering =
  (family: Family, ...orders: string[]): Reply =>
  async (request) => {
    await until('the child to start', () => family.children.length)
    return { calls: orders.map((order) => echo(order.replace('CHILD', childIn(request)))) }
  }

export default [
  trial({
    id: 'subagents/user-interrupts',
    claim: 'The user can interrupt a child only in the name of its own parent, which is then told that it was stopped.',
    source,
    given: { stranger: 'session-stranger' },
    async act(desk, { stranger }) {
      await desk.query('/obey-echo')
      const family = new Family(desk, () => ({ text: 'Working', hang: true }))
      await family.play(delegate('long'), ordering(family, `interrupt CHILD ${stranger}`.trim(), 'interrupt CHILD'))
      return { outcomes: desk.noted(), notices: await family.notices(1) }
    },
    expected: { outcomes: ['UNAUTHORIZED', 'ok'], notices: ['was stopped'] },
    control: { why: 'Both name the parent.', given: { stranger: '' }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'subagents/drain',
    claim: "Draining a session's descendants ends those at work, and lets it start no more.",
    source,
    given: { order: 'drain' },
    async act(desk, { order }) {
      await desk.query('/obey-echo')
      const isOver = Promise.withResolvers<string>()
      const family = new Family(desk, () => isOver.promise)
      const finish: Reply = () => (isOver.resolve('Finished.'), 'Done.')
      const { calls } = await family.play(
        delegate('a'),
        ordering(family, order),
        call('list_agents'),
        delegate('b'),
        finish,
      )
      return { running: calls[2]?.result?.includes('[running]'), next: calls.map(outcomeOf)[3] }
    },
    expected: { running: false, next: 'DRAINING' },
    control: { why: 'Nothing drains.', given: { order: 'wait' }, mustFail: ['running', 'next'] },
  }),

  trial({
    id: 'subagents/user-writes-to-child',
    claim:
      "The user's message wakes a finished child with its history, but only when sent through that child's own parent.",
    source,
    needs: ['subagent-activations'],
    given: { isStranger: true },
    async act(desk, { isStranger }) {
      const family = new Family(desk, (_task, step) => `@@answer${step}`)
      await family.play(delegate('a'))
      await family.notices(1)
      const line = `/write-to ${childIn(family.parent.at(-1))}`
      const outcomes = [await (isStranger ? desk.neighbour() : desk).query(line), await desk.query(line)]
      return { outcomes, history: historyText(family.children[1])?.match(/(?<=@@)\w+/g) }
    },
    expected: { outcomes: ['subagent/unauthorized', 'ok'], history: ['answer0', 'hello'] },
    control: { why: 'Both go through the parent.', given: { isStranger: false }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'subagents/allowed-models',
    claim:
      'Where the user has allowed a list of models, only those are listed, and a child can be started on no other.',
    source: toolSource,
    needs: ['subagent-models'],
    given: { allowed: 'deepseek-v4-pro' },
    async act(desk, { allowed }) {
      await desk.query(`/allow-model ${allowed}`)
      const provider = 'deepseek-official'
      const routes = [
        { provider, model: 'deepseek-flash' },
        { model: 'deepseek-v4-pro' },
        { provider, model: 'deepseek-v4-pro' },
      ]
      const family = new Family(desk, () => 'Finished.')
      const hires = routes.map((route) => ({ ...delegate('a', route), tool: 'hire' }))
      const [listed, ...hired] = (await family.play({ calls: [call('list_subagent_models', { provider }), ...hires] }))
        .calls
      return {
        listed: listed?.result?.match(/^\S+/gm),
        outcomes: hired.map(outcomeOf),
        models: family.children.map(({ model }) => model),
      }
    },
    expected: {
      listed: ['deepseek-official/deepseek-v4-pro'],
      outcomes: ['error', 'error', 'ok'],
      models: ['deepseek-v4-pro'],
    },
    control: {
      why: 'Another model is allowed.',
      given: { allowed: 'deepseek-flash' },
      mustFail: ['listed', 'outcomes', 'models'],
    },
  }),

  trial({
    id: 'subagents/cut-fork',
    claim: {
      '0.2': 'When a forked child runs out of tokens, a notice says so and gives what it had said.',
      '0.1': 'When a forked child runs out of tokens, the call is an error that says so and gives what it had said.',
    },
    source: toolSource,
    given: { answer: { text: '@@half', stop: 'max_tokens' } as Reply },
    async act(desk, { answer }) {
      const family = new Family(desk, () => answer)
      const { calls } = await family.play({ ...delegate('a'), tool: 'subagent_fork' })
      return { told: [calls[0]?.error, historyText(family.parent.at(-1))?.match(/out of room|token limit|@@half/g)] }
    },
    expected: (line) => ({
      told: line.pick({ '0.2': [false, ['out of room', '@@half']], '0.1': [true, ['token limit', '@@half']] }),
    }),
    control: { why: 'The child finishes.', given: { answer: '@@half' }, mustFail: ['told'] },
  }),

  programTrial({
    id: 'subagents/child-folder',
    claim: "A child works in the `cwd` that its call names, from the parent's folder, and else in the parent's own.",
    source: toolSource,
    needs: ['sandbox', 'working-directory'],
    given: { cwd: 'sub' },
    async act(desk, { cwd }) {
      desk.write({ 'sub/.keep': '' })
      const family = new Family(desk, (task, step) =>
        step === 0 ? call('write', { file_path: task, content: '' }) : 'Finished.',
      )
      await family.play({ calls: [delegate('a', { cwd }), delegate('b')] })
      await family.notices(2)
      return { written: ['a', 'b', 'sub/a', 'sub/b'].filter((path) => desk.read(path) !== undefined) }
    },
    expected: { written: ['b', 'sub/a'] },
    control: { why: "The folder is the parent's.", given: { cwd: '.' }, mustFail: ['written'] },
  }),
]
