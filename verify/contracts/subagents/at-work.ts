import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { until } from 'dsh-kit'
import { historyText } from '../../support/core/sessions.ts'
import { call, outcomeOf } from '../../support/trials/desk.ts'
import { create, settled } from '../goals/goal.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { delegate, Family } from './family.ts'

const source = 'packages/subagent/subagent/README.md'
const toolSource = 'packages/subagent/tool-subagent/README.md'
const provider = 'deepseek-official'

export default [
  trial({
    id: 'subagents/stopped-with-session',
    claim:
      "A running turn and its children at work count as a session's activity, and stopping the session cancels both.",
    source,
    needs: ['subagent-activations'],
    given: { isOwn: true },
    async act(desk, { isOwn }) {
      const isOver = Promise.withResolvers<string>()
      const family = new Family(desk, () => isOver.promise)
      await inside(
        desk,
        ({ ctx, agent }, own) => {
          const events = ctx as Data
          const session = { sessionId: own ? agent.id : 'other' }
          agent.ctx.on('tools/post-execute', async ({ name }, _result, next) => {
            if (name !== 'whose') return next()
            const activity = await events.waterfall('workspace/session-activity', session, async () => [])
            const seen = activity.map(({ kind, items = [] }: Data) =>
              [kind, ...items.map(({ label }: Data) => label)].join(' '),
            )
            Reflect.set(agent, 'seenActivity', seen.toSorted())
            await events.parallel('workspace/session-stop', session)
            return next()
          })
          return null
        },
        isOwn,
      )
      const { calls } = await family.play(
        delegate('a'),
        () => until('the child to start', () => family.children.length).then(() => call('whose')),
        () => (isOver.resolve('Finished.'), 'Done.'),
      )
      const notices = await family.notices(1)
      return {
        activity: await inside(desk, ({ agent }) => Reflect.get(agent, 'seenActivity')),
        calls: calls.map(outcomeOf),
        notices,
      }
    },
    expected: { activity: ['subagent a job', 'turn'], calls: ['ok', 'ABORTED'], notices: ['was stopped'] },
    control: { why: 'Another session is meant.', given: { isOwn: false }, mustFail: ['activity', 'calls', 'notices'] },
  }),

  trial({
    id: 'subagents/places-are-freed',
    claim: 'The limit of eight is on children at work: one that has finished leaves its place to another.',
    source,
    needs: ['subagent-activations'],
    given: { later: 1 },
    async act(desk, { later }) {
      const family = new Family(desk, () => 'Finished.')
      await family.play({ calls: Array(8).fill(delegate('a')) })
      await family.notices(8)
      const { calls } = await family.play({ calls: Array(later).fill(delegate('b')) })
      return {
        outcomes: calls.map(outcomeOf),
        finished: (await family.notices(8 + calls.filter(({ error }) => !error).length)).length,
      }
    },
    expected: { outcomes: ['ok'], finished: 9 },
    control: { why: 'Two more start.', given: { later: 2 }, mustFail: ['outcomes', 'finished'] },
  }),

  trial({
    id: 'subagents/goal-waits-for-children',
    claim: "A goal's next round waits until the children at work have finished and the parent has heard of them.",
    source: 'packages/goal/goal-round-driver/README.md',
    needs: ['subagent-activations'],
    given: { tool: 'subagent' },
    async act(desk, { tool }) {
      const family: Family = new Family(desk, async (_task, step) => {
        await until("the parent's last step", () => family.parent.length >= 3)
        return step < 3 ? call('whose') : 'Finished.'
      })
      await family.play(create(1), { ...delegate('a'), tool })
      await settled(desk)
      return { order: historyText(family.parent.at(-1))?.match(/Background subagent|Round: 1/g) }
    },
    expected: { order: ['Background subagent', 'Round: 1'] },
    control: { why: 'No child starts.', given: { tool: 'whose' }, mustFail: ['order'] },
  }),

  trial({
    id: 'subagents/effort-is-chosen',
    claim:
      "With a list of allowed models, a call can choose a child's effort, but not an unknown one or one for an unlisted model. The list tool tells of allowed routes only.",
    source: toolSource,
    needs: ['subagent-models'],
    given: { effort: 'low' },
    async act(desk, { effort }) {
      const model = 'deepseek-v4-pro'
      await inside(
        desk,
        async ({ agent, load }, route) => {
          const own = agent.ctx.isolate('subagentModelSelection')
          const settings: Data = await load('tool-subagent/model-selection-settings' as never)
          await own.plugin(settings.default, { enabled: true, allowedModels: [route] } as never)
          const config = { provider: 'spawn', toolName: 'hire', modelSelectionSettings: true }
          await own.plugin((await load('tool-subagent' as never)) as never, config as never)
          return null
        },
        { provider, model },
      )
      const family = new Family(desk, () => 'Finished.')
      const lists = [{}, { provider, model }, { provider, model: 'deepseek-flash' }, { provider: 'other' }, { model }]
      const routes = [
        { reasoning_effort: effort },
        ...['vast', '', effort].map((level) => ({ provider, model, reasoning_effort: level })),
      ]
      const { calls } = await family.play({
        calls: [
          ...lists.map((input) => call('list_subagent_models', input)),
          ...routes.map((route) => ({ ...delegate('a', route), tool: 'hire' })),
        ],
      })
      await family.notices(1)
      return {
        listed: calls.slice(0, 5).map(({ error, result }) => (error ? 'error' : result?.match(/^.*(?= —)/gm))),
        hired: calls.slice(5).map(({ error }) => !error),
        sent: family.children.map((request) => [request.model, (request.params as Data).output_config?.effort]),
      }
    },
    expected: {
      listed: [
        [provider],
        [`${provider}/deepseek-v4-pro`, 'off', 'low', 'high (default)', 'max'],
        'error',
        'error',
        'error',
      ],
      hired: [false, false, false, true],
      sent: [['deepseek-v4-pro', 'low']],
    },
    control: { why: 'The effort is another.', given: { effort: 'max' }, mustFail: ['sent'] },
  }),
]
