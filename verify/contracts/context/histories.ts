import type { Run } from 'dsh-kit'
import type { Reply, ReplyData } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import type { Lab } from '../../support/trials/lab.ts'
import { ofTokens } from './bench.ts'

export const kinds = ({ requests }: Run): string => requests.map(({ kind }) => kind).join(' ')
export const marks = ({ requests }: Run): string[] =>
  historyText(requests.at(-1))?.match(/\b(?:OLD|MID|NEW|GIST)\b/g) ?? []

/** A window of 400,000 tokens, so that compaction starts at 320,000. */
export async function compacting(lab: Lab, config: object = {}): Promise<void> {
  await lab.adapter({ models: [{ id: lab.route.model, contextWindow: 400_000, maxTokens: 1000 }] })
  await lab.mount('compaction-basic', config)
  await lab.mount('command-compact')
}

/** Three turns, after which the provider has counted `usage`. Gives the fourth. */
export async function afterFilling(
  lab: Lab,
  usage: ReplyData['usage'],
  { newTokens = 200, summary = 'GIST' as Reply, steps = [] as Reply[] } = {},
): Promise<Run> {
  await lab.run(ofTokens(2000, 'OLD'))
  await lab.run(ofTokens(200, 'MID'))
  await lab.run(ofTokens(newTokens, 'NEW'), [...steps, { text: 'Done.', usage: { outputTokens: 0, ...usage } }])
  return lab.run('Go on.', { replies: ['Done.'], side: { compaction: summary } })
}

export async function compactWith(lab: Lab, summary: Reply): Promise<Run> {
  lab.dsh.model.script({ side: { compaction: summary }, replies: ['Done.'] })
  return lab.command('/compact')
}
