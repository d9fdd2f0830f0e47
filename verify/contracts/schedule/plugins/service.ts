// Offers the methods of the host's `ctx.schedule` as one tool, as far as this DSH has that service.
import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { TEXT_OUTPUT } from '../../../support/core/plugins/text-tool.ts'

type Service = Record<string, (...args: unknown[]) => Promise<unknown>>

export const name = 'schedule-service'
export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'call_service',
      description: 'Call a method of the schedule service, with a JSON list of arguments.',
      parameters: { method: { type: 'string', required: true }, args: { type: 'string', required: true } },
      output: TEXT_OUTPUT,
      async execute({ method, args }) {
        const service = ctx.get('schedule') as Service | undefined
        return JSON.stringify((await service?.[method]?.(...JSON.parse(args))) ?? {})
      },
    }),
  )
}
