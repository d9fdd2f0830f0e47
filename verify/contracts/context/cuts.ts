import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial } from '../model/boot.ts'
import { historyTrial } from './boot.ts'

const PRUNER = 'tool-result-pruner'

export default [
  libraryTrial({
    id: 'context/title-cut-by-bytes',
    claim: 'A title is cut to its limit in bytes between characters, after escapes and invisible marks are taken out.',
    source: 'packages/session/session-title/README.md',
    given: { limits: [1, 2, 3, 6, 9, 10, 11] },
    act: actInside(async ({ load }, { limits }: { limits: number[] }) => {
      const { normalizeSessionTitle, fallbackSessionTitle }: Data = await load('session-title' as never)
      return {
        cut: limits.map((limit) => normalizeSessionTitle('aé€🙂z', limit)),
        cleaned: normalizeSessionTitle(' \u001B]0;x\u0007a\u001B[31mb\u0001\u202Ec \n d ', 80),
        words: [80, 4].map((limit) => fallbackSessionTitle('one  two three', 2, limit)),
      }
    }),
    expected: { cut: ['a', 'a', 'aé', 'aé€', 'aé€', 'aé€🙂', 'aé€🙂z'], cleaned: 'abc d', words: ['one two', 'one'] },
    control: { why: 'Each limit is ample.', given: { limits: Array(7).fill(80) }, mustFail: ['cut'] },
  }),

  historyTrial({
    id: 'context/pruning-reports',
    claim:
      'The pruner tells its caller which results it replaced, by which events, and how many characters that saved.',
    source: 'packages/compaction/compaction-tool-result-pruner/README.md',
    given: { headChars: 10 },
    async act(desk, { headChars }) {
      await desk.mount(PRUNER, { thresholdChars: 200, headChars, tailChars: 5 })
      await desk.plugin(
        ['tools'],
        `ctx.on('tools/post-execute', () => ({ kind: 'accept', content: [{ type: 'text', text: 'x'.repeat(1000) }] }))
        ctx.on('agent/pre-step', (step, next) => {
          const report = ctx.get('toolResultPruner').pruneSession(step.agent.session)
          if (report.pruned.length > 0) note(step.agent.id, report)
          return next()
        })`,
      )
      const { events, requests } = await desk.run('Look.', [{ tool: 'look' }, 'Done.'])
      const sent = requests.at(-1)?.messages.find(({ role }) => role === 'tool')
      const size = [...(sent?.text ?? '')].length
      const [report] = desk.noted<Data>()
      const { originalSeq, replacementSeq, callId, charsBefore, charsAfter } = report?.pruned[0] ?? {}
      const results = events.filter(({ type }) => type === 'tool/result').map(({ seq }) => seq)
      return {
        kept: sent?.text.match(/x{2,}/g)?.map(({ length }) => length),
        events: [results.indexOf(originalSeq), results.indexOf(replacementSeq), callId === sent?.callId],
        sizes: [charsBefore, charsAfter - size, report?.charsRemoved + size],
      }
    },
    expected: { kept: [10, 5], events: [0, 1, true], sizes: [1000, 0, 1000] },
    control: { why: 'More of the head is kept.', given: { headChars: 11 }, mustFail: ['kept'] },
  }),
]
