// Gives skills as a plugin does: one for everybody, and on request one for a session, or a provider that fails.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-skill'
import type {} from '@deepseek-ai/dsh-tools'
import { codeOf } from '../../../support/core/outcomes.ts'
import { offerCommands } from '../../../support/core/plugins/commands.ts'

export const inject = ['commands', 'skills']

export function apply(ctx: Context): void {
  const skill = (name: string, from: string): Parameters<typeof ctx.skills.register>[0] => ({
    name,
    description: from,
    source: 'runtime',
    content: `@@${from}`,
  })
  const skillsOf = (agent: Agent): Context['skills'] => agent.ctx.get('skills') as Context['skills']
  for (const name of ['rank-1', 'rank-2', 'rank-3']) ctx.skills.register(skill(name, 'plugin'))

  offerCommands(ctx, {
    'own-skill': (agent, name) => codeOf(() => skillsOf(agent).register(skill(name, 'session'))),
    deny: (agent, tool) => void agent.ctx.tools.restrict({ deny: [tool] }),
    'broken-provider'(agent, failures) {
      let left = Number(failures)
      skillsOf(agent).registerProvider(() => ({
        name: 'broken',
        list: async () => (left-- > 0 ? Promise.reject(new Error('offline')) : []),
        get: async () => undefined,
      }))
    },
  })
}
