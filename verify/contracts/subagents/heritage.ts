import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { historyText } from '../../support/core/sessions.ts'
import { programTrial } from '../code-mode/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { delegate, Family } from './family.ts'

export default [
  trial({
    id: 'subagents/fork-has-every-turn',
    claim: "A forked child has each of its parent's finished turns, in order, even one that failed.",
    source: 'packages/subagent/subagent-fork-in-process/README.md',
    given: { tool: 'subagent_fork' },
    async act(desk, { tool }) {
      await desk.play(['@@answer'], '@@one')
      await desk.play([], '@@two')
      await desk.play([{ status: 400 }], '@@three')
      const family = new Family(desk, () => 'Finished.')
      const { calls } = await family.play({ ...delegate('recall'), tool })
      if (calls[0]?.result?.startsWith('started')) await family.notices(1)
      return { history: historyText(family.children[0])?.match(/(?<=@@)\w+/g) }
    },
    expected: { history: ['one', 'answer', 'two', 'three'] },
    control: { why: 'The child is spawned.', given: { tool: 'subagent' }, mustFail: ['history'] },
  }),

  programTrial({
    id: 'subagents/policy-is-fixed',
    claim: "A child starts with its parent's sandbox mode and the approval policy `never`, both logged as delegated.",
    source: 'packages/subagent/subagent/README.md',
    given: { preset: 'read-only' },
    async act(desk, { preset }) {
      await desk.command(`/permission ${preset}`)
      await inside(desk, ({ services, agent, eventsOf }) => {
        agent.ctx.on('subagent/start', ({ id }) => {
          const events: readonly Data[] = eventsOf(services.agents.get(id)?.session as never)
          const last = (wanted: string): unknown => events.findLast(({ type }) => type === wanted)?.data
          Reflect.set(agent, 'childPolicy', [last('sandbox/mode'), last('approval/policy')])
        })
        return null
      })
      const family = new Family(desk, () => 'Finished.')
      await family.play(delegate('a'))
      await family.notices(1)
      return { logged: await inside(desk, ({ agent }) => Reflect.get(agent, 'childPolicy')) }
    },
    expected: {
      logged: [
        { mode: 'read-only', source: 'delegation' },
        { policy: 'never', source: 'delegation' },
      ],
    },
    control: { why: 'The parent has full access.', given: { preset: 'danger-full-access' }, mustFail: ['logged'] },
  }),
]
