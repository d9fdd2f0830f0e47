// @ts-check
/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Volatile } from '@deepseek-ai/schemastery' */
import Schema from '@deepseek-ai/schemastery'
import { HIGH_TIDES } from './table.js'

export const name = 'tides'
export const inject = ['commands']

export const Config = Schema.object({
  surgeUrl: Schema.string().default('https://surge.example/now').volatile(),
  // TODO (part 2): a setting `harbour`, whose default is Brest.
  // TODO (part 3): a secret setting `apiKey`.
})

/**
 * @param {Context} ctx
 * @param {{ surgeUrl: Volatile<string>, harbour: Volatile<string>, apiKey: Volatile<string | undefined> }} config
 */
export function apply(ctx, config) {
  // TODO (part 1): register the command /tide.

  ctx.commands.register({
    name: 'surge',
    description: 'Ask the storm service for the surge',
    async handler({ signal }) {
      // TODO (part 3): send the key, and with no key give an error. Is the error below safe to show?
      const response = await fetch(config.surgeUrl.get(), { signal })
      if (!response.ok) return { kind: 'error', text: await response.text() }
      return { kind: 'success', text: `Surge: ${await response.text()}` }
    },
  })
}
