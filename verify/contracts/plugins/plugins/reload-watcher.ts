// Notes that DSH refused a saved patch. One line says so with an event, the other in its log.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-hmr'
import { note } from '../../../support/core/plugins/note.ts'

export function apply(ctx: Context): void {
  ctx.on('hmr/config-update-failed', (file) => note('patch refused', file))
  ctx.logger.exporter({
    levels: { default: 2 },
    export: ({ args: [text, file] }) =>
      void (String(text).startsWith('config reload at') && note('patch refused', file)),
  })
}
