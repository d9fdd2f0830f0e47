import { historyText } from '../../support/core/sessions.ts'
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/goal/goal-round-driver/README.md'

interface Race {
  /** Whether the change comes before the driver has checked its round, or while other plugins do. */
  isEarly: boolean
  edits: boolean
}

/** A goal of one round is edited just as that round starts, with a note waiting beside it. */
async function raced(desk: Desk, race: Race): Promise<{ state: unknown; sent: unknown }> {
  const requests: unknown[] = []
  desk.dsh.model.script((request) => {
    requests.push(
      historyText(request)
        ?.match(/Objective: .*|Round: .*|Mind the fog/g)
        ?.toSorted(),
    )
    return 'Done.'
  })
  const state = await inside(
    desk,
    async ({ ctx, services, agent, load, soon }, { isEarly, edits }) => {
      const { createUserMessage }: Data = await load('llm' as never)
      const store = await ctx.plugin(((await load('goal' as never)) as Data).default)
      const driver = await ctx.plugin((await load('goal-round-driver' as never)) as never, {} as never)
      const { goals } = services as Data
      const stop = agent.ctx.on(
        'agent/pre-step',
        (_step, next) => {
          stop()
          const { id, revision } = goals.get(agent)
          if (edits) goals.edit(agent, { id, revision }, { objective: 'Row' })
          return next()
        },
        { prepend: isEarly },
      )
      try {
        agent.inject(
          createUserMessage({ content: [{ type: 'text', text: 'Mind the fog.' }], source: { kind: 'user' } }),
        )
        goals.create(agent, { objective: 'Sail', maxGoalRounds: 1 })
        await soon(() => goals.get(agent).phase !== 'active')
        await agent.whenIdle()
        const { phase, roundsStarted, blockedReason } = goals.get(agent)
        return [phase, roundsStarted, blockedReason?.code]
      } finally {
        await driver.dispose()
        await store.dispose()
      }
    },
    race,
  )
  return { state, sent: requests }
}

const outcome = { state: ['blocked', 1, 'round-limit'], sent: [['Mind the fog', 'Objective: "Row"', 'Round: 1/1']] }

export default trial({
  id: 'goals/edit-overtakes-round',
  claim:
    'If a goal is edited just as a round starts, the model never gets the old objective, no round is spent on it, and waiting context is kept.',
  source,
  given: { edits: true },
  act: async (desk, { edits }) => ({
    early: await raced(desk, { isEarly: true, edits }),
    late: await raced(desk.neighbour(), { isEarly: false, edits }),
  }),
  expected: { early: outcome, late: outcome },
  control: { why: 'The goal is not edited.', given: { edits: false }, mustFail: ['early', 'late'] },
})
