// Two call channels: one for this machine alone, and one for every trusted host.
import type { Context } from '@deepseek-ai/cordis'

interface Connection {
  rpc: { handle(channel: string, handler: () => Promise<object>, options: { authority: string }): void }
}

export const inject = ['connection', 'webServer']

export function apply(ctx: Context): void {
  const { rpc }: Connection = ctx.get('connection' as string)
  for (const authority of ['loopback', 'trusted-host'])
    rpc.handle(`/${authority}`, async () => ({ ok: true, value: null }), { authority })
}
