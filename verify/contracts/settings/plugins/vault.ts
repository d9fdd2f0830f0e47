// The command `/vault ["method", …arguments]` calls the credentials service.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-commands'
import type {} from '@deepseek-ai/dsh-credentials'

export const inject = ['commands', 'credentials']

export function apply(ctx: Context): void {
  ctx.commands.register({
    name: 'vault',
    description: 'Calls the credentials service.',
    recordInput: false,
    async handler({ rawInput }) {
      const [method, ...given] = JSON.parse(rawInput)
      const result: unknown = await Reflect.apply(Reflect.get(ctx.credentials, method), ctx.credentials, given)
      return { kind: 'success', text: JSON.stringify(result ?? null) }
    },
  })
}
