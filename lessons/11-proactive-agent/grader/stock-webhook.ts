import { type Grader, say, until } from 'dsh-kit'
import { patienceMs } from './agent.ts'
import { newDelivery, send, signed } from './delivery.ts'

/** Sends one delivery twice to DSH's own webhook, and counts the sessions that ask the model about it. */
export async function sessionsOfStockWebhook(grader: Grader): Promise<{ statuses: number[]; sessions: number }> {
  const secret = grader.random.token()
  const route = { source: 'lesson', path: '/github', secretEnv: 'WEBHOOK_SECRET', maxBodyBytes: 65_536 }
  const rows = [
    { id: 'webhook', name: '@deepseek-ai/dsh-webhook' },
    { id: 'webhook-github', name: '@deepseek-ai/dsh-webhook-github', config: route },
  ]
  const dsh = await grader.open({
    model: () => say('Done.'),
    plugins: [grader.probe('every-comment')],
    patches: [[{ insert: rows }]],
    env: { WEBHOOK_SECRET: secret },
    timeoutMs: patienceMs(grader),
  })
  const web = await dsh.web()
  const delivery = newDelivery(grader, { repository: 'example/widgets', user: 'alice', command: 'explain' })
  const deliver = (): Promise<number> => send(web.url + route.path, signed(delivery, secret), patienceMs(grader))
  const statuses = [await deliver(), await deliver()]

  const sessions = (): number => {
    const asked = dsh.model.requests.filter(({ kind, user }) => kind === 'turn' && user.includes(delivery.id))
    return new Set(asked.map(({ session }) => session)).size
  }
  // If the second session never comes, the count says so.
  await until('two sessions', () => sessions() >= 2, patienceMs(grader)).catch(() => {})
  const observed = { statuses, sessions: sessions() }
  await dsh.close()
  return observed
}
