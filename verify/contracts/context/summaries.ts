import type { Reply } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import { historyText, logged } from '../../support/core/sessions.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { historyTrial as trial, ofTokens } from './boot.ts'
import { afterFilling, compacting, compactWith, kinds, marks } from './histories.ts'

const source = 'packages/compaction/compaction-basic/README.md'

export default [
  trial({
    id: 'context/bad-summary-refused',
    claim:
      'A summary that is cut off, blank, or no smaller than what it would replace is refused and logged, and the history stays.',
    source,
    given: { long: ofTokens(3000, 'GIST') },
    async act(desk, { long }) {
      await compacting(desk)
      await desk.run(ofTokens(2000, 'OLD'))
      const summaries: Reply[] = [
        { text: 'GIST', stop: 'max_tokens' },
        { text: ' \n', reasoning: 'GIST' },
        { text: long, chunkSize: 4000 },
      ]
      const tries = await inTurn(summaries, (summary) => compactWith(desk, summary))
      return {
        tries: tries.map((run) => [run.command?.outcome, typeof logged(run, 'compaction/end', 'error')[0]]),
        history: marks(await desk.run('Go on.')),
      }
    },
    expected: { tries: Array.from({ length: 3 }, () => ['error', 'string']), history: ['OLD'] },
    control: { why: 'The last summary is short.', given: { long: 'GIST' }, mustFail: ['tries', 'history'] },
  }),

  trial({
    id: 'context/failed-compaction-goes-on',
    claim: 'When a compaction on pressure fails, the turn goes on with its whole history.',
    source,
    given: { summary: { status: 401 } as Reply },
    async act(desk, { summary }) {
      await compacting(desk, { retainTokens: 100 })
      const run = await afterFilling(desk, { inputTokens: 320_000 }, { summary })
      return { turn: [kinds(run), run.final], history: marks(run) }
    },
    expected: { turn: ['compaction turn', 'Done.'], history: ['OLD', 'MID', 'NEW'] },
    control: { why: 'The summary arrives.', given: { summary: 'GIST' }, mustFail: ['history'] },
  }),

  trial({
    id: 'context/summary-record',
    claim: {
      '0.2':
        'A summary may take 65,536 tokens. Its text, without its reasoning, goes between tags, and its model and cost are logged.',
      '0.1':
        'A summary may take 8,192 tokens. Its text, without its reasoning, goes between tags, and its model and cost are logged.',
    },
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await compacting(desk, config)
      await desk.run(ofTokens(2000, 'OLD'))
      const run = await compactWith(desk, {
        text: 'GIST',
        reasoning: 'MID',
        usage: { inputTokens: 70, outputTokens: 8 },
      })
      const { model, usage, shadowedSeqs, shadowedTokenCount } = ofType(run.events, 'compaction/summary')[0]?.data ?? {}
      const next = await desk.run('Go on.')
      return {
        limit: run.requests[0]?.maxTokens,
        framed: [
          /<compacted-summary>\s*(.*?)\s*<\/compacted-summary>/s.exec(historyText(next.requests[0]) ?? '')?.[1],
          marks(next),
        ],
        logged: [model === desk.route.model, usage?.inputTokens, usage?.outputTokens],
        told: run.final.match(/\d+/g)?.join() === [shadowedSeqs?.length, shadowedTokenCount].join(),
      }
    },
    expected: (line) => ({
      limit: line.pick({ '0.2': 65_536, '0.1': 8192 }),
      framed: ['GIST', ['GIST']],
      logged: [true, 70, 8],
      told: true,
    }),
    control: { why: 'A limit is set.', given: { config: { maxTokens: 9 } }, mustFail: ['limit'] },
  }),
]
