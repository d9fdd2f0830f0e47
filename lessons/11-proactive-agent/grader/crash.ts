import { randomUUID } from 'node:crypto'
import { definePart, type Part } from 'dsh-kit'
import { Agent } from './agent.ts'
import { signed } from './delivery.ts'

export const crash: Part = definePart({
  name: 'crash',
  title: 'A crash loses nothing and repeats no comment',
  edit: ['tickets.ts', 'channel.ts'],
  needs: ['sdk'],
  steps: {
    accepted: 'a SIGKILL between acceptance and execution loses no ticket',
    running: 'a ticket that was running is run again',
    comment: 'after a SIGKILL while commenting, each ticket has one comment',
  },
  grade: (grader) =>
    Agent.with(grader, async (agent) => {
      const { step, random } = grader
      const { github } = agent
      const [running, accepted] = [agent.delivery(), agent.delivery()]
      // Other people's comments: more than a page of them.
      for (const delivery of [running, accepted])
        github.commentsOn(delivery).push(...random.words(random.int(101, 140)))

      github.commentsOn(running).unshift(`<!-- ticket ${randomUUID()} -->\nThe answer to an earlier ticket.`)

      // The first process dies with one ticket at the model, and another just acknowledged.
      agent.interfere = (delivery) => (delivery === running ? { hang: true } : undefined)
      await agent.deliver(running)
      const hasBegun = (): boolean => agent.runsOf(running) > 0
      await agent.until('the first ticket to reach the model', () => hasBegun() || github.tried.has(running.issue))
      if (!hasBegun()) throw new Error(`A ticket ended without asking the model.${agent.log}`)
      const { headers, body } = signed(accepted, agent.secret)
      const status = await agent.deliver(accepted, { headers: { ...headers, 'x-die-after-answer': '1' }, body })
      if (!step('accepted').equal(status, 202, 'status 202')) return

      // The second dies with one comment refused by GitHub, and another stored but not yet confirmed.
      agent.interfere = () => undefined
      github.faults.set(running.issue, 'down').set(accepted.issue, 'mute')
      await agent.restart()
      const stored = step('accepted', 'Store the ticket on disk before the webhook answers.')
      if (!stored.equal((await agent.ticketsOf(accepted)).length, 1, 'its ticket, after the restart')) return
      await agent.until('a comment for the accepted ticket', () => github.tried.has(accepted.issue))
      step('accepted', agent.log).equal(github.answersTo(accepted), 1, "a comment with the model's answer")

      const [interrupted] = await agent.ticketsOf(running)
      const isQueuedAgain = interrupted !== undefined && (interrupted.attempts > 1 || interrupted.state === 'queued')
      const again = step('running', 'In recover(), put each running ticket back in the queue.')
      if (
        !again.holds(isQueuedAgain, 'a second attempt', { state: interrupted?.state, attempts: interrupted?.attempts })
      )
        return
      await agent.until('a comment for the interrupted ticket', () => github.tried.has(running.issue))
      again.equal(agent.runsOf(running), 2, 'two sessions: the one that was killed, and one more')

      github.faults.clear()
      await agent.restart()
      await agent.settled()
      const marker = "Before posting again, look for this ticket's marker on every page of the issue's comments."
      step('comment', marker).equal(github.answersTo(accepted), 1, 'one comment, where GitHub had already stored it')
      step('comment', marker).equal(github.answersTo(running), 1, 'one comment, where GitHub had refused it')
      step('comment', 'A ticket that has its result must not be queued again.').equal(
        [accepted, running].map((delivery) => agent.runsOf(delivery)),
        [1, 2],
        'no further session',
      )
    }),
})
