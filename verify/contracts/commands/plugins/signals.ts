import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-commands'

export const inject = ['commands']

export function apply(ctx: Context): void {
  type Definition = Parameters<Context['commands']['register']>[0]
  const add = (name: string, handler: Definition['handler'], more: Partial<Definition> = {}): void =>
    void ctx.commands.register({ name, description: 'Signals.', handler, ...more })

  add('hail', ({ rawInput }) => ({ kind: 'success', text: `[${rawInput}]` }))
  add('whisper', () => ({ kind: 'success', text: 'Heard.' }), { recordInput: false })
  add('refuse', () => ({ kind: 'error', text: 'Not today.' }))
  add('snap', () => Promise.reject(new Error('snapped')))
  add('mumble', () => 'no result' as never)
  add('add', ({ rawInput }) => {
    add(rawInput.trim(), () => ({ kind: 'success', text: 'Added.' }))
    return { kind: 'success' }
  })
}
