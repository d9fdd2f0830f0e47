import { definePart, type Grader, type Part } from 'dsh-kit'
import { Agent } from './agent.ts'
import type { Delivery } from './delivery.ts'

const steps = {
  stranger: "a stranger's command is refused",
  unlisted: 'so is a command or a repository that the policy does not list',
  case: 'a listed name counts in any case',
  waits: 'a ticket that needs approval waits for it, also across a restart',
  decided: 'an approved ticket runs once, and a rejected one never',
}

type Step = keyof typeof steps

export const policy: Part = definePart({
  name: 'policy',
  title: 'Who may ask for what',
  edit: ['policy.ts', 'tickets.ts'],
  needs: ['sdk'],
  steps,
  grade: (grader) =>
    Agent.with(grader, async (agent) => {
      const refused = await gradeRefusals(grader, agent)
      if (!refused || !(await gradeCase(grader, agent)) || !(await gradeApproval(grader, agent))) return
      const sessions = refused.reduce((sum, delivery) => sum + agent.runsOf(delivery), 0)
      grader.step('stranger').equal(sessions, 0, 'no session for a refused command')
    }),
})

/** Gives the deliveries, if each was refused. */
async function gradeRefusals({ step, random }: Grader<Step>, agent: Agent): Promise<Delivery[] | undefined> {
  const { repository, owner, member, write, gated } = agent.names
  const cases: [Step, string, Partial<Delivery>][] = [
    ['stranger', "a stranger's command on a listed user's issue", { user: random.token(), issueAuthor: owner }],
    ['stranger', "a stranger's command that needs approval", { user: random.token(), command: gated }],
    ['stranger', 'a login that starts with a listed one', { user: `${member}-2` }],
    ['stranger', 'a login that is the start of a listed one', { user: member.slice(0, -1) }],
    ['stranger', 'a user who is listed for another command only', { command: write }],
    ['unlisted', 'an unknown command', { user: owner, command: random.token() }],
    ['unlisted', 'the command "constructor"', { user: owner, command: 'constructor' }],
    ['unlisted', 'another repository of the same owner', { user: owner, repository: `${repository}-2` }],
  ]
  const deliveries: Delivery[] = []
  for (const [id, what, fields] of cases) {
    const delivery = agent.delivery(fields)
    const status = await agent.deliver(delivery)
    const states = (await agent.ticketsOf(delivery)).map(({ state }) => state)
    const isRefused = status < 500 && states.every((state) => state === 'refused')
    const advice = `Refuse unless the repository, the command and its user are all listed, each by its whole name.`
    if (!step(id, advice + agent.log).holds(isRefused, `a refusal of ${what}`, { status, states })) return undefined
    deliveries.push(delivery)
  }
  return deliveries
}

/** It asks for the command that needs approval, and rejects it, so that no session runs. */
async function gradeCase({ step }: Grader<Step>, agent: Agent): Promise<boolean> {
  const { owner, repository, gated } = agent.names
  const delivery = agent.delivery({ user: owner.toUpperCase(), repository: repository.toUpperCase(), command: gated })
  const status = await agent.deliver(delivery)
  const [ticket] = await agent.ticketsOf(delivery)
  await agent.manage(`/${ticket?.id}/decision`, { decision: 'reject' })
  const advice = "GitHub's names are the same in any case. Compare both names with `lists`."
  return step('case', advice).equal(status, 202, `status 202 for ${delivery.user} on ${delivery.repository}`)
}

async function gradeApproval({ step, random }: Grader<Step>, agent: Agent): Promise<boolean> {
  const asked = { user: agent.names.owner, command: agent.names.gated }
  const [approved, rejected] = [agent.delivery(asked), agent.delivery(asked)]
  // The ticket of the step before still waits if `decide` is not written yet.
  const earlier = (await agent.tickets('')).map(({ delivery }) => delivery)
  await agent.deliver(approved)
  await agent.deliver(rejected)

  async function bothWait(advice: string): Promise<boolean> {
    await agent.settled()
    const listed = (await agent.tickets('')).map(({ delivery }) => delivery).filter((id) => !earlier.includes(id))
    const waits = step('waits', advice)
    return (
      waits.equal([agent.runsOf(approved), agent.runsOf(rejected)], [0, 0], 'no session before a decision') &&
      waits.equal(listed, [approved.id, rejected.id], 'GET /tickets lists the two that wait, and no other')
    )
  }
  if (!(await bothWait("Where the rule has needsApproval, the verdict's state is waiting."))) return false
  await agent.restart()
  if (!(await bothWait('recover() must leave a waiting ticket alone.'))) return false

  const decide = async (delivery: Delivery | undefined, decision: string, token?: string): Promise<number> => {
    const tickets = delivery
      ? await agent.ticketsOf(delivery)
      : (await agent.tickets()).filter(({ state }) => state === 'refused')
    return (await agent.manage(`/${tickets[0]?.id}/decision`, { decision }, token)).status
  }
  const decided = step('decided', "Update the one ticket with this id, and only WHERE state = 'waiting'.")
  const isTaken =
    decided.equal(await decide(approved, 'approve', random.token()), 401, 'status 401 without the admin token') &&
    decided.equal(await decide(approved, 'perhaps'), 400, 'status 400 for a decision that is neither') &&
    decided.equal(await decide(rejected, 'reject'), 200, 'status 200 for a rejection') &&
    decided.equal(await decide(rejected, 'approve'), 409, 'status 409 for approving a rejected ticket') &&
    decided.holds(
      [404, 409].includes(await decide(undefined, 'approve')),
      'no way to approve a refused ticket',
      'it was approved',
    ) &&
    decided.equal(await decide(approved, 'approve'), 200, 'status 200 for an approval')
  if (!isTaken) return false
  await agent.settled()
  return (
    decided.equal(await decide(approved, 'approve'), 409, 'status 409 for a second approval') &&
    step('decided', agent.log).equal(
      {
        approved: agent.runsOf(approved),
        comments: agent.github.answersTo(approved),
        rejected: agent.runsOf(rejected),
      },
      { approved: 1, comments: 1, rejected: 0 },
    )
  )
}
