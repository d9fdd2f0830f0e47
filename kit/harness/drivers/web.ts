import { randomUUID } from 'node:crypto'
import type { Instance, Plan } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import type { Child } from '../../process/child.ts'
import { type Ending, endingOf, observe, type Run } from '../run.ts'
import { ofType } from '../session/events.ts'
import { readSessionLogs } from '../session/log.ts'
import { delegatedEvents } from '../session/nested-calls.ts'
import { connectTo, type WebClient } from './web-client.ts'
import { type WebApp, webApp } from '../web/app.ts'
import { steadyPage } from '../web/offline.ts'

export const ON_A_FREE_PORT = ['--host', '127.0.0.1', '--port', '0', '--no-open']

/** `dsh web` on a free loopback port. */
export interface WebDriver extends WebClient, WebApp {
  readonly process: Child
  run(task: string, options?: { sessionId?: string }): Promise<Run>
  stop(signal?: NodeJS.Signals): Promise<Ending>
}

export async function startWeb(instance: Instance, launch: Launch): Promise<WebDriver> {
  const patches = [steadyPage(instance.runtime), ...(launch.patches ?? [])]
  const plan = instance.planBoot(instance.compose({ ...launch, patches }, 'web'), ON_A_FREE_PORT, launch)
  return attachWeb(instance, plan, instance.spawn(plan))
}

/** Waits for a process of the profile `web` to serve, and signs in. */
export async function attachWeb(instance: Instance, plan: Plan, child: Child): Promise<WebDriver> {
  const [, entrance = ''] = await child.prints(/^dsh web: (http:\/\/\S+)\s/m)
  const place = { home: instance.home.path, cwd: plan.workspace, during: child.during.bind(child) }
  const client = await connectTo(entrance, place)
  const { url, cookie, open, history } = client

  const run: WebDriver['run'] = (task, { sessionId = `session-${randomUUID()}` } = {}) =>
    observe(instance, plan, async () => {
      await open(sessionId)
      const lastSeq = (await history(sessionId)).at(-1)?.seq ?? -1
      await client.prompt(sessionId, task)
      const events = await child.until('the turn to end', async () => {
        const added = (await history(sessionId)).filter(({ seq }) => seq > lastSeq)
        // A turn of another origin, such as a reminder's, may end first.
        const asked = ofType(added, 'user/message').find(({ data }) => data.source?.kind === 'user')
        return (
          ofType(added, 'turn/end').some(({ seq, data }) =>
            asked ? seq > asked.seq : data.reason.kind !== 'completed',
          ) && added
        )
      })
      const delegated = delegatedEvents(readSessionLogs(instance.home.path), sessionId, events[0]?.time)
      return { sessionId, events, delegated, process: { stdout: child.stdout, stderr: child.stderr } }
    })

  return {
    ...webApp({ instance, plan, process: child, url, entrance, cookie, open }),
    ...client,
    process: child,
    run,
    stop: async (signal) => endingOf(plan, await child.stop(signal)),
  }
}
