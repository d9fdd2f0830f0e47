// Gives one session a source of resources, which answers with the request that it got and a binary item.
import type { Context } from '@deepseek-ai/cordis'
import { offerCommands } from '../../../support/core/plugins/commands.ts'

interface Resources {
  register(server: string, provider: { request(request: object): Promise<object> }): () => unknown
}

export const inject = ['commands']

export function apply(ctx: Context): void {
  const undoes: (() => unknown)[] = []
  offerCommands(ctx, {
    shelve(agent, server) {
      const resources = agent.ctx.get('mcpResources') as Resources
      undoes.push(resources.register(server, { request: async (request) => ({ request, blob: 'QUJDREVG' }) }))
    },
    unshelve: () => undoes.pop()?.(),
  })
}
