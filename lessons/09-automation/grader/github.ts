// Plays GitHub against a DSH that has the learner's webhook patch.
import { createHmac, randomUUID } from 'node:crypto'
import type { Dsh, Grader, SessionEvent } from 'dsh-kit'
import { ofType } from './support.ts'

export interface Delivery {
  id: string
  event: string
  payload: object
}

export interface Site {
  /** Gives the HTTP status. With a `key` of `null`, the delivery is not signed. */
  send(delivery: Delivery, key?: string | null): Promise<number>
  /** Waits until the delivery's session has run its turn, and gives its events. */
  turnFor(delivery: Delivery): Promise<SessionEvent[]>
  stop(): Promise<unknown>
}

export function openedIssue(number: number, title: string, repository = 'harbour/tides'): Delivery {
  const payload = { action: 'opened', issue: { number, title }, repository: { full_name: repository } }
  return { id: randomUUID(), event: 'issues', payload }
}

/** The stored sessions that this delivery started. */
export function sessionsFor(dsh: Dsh, { id }: Delivery): SessionEvent[][] {
  const logs = dsh.sessions().map(({ events }) => events)
  return logs.filter((events) => ofType(events, 'user/message').some(({ data }) => data.source?.deliveryId === id))
}

function declined({ home }: Dsh): Error {
  const causes = home.has('seen-deliveries')
    ? 'Look at your filter, and at how you decide that an id was seen.'
    : 'seenFolder does not exist: make it before you write there. Only the error EEXIST means "seen". If you have not ' +
      'got that far, look at your filter.'
  return new Error(`Your rule returned null for a new, signed delivery of an opened issue. ${causes}`)
}

export async function startSite({ file, probe, random }: Grader, dsh: Dsh): Promise<Site> {
  const secret = random.token()
  const web = await dsh.web({
    patches: [file('5-webhook/webhook.patch.yml'), [{ id: 'triage-rule', inject: ['ruleWatch'] }]],
    plugins: [probe('rule-watch')],
    env: { WEBHOOK_SECRET: secret },
  })

  async function send({ id, event, payload }: Delivery, key: string | null = secret): Promise<number> {
    const body = JSON.stringify(payload)
    const headers = new Headers({ 'content-type': 'application/json', 'x-github-event': event })
    headers.set('x-github-delivery', id)
    if (key) headers.set('x-hub-signature-256', `sha256=${createHmac('sha256', key).update(body).digest('hex')}`)
    const answer = fetch(`${web.url}/github`, { method: 'POST', headers, body })
    return (await web.process.during('an answer to a delivery', answer)).status
  }

  async function turnFor(delivery: Delivery): Promise<SessionEvent[]> {
    const failure = new RegExp(`delivery="${delivery.id}".* failed: (.*)`)
    try {
      return await web.process.until('a session', () => {
        const [, reason] = failure.exec(web.process.stderr) ?? []
        if (reason) throw new Error(`DSH answered 202, but your rule failed: ${reason}`)
        if (web.process.stderr.includes(`delivery="${delivery.id}" declined`)) throw declined(dsh)
        return sessionsFor(dsh, delivery).find((events) => ofType(events, 'turn/end').length > 0)
      })
    } catch (error) {
      if ((error as { mishap?: string }).mishap !== 'timed-out') throw error
      const sent = `a new, signed delivery of ${JSON.stringify(delivery.payload)}`
      throw new Error(`No session came of ${sent}. Did the rule return null for it?`, { cause: error })
    }
  }

  return { send, turnFor, stop: () => web.stop() }
}
