import type { Run } from 'dsh-kit'
import type { Reply, ReplyData } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import type { PluginDesk } from '../../support/trials/plugin-desk.ts'
import { ofTokens } from './boot.ts'

export const kinds = ({ requests }: Run): string => requests.map(({ kind }) => kind).join(' ')
export const marks = ({ requests }: Run): string[] =>
  historyText(requests.at(-1))?.match(/\b(?:OLD|MID|NEW|GIST)\b/g) ?? []

/** A window of 400,000 tokens, so that compaction starts at 320,000. */
export async function compacting(desk: PluginDesk, config: object = {}): Promise<void> {
  await desk.adapter({ models: [{ id: desk.route.model, contextWindow: 400_000, maxTokens: 1000 }] })
  await desk.mount('compaction-basic', config)
  await desk.mount('command-compact')
}

/** Three turns, after which the provider has counted `usage`. Gives the fourth. */
export async function afterFilling(
  desk: PluginDesk,
  usage: ReplyData['usage'],
  { newTokens = 200, summary = 'GIST' as Reply, steps = [] as Reply[] } = {},
): Promise<Run> {
  await desk.run(ofTokens(2000, 'OLD'))
  await desk.run(ofTokens(200, 'MID'))
  await desk.run(ofTokens(newTokens, 'NEW'), [...steps, { text: 'Done.', usage: { outputTokens: 0, ...usage } }])
  return desk.run('Go on.', { replies: ['Done.'], side: { compaction: summary } })
}

export async function compactWith(desk: PluginDesk, summary: Reply): Promise<Run> {
  desk.dsh.model.script({ side: { compaction: summary }, replies: ['Done.'] })
  return desk.command('/compact')
}
