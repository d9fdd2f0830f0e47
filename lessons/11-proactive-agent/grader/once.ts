import { randomUUID } from 'node:crypto'
import { definePart, type Part } from 'dsh-kit'
import { Agent, patienceMs } from './agent.ts'
import { type Delivery, sendAtOnce, signed } from './delivery.ts'
import { sessionsOfStockWebhook } from './stock-webhook.ts'

const ONCE = { tickets: 1, sessions: 1, comments: 1 }

export const once: Part = definePart({
  name: 'once',
  title: 'One delivery, one ticket',
  edit: ['tickets.ts'],
  needs: ['sdk', 'web', 'webhook'],
  steps: {
    stock: "DSH's own webhook runs a repeated delivery again",
    signed: 'a signed delivery is accepted; a forged or malformed one is not',
    row: 'duplicates in a row run once',
    ten: 'ten duplicates at once run once',
    restart: 'a duplicate after a restart does not run',
    distinct: 'a new delivery with the same words does run',
  },
  async grade(grader) {
    const { step, random } = grader
    step('stock', 'This step runs none of your code: it shows what the rest of the lesson mends.').equal(
      await sessionsOfStockWebhook(grader),
      { statuses: [202, 202], sessions: 2 },
    )

    await Agent.with(grader, async (agent) => {
      /** Every copy must be acknowledged, or GitHub shows the delivery as failed. */
      async function ranOnce(
        id: 'row' | 'ten' | 'restart',
        delivery: Delivery,
        statuses: number[],
        advice: string,
      ): Promise<boolean> {
        const check = step(id, advice + agent.log)
        const tickets = (await agent.ticketsOf(delivery)).length
        const isAcknowledged = statuses.every((status) => status >= 200 && status < 300)
        if (!check.holds(isAcknowledged, 'a 2xx status for every copy', statuses)) return false
        if (!check.equal(tickets, 1, 'one ticket for the delivery')) return false
        await agent.settled()
        const observed = { tickets, sessions: agent.runsOf(delivery), comments: agent.github.answersTo(delivery) }
        return step(id, advice + agent.log).equal(observed, ONCE)
      }

      const first = agent.delivery()
      const raw = step('signed', 'Check the signature over the bytes as they came, before anything else.')
      const forged = signed(first, random.token())
      const unsigned = { ...forged, headers: { ...forged.headers, 'x-hub-signature-256': '' } }
      raw.equal(await agent.deliver(first, forged), 401, 'status 401 for the signature of another secret')
      raw.equal(await agent.deliver(first, unsigned), 401, 'status 401 for an empty signature')
      raw.equal(await agent.deliver(first, signed(first, agent.secret, '{"action":')), 400, 'status 400 for bad JSON')
      raw.equal(await agent.tickets(), [], 'no ticket from any of those')
      const status = await agent.deliver(first)
      if (status === 500) {
        const cure = 'ON CONFLICT needs a UNIQUE column to conflict on.'
        throw new Error(
          `The signature was accepted, and then your code threw. ${agent.log.includes('ON CONFLICT') ? cure : ''}${agent.log}`,
        )
      }
      if (!raw.equal(status, 202, 'status 202 for a signed body with spaces in it')) return

      const unique = "Make the delivery's id UNIQUE, and insert with ON CONFLICT DO NOTHING."
      if (!(await ranOnce('row', first, [await agent.deliver(first), await agent.deliver(first)], unique))) return

      const burst = agent.delivery()
      const statuses = await sendAtOnce(agent.webhookUrl, signed(burst, agent.secret), 10, patienceMs(grader))
      const race = 'Between a check and an insert, another request can pass the same check. Use one statement.'
      if (!step('ten', race + agent.log).equal(statuses.length, 10, 'ten answers')) return
      if (!(await ranOnce('ten', burst, statuses, race))) return
      const late = 'A duplicate can come after its ticket is done, and after other deliveries.'
      if (!(await ranOnce('row', first, [await agent.deliver(first)], late))) return

      await agent.restart()
      const disk = "What is only in memory dies with the process. Keep each delivery's id in the database."
      if (!(await ranOnce('restart', first, [await agent.deliver(first)], disk))) return

      await agent.deliver({ ...first, id: randomUUID(), commentId: first.commentId + 1 })
      await agent.settled()
      step('distinct', "Someone may ask the same thing twice. Tell deliveries apart by GitHub's id.").equal(
        { sessions: agent.runsOf(first), comments: agent.github.answersTo(first) },
        { sessions: 2, comments: 2 },
      )
    })
  },
})
