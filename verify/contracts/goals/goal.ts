import { type ToolCall, until } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { call, type Desk, outcomeOf } from '../../support/trials/desk.ts'

interface Goal {
  id: string
  revision: number
  objective: string
  phase: string
  roundsStarted: number
  maxGoalRounds: number
  activation: string
  blockedReason?: { code: string; message: string }
}

export const create = (max_goal_rounds?: number, objective = 'Sail'): Reply =>
  call('create_goal', { objective, max_goal_rounds })

/** Updates the goal as the model last saw it. */
export const update =
  (action: string, fields: object = {}): Reply =>
  ({ messages }: ModelRequest) => {
    const last = messages.findLast(({ text }) => text.startsWith('{"goal":{'))
    const { id = 'none', revision = 1 } = last ? JSON.parse(last.text).goal : {}
    return call('update_goal', { goal_id: id, revision, action, ...fields })
  }

function describe({ phase, roundsStarted, maxGoalRounds, activation, blockedReason }: Goal): string {
  return [phase, `${roundsStarted}/${maxGoalRounds}`, activation, blockedReason?.code].filter(Boolean).join(' ')
}

/** The revision, objective and state that a goal tool reports, or else its error's code. */
export function reported(one: ToolCall): string {
  if (one.error) return outcomeOf(one)
  const { goal, activation } = JSON.parse(one.result ?? '')
  return goal ? `${goal.revision} ${goal.objective} ${describe({ ...goal, activation })}` : 'none'
}

/** The goal's state, once no further round can come. */
export async function settled(desk: Desk): Promise<string> {
  return until('the goal to stop', async () => {
    const goal = await desk.query<Goal | null>('/goal-state')
    return goal?.activation !== 'armed' && (goal ? describe(goal) : 'none')
  })
}

/** Plays a task and the rounds that follow it. Gives the goal's last state, and the model's requests. */
export async function pursue(desk: Desk, replies: Reply[]): Promise<{ state: string; requests: ModelRequest[] }> {
  const before = desk.dsh.model.requests.length
  await desk.play(replies)
  return { state: await settled(desk), requests: desk.dsh.model.requests.slice(before) }
}
