// Does to a session's children what the web app does for its user.
import type { Context } from '@deepseek-ai/cordis'
import { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import * as subagentTool from '@deepseek-ai/dsh-tool-subagent'
import { codeOf } from '../../../support/core/outcomes.ts'
import { note } from '../../../support/core/plugins/note.ts'
import { blocks, offerCommands } from '../../../support/core/plugins/commands.ts'

// Not a literal import, since DSH 0.1, whose types are the ones at hand, has no such module.
const MODEL_SETTINGS = '@deepseek-ai/dsh-tool-subagent/model-selection-settings'

interface Later {
  prompt(request: object, signal: AbortSignal): Promise<unknown>
  drainDescendants?: Context['subagents']['drainContinuableDescendants']
}

export const inject = ['commands', 'subagents', 'tools']

export function apply(ctx: Context): void {
  const subagents = ctx.subagents as Context['subagents'] & Later

  offerCommands(ctx, {
    'write-to'({ id: parentSessionId }, childSessionId) {
      const address = { parentSessionId, childSessionId, mode: 'continuable', delivery: 'queue' }
      const request = { ...address, requestId: 'a', content: blocks('@@hello') }
      return codeOf(() => subagents.prompt(request, new AbortController().signal))
    },
    /** After the session's next call of `echo`, whose text is an order and a child's id. */
    'obey-echo': (agent) =>
      agent.ctx.on('tools/post-execute', async ({ name, arguments: input }, _result, next) => {
        const [order, child = '', parent = agent.id] =
          name === 'echo' ? (input as { text: string }).text.split(' ') : []
        const user = { kind: 'user', parentSessionId: SessionId(parent) } as const
        if (order === 'interrupt') note(agent.id, await codeOf(() => subagents.interrupt(SessionId(child), user)))
        if (order === 'drain')
          await (subagents.drainDescendants?.([agent]) ?? subagents.drainContinuableDescendants([agent]))
        return next()
      }),
    async 'allow-model'(agent, model) {
      const allowedModels = [{ provider: agent.options.provider, model }]
      await ctx.plugin((await import(MODEL_SETTINGS)).default, { enabled: true, allowedModels } as never)
      await agent.ctx.plugin(subagentTool, {
        provider: 'spawn',
        toolName: 'hire',
        modelSelectionSettings: true,
      } as never)
    },
  })
}
