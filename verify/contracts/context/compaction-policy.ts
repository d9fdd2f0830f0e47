import { fault } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { inTurn } from '../../support/trials/trials.ts'
import { historyTrial as trial, ofTokens } from './boot.ts'
import { afterFilling, compacting, compactWith, kinds, marks } from './histories.ts'

const source = 'packages/compaction/compaction-basic/README.md'
const talk = (mark: string): Reply => ({ tool: 'look', text: ofTokens(1000, mark), chunkSize: 4000 })
const OVERFLOW = fault('context_overflow')

export default [
  trial({
    id: 'context/compaction-exact-threshold',
    claim:
      'Input, cached input and output all count towards compaction, which starts at the threshold itself and not one token before.',
    source,
    given: { cacheReadTokens: 300_000 },
    async act(desk, { cacheReadTokens }) {
      await compacting(desk, { retainTokens: 100 })
      const [under, at] = await inTurn([999, 1000], async (outputTokens) =>
        kinds(
          await afterFilling(
            desk.another(`${outputTokens}`),
            { inputTokens: 19_000, cacheReadTokens, outputTokens },
            { steps: [{ tool: 'look' }] },
          ),
        ),
      )
      return { under, at }
    },
    expected: { under: 'turn', at: 'compaction turn' },
    control: { why: 'One token less is cached.', given: { cacheReadTokens: 299_999 }, mustFail: ['at'] },
  }),

  trial({
    id: 'context/compaction-retention',
    claim: {
      '0.2': 'Compaction on pressure keeps the newest messages that make up 16% of the window less the output limit.',
      '0.1': 'Compaction on pressure keeps the newest messages that make up 16% of the window.',
    },
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await compacting(desk, config)
      const kept = desk.line.pick({ '0.2': 63_840, '0.1': 64_000 })
      // Each `Done.` between the tasks is 10 tokens.
      const [enough, short] = await inTurn([kept - 20, kept - 21], async (newTokens) =>
        marks(await afterFilling(desk.another(`${newTokens}`), { inputTokens: 320_000 }, { newTokens })),
      )
      return { enough, 'one-token-short': short }
    },
    expected: { enough: ['GIST', 'NEW'], 'one-token-short': ['GIST', 'MID', 'NEW'] },
    control: { why: 'It keeps 15%.', given: { config: { retainRatio: 0.15 } }, mustFail: ['one-token-short'] },
  }),

  trial({
    id: 'context/compaction-model-policy',
    claim:
      'An entry of `modelPolicies` sets the threshold, what is kept, and the model and limit of the summary, for its own model only.',
    source,
    given: { thresholdRatio: 0.5 },
    async act(desk, { thresholdRatio }) {
      const summary = { summarizationProvider: desk.route.provider, summarizationModel: 'cheap', maxTokens: 777 }
      const own = { ...desk.route, thresholdRatio, retainTokens: 300, ...summary }
      const runs = await inTurn([{}, { model: 'other' }, { provider: 'other' }], async (other) => {
        await compacting(desk, { retainTokens: 100, modelPolicies: [{ ...own, ...other }] })
        return afterFilling(desk.another(Object.keys(other).join()), { inputTokens: 200_000 })
      })
      const [asked] = runs[0]?.requests ?? []
      return { requests: runs.map(kinds), summary: [asked?.model, asked?.maxTokens], kept: runs.map(marks)[0] }
    },
    expected: { requests: ['compaction turn', 'turn', 'turn'], summary: ['cheap', 777], kept: ['GIST', 'MID', 'NEW'] },
    control: {
      why: 'Its threshold is higher.',
      given: { thresholdRatio: 0.6 },
      mustFail: ['requests', 'summary', 'kept'],
    },
  }),

  trial({
    id: 'context/compaction-auto-off',
    claim: 'With `auto: false`, neither pressure nor an overflow compacts, and `/compact` still does.',
    source,
    given: { auto: false },
    async act(desk, { auto }) {
      await compacting(desk, { auto, retainTokens: 100 })
      const pressed = await afterFilling(desk, { inputTokens: 390_000 })
      const overflowed = await desk.run('More.', [OVERFLOW, 'Done.'])
      return { automatic: [pressed, overflowed].map(kinds), manual: kinds(await compactWith(desk, 'GIST')) }
    },
    expected: { automatic: ['turn', 'turn'], manual: 'compaction' },
    control: { why: 'It is on.', given: { auto: true }, mustFail: ['automatic'] },
  }),

  trial({
    id: 'context/one-compaction-per-overflow',
    claim:
      'A step is compacted once for an overflow, and a second ends the turn. A later step or turn has its own try.',
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await compacting(desk, config)
      const script = (...replies: Reply[]): object => ({
        replies: [...replies, 'Done.'],
        side: { compaction: ofTokens(300) },
      })
      const steps = await desk.another('steps').run('Go.', script(talk('A'), talk('B'), OVERFLOW, talk('C'), OVERFLOW))
      const twice = await desk.run('Go.', script(talk('A'), talk('B'), OVERFLOW, OVERFLOW))
      const next = await desk.run('Again.', script(OVERFLOW))
      return {
        steps: [kinds(steps), steps.final],
        twice: [kinds(twice), twice.end?.error?.code],
        'next-turn': kinds(next),
      }
    },
    expected: {
      steps: ['turn turn turn compaction turn turn compaction turn', 'Done.'],
      twice: ['turn turn turn compaction turn', 'CONTEXT_WINDOW_EXCEEDED'],
      'next-turn': 'turn compaction turn',
    },
    control: { why: 'Two tries are allowed.', given: { config: { maxOverflowRetries: 2 } }, mustFail: ['twice'] },
  }),

  trial({
    id: 'context/bad-compaction-config',
    claim:
      'Compaction and the pruner do not load with an unknown key, a ratio out of range, or settings that contradict each other.',
    source,
    given: { retainRatio: 0.8 },
    async act(desk, { retainRatio }) {
      return {
        sound: await desk.accepts('compaction-basic', [{ thresholdRatio: 1 }, { retainRatio: 0.79 }]),
        compaction: await desk.accepts('compaction-basic', [
          { threshold: 0.5 },
          { thresholdRatio: 1.1 },
          { retainRatio },
          { retainRatio: 0.1, retainTokens: 9 },
          { summarizationModel: 'alone' },
          { modelPolicies: [desk.route, desk.route] },
        ]),
        pruner: await desk.accepts('tool-result-pruner', [
          { thresholdChars: 6000 },
          { thresholdChars: 5120 },
          { head: 1 },
        ]),
      }
    },
    expected: { sound: [true, true], compaction: Array(6).fill(false), pruner: [true, false, false] },
    control: { why: 'Less is kept than the threshold.', given: { retainRatio: 0.5 }, mustFail: ['compaction'] },
  }),
]
