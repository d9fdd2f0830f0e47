// The host half: a setting and a tool. It is finished.
import { setTimeout as pause } from 'node:timers/promises'
import { defineTool } from '@deepseek-ai/dsh-tools'
import Schema from '@deepseek-ai/schemastery'

export const name = 'buoy'
export const inject = ['tools']
export const Config = Schema.object({ harbour: Schema.string().default('Brest').volatile() })

export function apply(ctx) {
  ctx.tools.register(
    defineTool({
      name: 'wave_height',
      description: 'Read the wave height at a buoy.',
      parameters: { buoy: { type: 'string', required: true } },
      output: { schema: { type: 'integer' }, render: (_args, cm) => [{ type: 'text', text: `${cm} cm` }] },
      async execute({ buoy }, { signal }) {
        if (buoy.startsWith('lost')) throw new Error('that buoy does not answer')
        // A reading takes a moment, so the page draws the call before it has a result.
        return pause(600, buoy.length * 10, { signal })
      },
    }),
  )
}
