// Answers once the session that the body names is not running.
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { serverOf } from './server.ts'

interface Agents {
  get(sessionId: string): { status: string } | undefined
}

const LOOK_EVERY_MS = 5

export const inject = ['webServer', 'agents']

export function apply(ctx: Context): void {
  const agents: Agents = ctx.get('agents' as string)
  ctx.effect(() =>
    serverOf(ctx).register({
      kind: 'exact',
      path: '/rest',
      async handler(request, response) {
        const sessionId = await text(request)
        while (agents.get(sessionId)?.status === 'running' && !response.closed) await setTimeout(LOOK_EVERY_MS)
        response.end('rests')
      },
    }),
  )
}
