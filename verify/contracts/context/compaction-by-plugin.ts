import { ofType } from '../../support/core/events.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { loading, returned } from '../model/probes.ts'
import { historyTrial as trial, ofTokens } from './boot.ts'
import { afterFilling, compacting, compactWith, kinds, marks } from './histories.ts'

const source = 'packages/compaction/compaction-basic/README.md'

export default [
  trial({
    id: 'context/compaction-of-a-range',
    claim:
      'A plugin can compact a range within a turn, unless it is reversed, unknown, or parts a call from its result. Outside a turn it cannot.',
    source,
    given: { from: 'result' },
    async act(desk, { from }) {
      await compacting(desk)
      const { events } = await desk.run(ofTokens(2000, 'OLD'), [{ tool: 'look', text: ofTokens(900, 'MID') }, 'NEW'])
      const [task, call, result] = ['user/message', 'assistant/message', 'tool/result'].map(
        (type) => ofType(events, type)[0]?.seq,
      )
      await desk.plugin(
        ['compaction', 'agents'],
        `const [task, call, result] = [${[task, call, result]}], agent = ctx.agents.get('${desk.sessionId}')
        const compact = (...range) => ctx.compaction.compactRegion(...range, agent).then(() => 'ok', () => 'refused').then((end) => note(agent.id, end))
        await compact(call, result)
        const stop = ctx.on('agent/pre-step', async (step, next) => {
          stop()
          for (const range of [[result, task], [task, 9999], [task, call], [${from}, result], [call, result]]) await compact(...range)
          return next()
        })`,
      )
      const run = await desk.run('Go on.', { replies: ['Done.'], side: { compaction: 'GIST' } })
      return { outcomes: desk.noted(), history: marks(run), requests: kinds(run) }
    },
    expected: {
      outcomes: [...Array(5).fill('refused'), 'ok'],
      history: ['OLD', 'GIST', 'NEW'],
      requests: 'compaction turn',
    },
    control: { why: 'One range is sound.', given: { from: 'task' }, mustFail: ['outcomes', 'history'] },
  }),

  trial({
    id: 'context/compaction-cancelled',
    claim:
      'A manual compaction that is cancelled while its summary is written keeps the history, and the next one can run.',
    source,
    given: { cancel: `agent.cancel({ kind: 'user' })` },
    async act(desk, { cancel }) {
      await compacting(desk)
      await desk.run(ofTokens(2000, 'OLD'))
      desk.dsh.model.script({ replies: ['Done.'], side: { compaction: 'GIST' } })
      const code = await returned(
        desk,
        ['compaction', 'agents'],
        `const agent = ctx.agents.get('${desk.sessionId}')
        const stop = ctx.on('llm/stream', async function* (options, next) { yield* next(); stop(); ${cancel} })
        return code(() => ctx.compaction.compactNow(agent, new AbortController().signal))`,
      )
      const history = marks(await desk.run('Go on.'))
      return { code, history, next: (await compactWith(desk, 'GIST')).command?.outcome }
    },
    expected: { code: 'cancelled', history: ['OLD'], next: 'success' },
    control: { why: 'Nothing cancels it.', given: { cancel: '' }, mustFail: ['code', 'history'] },
  }),

  trial({
    id: 'context/compaction-tries-per-model',
    claim:
      "A model's own policy sets its tries on pressure and on overflow. A policy whose ratios contradict the general ones is refused.",
    source,
    given: { compactionRetries: 0, maxOverflowRetries: 0 },
    async act(desk, tries) {
      await compacting(desk, { retainTokens: 100, modelPolicies: [{ ...desk.route, ...tries }] })
      const pressed = await afterFilling(desk, { inputTokens: 390_000 }, { summary: ofTokens(900) })
      const other = desk.another('overflow')
      await other.run(ofTokens(2000))
      const overflowed = await other.run('More.', [{ status: 400, message: 'context_length_exceeded' }, 'Done.'])
      const policies = [{}, { thresholdRatio: 0.16 }, { retainRatio: 0.8 }, { model: '' }, { auto: false }]
      const configs = policies.map((policy) => ({ modelPolicies: [{ ...desk.route, ...policy }] }))
      return {
        requests: [pressed, overflowed].map(kinds),
        loaded: (await loading(desk, 'compaction-basic', configs)).map((config) => configs.indexOf(config as never)),
      }
    },
    expected: { requests: ['compaction turn', 'turn'], loaded: [0] },
    control: { why: 'An overflow has one try.', given: { maxOverflowRetries: 1 }, mustFail: ['requests'] },
  }),

  trial({
    id: 'context/failed-attempt-billed',
    claim: {
      '0.2':
        "The tokens of an attempt that fails after it was counted are added to a session's totals, beside its retry's.",
      '0.1':
        "The tokens of an attempt that fails after it was counted are replaced in a session's totals by its retry's.",
    },
    source: 'packages/llm/token-meter/README.md',
    given: { inputTokens: 100 },
    async act(desk, { inputTokens }) {
      await desk.plugin(
        ['llm'],
        `const stop = ctx.on('llm/stream', async function* () {
          stop()
          for (const outputTokens of [1, 20]) yield { type: 'usage', usage: { inputTokens: 3000, outputTokens } }
          yield { type: 'finish', reason: { kind: 'error', failure: { code: 'SERVER', message: 'Down.' } } }
        })`,
      )
      await desk.run('One.', [{ text: 'Done.', usage: { inputTokens, outputTokens: 4 } }])
      const { tokenUsage } = (await desk.ask('sessionProjections.snapshot', desk.session)).values
      return { totals: [tokenUsage.uncachedInputTokens, tokenUsage.outputTokens] }
    },
    expected: (line) => ({ totals: line.pick({ '0.2': [3100, 24], '0.1': [100, 4] }) }),
    control: { why: 'The retry costs more.', given: { inputTokens: 101 }, mustFail: ['totals'] },
  }),

  trial({
    id: 'context/measure-after-change',
    claim: "The provider's count is used only for the model that gave it: for another, the session is estimated anew.",
    source: 'packages/llm/token-meter/README.md',
    given: { change: { model: 'other' } as object },
    async act(desk, { change }) {
      await desk.open()
      const empty = await desk.ask('tokenMeter.measure', desk.session)
      const { events } = await desk.run('One.', [{ text: 'Done.', usage: { inputTokens: 9000, outputTokens: 1 } }])
      const { header } = ofType(events, 'request/header')[0]?.data ?? {}
      const measures = await inTurn([header, { ...header, config: { ...header.config, ...change } }], (asked) =>
        desk.ask('tokenMeter.measure', desk.session, asked),
      )
      return { measures: [empty, ...measures].map(({ baseline, totalTokens }) => [baseline.kind, totalTokens >= 9000]) }
    },
    expected: {
      measures: [
        ['none', false],
        ['usage', true],
        ['estimated', false],
      ],
    },
    control: { why: 'The model is the same.', given: { change: {} }, mustFail: ['measures'] },
  }),
]
