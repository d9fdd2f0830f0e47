// The host half: a tool for the model, a command for the user, and the setting that both read.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-commands'
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings'
import { defineTool } from '@deepseek-ai/dsh-tools'
import z from '@deepseek-ai/schemastery'

const HIGH_WATER = new Map([
  ['Brest', '06:12'],
  ['Dover', '11:47'],
])

const homePort = z.string().default('Brest')

export const name = 'tides'
export const inject = ['tools', 'commands', 'settings']

/** On DSH 0.2, a setting is a volatile field of the row's config. */
export const Config = z.object({ port: homePort.volatile() })

export function apply(ctx: Context, config: { port: { get(): string } }): void {
  // On DSH 0.1 it lives in a group that the plugin registers. 0.2 has no such method.
  const group = ctx.settings.register?.('tides' as SettingsNamespace, z.object({ port: homePort }))

  function tideAt(asked = ''): { kind: 'success' | 'error'; text: string } {
    const port = asked.trim() || (group ? group.get().port : config.port.get())
    const time = HIGH_WATER.get(port)
    return time
      ? { kind: 'success', text: `High at ${time} in ${port}` }
      : { kind: 'error', text: `No table for ${port}.` }
  }

  ctx.tools.register(
    defineTool({
      name: 'high_water',
      description: "Give the time of high water. With no port, it is the user's own.",
      parameters: { port: { type: 'string' } },
      output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text }] },
      async execute({ port }) {
        const { kind, text } = tideAt(port)
        if (kind === 'error') throw new Error(text)
        return text
      },
    }),
  )

  ctx.commands.register({
    name: 'tide',
    description: 'Show the time of high water',
    input: { hint: '[port]' },
    handler: ({ rawInput }) => tideAt(rawInput),
  })
}
