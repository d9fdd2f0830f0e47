// @ts-check
/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Volatile } from '@deepseek-ai/schemastery' */
import Schema from '@deepseek-ai/schemastery'
import { HIGH_TIDES } from './table.js'

export const name = 'tides'
export const inject = ['commands']

export const Config = Schema.object({
  surgeUrl: Schema.string().default('https://surge.example/now').volatile(),
  harbour: Schema.string().default('Brest').volatile(),
  apiKey: Schema.string().role('secret').volatile(),
})

/**
 * @param {Context} ctx
 * @param {{ surgeUrl: Volatile<string>, harbour: Volatile<string>, apiKey: Volatile<string | undefined> }} config
 */
export function apply(ctx, config) {
  ctx.commands.register({
    name: 'tide',
    description: 'Show the next high tide',
    input: { hint: '[harbour]' },
    handler({ rawInput }) {
      const harbour = rawInput.trim() || config.harbour.get()
      const time = HIGH_TIDES.get(harbour)
      if (!time) return { kind: 'error', text: `There is no table for ${harbour}.` }
      return { kind: 'success', text: `High tide at ${harbour}: ${time}` }
    },
  })

  ctx.commands.register({
    name: 'surge',
    description: 'Ask the storm service for the surge',
    async handler({ signal }) {
      const key = config.apiKey.get()
      if (!key) return { kind: 'error', text: 'Set apiKey first.' }
      const response = await fetch(config.surgeUrl.get(), { headers: { authorization: `Bearer ${key}` }, signal })
      // Not the body: a service may quote the key that it refused.
      if (!response.ok) return { kind: 'error', text: `The storm service answered ${response.status}.` }
      return { kind: 'success', text: `Surge: ${await response.text()}` }
    },
  })
}
