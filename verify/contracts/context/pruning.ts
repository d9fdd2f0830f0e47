import { isDeepStrictEqual } from 'node:util'
import { ofType } from '../../support/core/events.ts'
import { logged } from '../../support/core/sessions.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { historyTrial as trial, ofTokens } from './boot.ts'
import { compacting, kinds } from './histories.ts'

const source = 'packages/compaction/compaction-tool-result-pruner/README.md'

const withoutText = (data: object = {}): unknown =>
  JSON.parse(JSON.stringify(data), (key, value) => (key === 'text' ? undefined : value))

export default [
  trial({
    id: 'context/pruning-spares-summary',
    claim:
      'Long results stay whole until there is pressure. If pruning them relieves it, no summary is asked for, and the log keeps them.',
    source,
    given: { inputTokens: 320_000 },
    async act(desk, { inputTokens }) {
      await compacting(desk, { retainTokens: 100 })
      await desk.mount('tool-result-pruner')
      await desk.plugin(
        ['tools'],
        `ctx.on('tools/post-execute', () => ({ kind: 'accept', content: [{ type: 'text', text: 'x'.repeat(20000) }] }))`,
      )
      const first = await desk.run(ofTokens(2000), [
        { tool: 'look' },
        { text: 'Done.', usage: { inputTokens, outputTokens: 0 } },
      ])
      const second = await desk.run('Go on.')
      const results = [first, second].map(
        ({ requests }) => requests.at(-1)?.messages.find(({ role }) => role === 'tool')?.text,
      )
      return {
        requests: kinds(second),
        sent: results.map((text) => text?.match(/x+/g)?.map(({ length }) => length)),
        replaces:
          logged(second, 'compaction/prune', 'shadowedSeqs').join() ===
          `${ofType(first.events, 'tool/result')[0]?.seq}`,
      }
    },
    expected: { requests: 'turn', sent: [[20_000], [4096, 1024]], replaces: true },
    control: { why: 'There is no pressure.', given: { inputTokens: 9000 }, mustFail: ['sent', 'replaces'] },
  }),

  trial({
    id: 'context/pruning-by-characters',
    claim:
      'The pruner counts whole characters over all the text of a result, marks the cut once, and keeps blocks that are not text.',
    source,
    given: { count: 60 },
    async act(desk, { count }) {
      await desk.mount('tool-result-pruner', { thresholdChars: 60, headChars: 3, tailChars: 2 })
      const text = (words: string): object => ({ type: 'text', text: words })
      const pruned = await desk.ask('toolResultPruner.pruneContent', [
        text('ab'),
        text('🌊'.repeat(60)),
        { type: 'image' },
        text('gone'),
        text('y🐚z'),
      ])
      return {
        fits: await desk.ask('toolResultPruner.pruneContent', [text('🌊'.repeat(count))]),
        pruned: pruned.map((block: Data) => block.text?.replace(/\n+.+\n+/, '|') ?? block.type),
      }
    },
    expected: { fits: null, pruned: ['ab', '🌊|', 'image', '🐚z'] },
    control: { why: 'There is one character more.', given: { count: 61 }, mustFail: ['fits'] },
  }),

  trial({
    id: 'context/pruning-changes-only-text',
    claim: 'A pruned result keeps its images in place, its call and all else that was logged. It is pruned only once.',
    source,
    given: { length: 61 },
    async act(desk, { length }) {
      await desk.mount('tool-result-pruner', { thresholdChars: 60, headChars: 3, tailChars: 2 })
      const attachment = {
        attachmentId: `sha256:${'0'.repeat(64)}`,
        mediaType: 'image/png',
        bytes: 1,
        width: 1,
        height: 1,
      }
      const content = [
        { type: 'image', attachment },
        { type: 'text', text: 'x'.repeat(length) },
        { type: 'image', attachment },
      ]
      // The turn ends at the result, so that no request has to carry the images.
      await desk.plugin(
        ['tools'],
        `ctx.on('tools/post-execute', () => ({ kind: 'block', feedback: ${JSON.stringify(content)} }))
        ctx.on('agent/pre-step', ({ step }, next) => (step > 1 ? { kind: 'reject' } : next()))`,
      )
      const [whole] = ofType((await desk.run('Look.', [{ tool: 'look' }])).events, 'tool/result')
      await desk.plugin(
        ['toolResultPruner'],
        `ctx.on('session/event', (session, { type, data }) => type === 'tool/result' && note(session.id, data))`,
      )
      const prune = async (): Promise<number> =>
        (await desk.ask('toolResultPruner.pruneSession', desk.session)).pruned.length
      const counts = [await prune(), await prune()]
      const [cut] = desk.noted<Data>()
      const { content: blocks = [] } = desk.line.pick({ '0.2': cut?.message, '0.1': cut?.message.content[0] }) ?? {}
      return {
        counts,
        blocks: blocks.map((block: Data) => block.text?.replace(/\n+.+\n+/, '|') ?? block.type),
        isRestKept: isDeepStrictEqual(withoutText(cut), withoutText(whole?.data)),
      }
    },
    expected: { counts: [1, 0], blocks: ['image', 'xxx|xx', 'image'], isRestKept: true },
    control: { why: 'The text fits.', given: { length: 60 }, mustFail: ['counts', 'blocks', 'isRestKept'] },
  }),
]
