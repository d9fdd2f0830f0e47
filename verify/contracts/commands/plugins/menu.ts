// Uses the registry of commands as a plugin or a user interface does.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { codeOf } from '../../../support/core/outcomes.ts'
import { offerCommands } from '../../../support/core/plugins/commands.ts'

export const inject = ['commands']

const BLUE_DOT = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYPgPAAEDAQAIicLsAAAAAElFTkSuQmCC'
const PICTURE = { type: 'image', mediaType: 'image/png', data: BLUE_DOT } as const

export function apply(ctx: Context): void {
  const answering = (name: string, text: string): Parameters<typeof ctx.commands.register>[0] => ({
    name,
    description: text,
    handler: () => ({ kind: 'success', text }),
  })
  const registryOf = (agent: Agent): Context['commands'] => agent.ctx.get('commands') as Context['commands']
  for (const name of ['menu-c', 'menu-b']) ctx.commands.register(answering(name, 'global'))

  offerCommands(ctx, {
    'own-command': (agent, name) =>
      registryOf(agent).register({ ...answering(name, 'own'), input: { hint: '<dish>' } }),
    'list-menu': (agent) =>
      ctx.commands
        .list(agent)
        .filter(({ name }) => name.startsWith('menu-'))
        .map(({ name, description, input }) => [name, description, input?.hint].join(' ').trim()),
    attach: async (agent, line) =>
      (await ctx.commands.execute(agent, line, [PICTURE], new AbortController().signal))?.result.kind,
    'with-picture': async (agent, count) =>
      (await ctx.commands.execute(agent, '/menu-b', Array(+count).fill(PICTURE), new AbortController().signal))?.result,
    async 'give-up'(agent, when) {
      const user = new AbortController()
      let runs = 0
      registryOf(agent).register({
        ...answering('slow', 'Takes its time.'),
        handler() {
          runs++
          if (when === 'never') return { kind: 'success' }
          setImmediate(() => user.abort(new Error('gave up')))
          return new Promise(() => {})
        },
      })
      const execute = (): Promise<string> => codeOf(() => ctx.commands.execute(agent, '/slow', [], user.signal))
      return { outcomes: [await execute(), await execute()], runs }
    },
  })
}
