import { until } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import { update } from '../goals/goal.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { childIn, delegate, Family } from './family.ts'

const source = 'packages/subagent/subagent/README.md'

export default [
  trial({
    id: 'subagents/notice-tells-failure',
    claim: 'The parent is told when a child has failed or run out of tokens, and not that it has finished.',
    source,
    given: { failure: { status: 400 } as Reply },
    async act(desk, { failure }) {
      const family = new Family(desk, (task) => (task === 'fail' ? failure : { text: '@@half', stop: 'max_tokens' }))
      await family.play({ calls: [delegate('fail'), delegate('ramble')] })
      const notices = (await family.notices(2)).toSorted()
      return { notices, partial: historyText(family.parent.at(-1))?.match(/@@\w+/g) }
    },
    expected: { notices: ['failed', 'ran out of room'], partial: ['@@half'] },
    control: { why: 'The first child finishes.', given: { failure: 'Fine.' }, mustFail: ['notices'] },
  }),

  trial({
    id: 'subagents/list-and-interrupt-tools',
    claim: '`list_agents` gives each child with its label and whether it runs, and `interrupt_agent` stops one.',
    source: 'packages/subagent/tool-subagent-control/README.md',
    given: { isInterrupted: true },
    async act(desk, { isInterrupted }) {
      const listed = Promise.withResolvers<Reply>()
      const family = new Family(desk, () => (isInterrupted ? { text: 'Working', hang: true } : listed.promise))
      const list = call('list_agents')
      const first = await family.play(
        list,
        delegate('long'),
        () => until('the child to start', () => family.children.length).then(() => list),
        (request) => {
          listed.resolve('Finished.')
          return isInterrupted ? call('interrupt_agent', { agent_id: childIn(request) }) : 'Done.'
        },
      )
      const notices = await family.notices(1)
      const last = await family.play(call('list_agents', { scope: 'descendants' }))
      const lists = [...first.calls, ...last.calls]
        .filter(({ tool }) => tool === 'list_agents')
        .map(({ result }) => result?.replace(desk.sessionId, 'me').replace(childIn(family.parent.at(-1)), 'child'))
      return { lists, notices }
    },
    expected: (line) => ({
      lists: [
        '(no subagents)',
        'child [running] — long job',
        `child [${line.pick({ '0.2': 'inactive', '0.1': 'ready' })}] parent=me depth=1 — long job`,
      ],
      notices: ['was stopped'],
    }),
    control: { why: 'The child is left to finish.', given: { isInterrupted: false }, mustFail: ['notices'] },
  }),

  trial({
    id: 'subagents/child-is-not-the-user',
    claim: {
      '0.2': 'A background child can neither put a question to the user nor set itself a goal.',
      '0.1':
        'A background child passes for a top-level agent: it can put a question to the user and set itself a goal.',
    },
    hazard: { '0.2': undefined, '0.1': 'Give the row `tool-subagent` a `toolFilter` that denies those tools.' },
    source,
    given: { first: call('ask_user_question', { questions: [{ id: 'a', question: 'Sail?' }] }) },
    async act(desk, { first }) {
      await desk.query('/answer [[]]')
      const calls = [first, call('create_goal', { objective: 'Roam', max_goal_rounds: 1 })]
      const family = new Family(desk, (_task, step) => [{ calls }, update('complete')][step] ?? 'Finished.')
      await family.play(delegate('ask'))
      await family.notices(1)
      const told = family.toldChildren.slice(0, 2).map((text) => /human|answers|Roam/.exec(text)?.[0])
      return { told, shown: desk.noted().length }
    },
    expected: (line) =>
      line.pick({ '0.2': { told: ['human', 'human'], shown: 0 }, '0.1': { told: ['answers', 'Roam'], shown: 1 } }),
    control: { why: 'The child asks nothing.', given: { first: call('get_goal') }, mustFail: ['told'] },
  }),

  trial({
    id: 'subagents/other-sessions-child',
    claim: "A session cannot send a message to another session's child, and does not see it in its list.",
    source,
    given: { isStranger: true },
    async act(desk, { isStranger }) {
      const owner = new Family(desk, () => 'Finished.')
      await owner.play(delegate('mine'))
      await owner.notices(1)
      const id = childIn(owner.parent.at(-1))
      const sender = new Family(isStranger ? desk.neighbour() : desk, () => 'Finished.')
      // The lines name the parameter differently.
      const send = call('send_message', { agent_id: id, subagent_id: id, message: 'Work for me.' })
      const [listed, sent] = (await sender.play({ calls: [call('list_agents'), send] })).calls
      return { listed: listed?.result?.includes(id), sent: sent?.code }
    },
    expected: { listed: false, sent: 'UNAUTHORIZED' },
    control: { why: 'The parent sends it.', given: { isStranger: false }, mustFail: ['listed', 'sent'] },
  }),

  trial({
    id: 'subagents/fork-tool',
    claim: "The stock `subagent_fork` gives a child the parent's earlier turns and its model.",
    source: 'packages/subagent/tool-subagent/README.md',
    given: { tool: 'subagent_fork' },
    async act(desk, { tool }) {
      const family = new Family(desk, () => 'Finished.')
      await family.play('@@earlier')
      const { calls } = await family.play({ ...delegate('recall'), tool })
      if (calls[0]?.result?.startsWith('started')) await family.notices(1)
      const [child] = family.children
      return { history: historyText(child)?.match(/@@\w+/g), sameModel: child?.model === family.parent[0]?.model }
    },
    expected: { history: ['@@earlier'], sameModel: true },
    control: { why: 'The tool is `subagent`.', given: { tool: 'subagent' }, mustFail: ['history'] },
  }),

  trial({
    id: 'subagents/model-is-not-chosen',
    claim: {
      '0.2': 'Unless the user has allowed it, a `subagent` call that names a model is refused.',
      '0.1': "A model that a `subagent` call names is ignored: the child uses its parent's.",
    },
    source: 'packages/subagent/tool-subagent/README.md',
    given: { call: delegate('dear', { provider: 'deepseek-official', model: 'deepseek-v4-pro' }), isTwice: false },
    async act(desk, given) {
      const family = new Family(desk, () => 'Finished.')
      const { calls } = await family.play({ calls: given.isTwice ? [given.call, given.call] : [given.call] })
      await family.notices(calls.filter(({ error }) => !error).length)
      return { children: family.children.map(({ model }) => (model === family.parent[0]?.model ? 'same' : model)) }
    },
    expected: (line) => ({ children: line.pick({ '0.2': [], '0.1': ['same'] }) }),
    control: {
      why: 'Two children start, with no model named.',
      given: { call: delegate('dear'), isTwice: true },
      mustFail: ['children'],
    },
  }),
]
