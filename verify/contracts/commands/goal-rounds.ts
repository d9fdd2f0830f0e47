import { callTool, defineContract, until } from 'dsh-kit'

export default defineContract({
  id: 'commands/goal-rounds',
  claim:
    'A goal gets turns that nobody asked for up to its limit, which the model cannot raise in them, and is then blocked.',
  source: 'packages/goal/goal-round-driver/README.md',
  setup: { profile: 'bare', rows: ['commands', 'goal', 'command-goal', 'goal-round-driver', 'tool-goal'] },
  given: { rounds: 2 },
  async run({ dsh, given, check }) {
    const sessionId = 'session-goal'
    const told: string[] = []
    let goal: { id: string; revision: number } | undefined
    dsh.model.script(({ number, results: [result] }) => {
      if (number === 1) return callTool('create_goal', { objective: 'Sail', max_goal_rounds: given.rounds })
      if (!result)
        return callTool('update_goal', {
          goal_id: goal?.id,
          revision: goal?.revision,
          action: 'edit',
          max_goal_rounds: 3,
        })
      if (goal) told.push(result.text)
      else goal = JSON.parse(result.text).goal
      return 'Not there yet.'
    })
    const warm = await dsh.warm()
    await warm.run('Sail.', { sessionId })
    const state = await until('the goal to stop, or to pass its limit', async () => {
      const { final = '' } = await warm.command('/goal', { sessionId })
      return (!final.includes('Status: active') || told.length > 3) && final
    })
    check('stopped').equal(state.match(/^(?:Status|Rounds): .*/gm), ['Status: blocked', 'Rounds: 2/2'])
    check('refused').equal(
      told.map((text) => text.includes('requires a direct human turn')),
      [true, true],
    )
  },
  control: { why: 'The limit is one round.', given: { rounds: 1 }, mustFail: ['stopped', 'refused'] },
})
