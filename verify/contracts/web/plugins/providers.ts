// Builds a `web` service of its own from DSH's class, to see which of several providers it chooses.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-tools'
import { WebRuntime } from '@deepseek-ai/dsh-web'
import { codeOf } from '../../../support/core/outcomes.ts'
import { offerCommands } from '../../../support/core/plugins/commands.ts'

export const inject = ['commands', 'tools']

export function apply(ctx: Context): void {
  offerCommands(ctx, {
    deadline: (agent, tool) => ctx.tools.get(tool, agent)?.timeoutMs,
    async choose(_agent, json) {
      const [searchProvider, ...ids] = JSON.parse(json) as [string | null, ...string[]]
      const apart = ctx.isolate('web')
      const fiber = await apart.plugin(WebRuntime, searchProvider ? { searchProvider } : {})
      const web = apart.get('web') as WebRuntime
      let chosen
      const outcome = await codeOf(async () => {
        for (const id of ids)
          web.registerSearchProvider({
            id,
            available: () => id !== 'down',
            search: async () => ({ content: id, sources: [], truncated: false }),
          })
        chosen = (await web.search({ query: 'tides' })).content
      })
      await fiber.dispose()
      return chosen ?? outcome
    },
  })
}
