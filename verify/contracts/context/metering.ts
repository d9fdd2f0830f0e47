import type { Reply } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { historyTrial as trial, ofTokens } from './boot.ts'

const source = 'packages/llm/token-meter/README.md'
const shown = async (desk: PluginDesk): Promise<Data> =>
  (await desk.ask('sessionProjections.snapshot', desk.session)).values
const counted = (
  inputTokens: number,
  outputTokens: number,
  cacheReadTokens = 0,
  reply: object = { text: 'Done.' },
): Reply => ({
  ...reply,
  usage: { inputTokens, outputTokens, cacheReadTokens },
})
const estimateOf = (text = ''): number => Math.ceil(text.length / 4) + 4

export default [
  trial({
    id: 'context/usage-totals',
    claim:
      "A session's totals of input, output, cache reads and cache writes add up each reply once, and are the same after it is reopened.",
    source,
    given: { last: counted(100, 10, 1000) },
    async act(desk, { last }) {
      await desk.run('One.', [counted(100, 10, 1000, { tool: 'look' }), { status: 503 }, counted(20, 3, 4000)])
      await desk.run('Two.', [last])
      // The mock counts no cache writes.
      await desk.plugin(
        ['llm'],
        `ctx.on('llm/stream', async function* (options, next) {
          for await (const chunk of next()) yield chunk.usage ? { ...chunk, usage: { ...chunk.usage, cacheWriteTokens: 9000 } } : chunk
        })`,
      )
      await desk.run('Three.', [counted(0, 0, 0, { tool: 'look' }), counted(1, 1)])
      const { tokenUsage, contextPressure } = await shown(desk)
      const { totalTokens } = await desk.ask('tokenMeter.measure', desk.session)
      await desk.reopen()
      return {
        totals: tokenUsage,
        reopened: (await shown(desk)).tokenUsage,
        'writes-fill': [contextPressure.pressureTokens, totalTokens],
      }
    },
    expected() {
      const totals = { uncachedInputTokens: 221, outputTokens: 24, cacheReadTokens: 6000, cacheWriteTokens: 18_000 }
      return { totals, reopened: totals, 'writes-fill': [9001, 9002] }
    },
    control: { why: 'One reply costs less.', given: { last: counted(1, 1) }, mustFail: ['totals', 'reopened'] },
  }),

  trial({
    id: 'context/pressure-shown',
    claim:
      "The pressure that is shown is the last request's input, cached or not; its projection adds the reply and takes off a compaction.",
    source,
    given: { cached: 40_000 },
    async act(desk, { cached }) {
      await desk.mount('compaction-basic')
      await desk.mount('command-compact')
      await desk.run(ofTokens(3000), [counted(90_000, 1)])
      await desk.run('Two.', [counted(5000, 700, cached, { text: ofTokens(108) })])
      const before = await shown(desk)
      const { events } = await desk.command('/compact')
      const after = await shown(desk)
      const summary = await desk.ask('tokenMeter.estimateMessage', ofType(events, 'user/message')[0]?.data)
      const freed = ofType(events, 'compaction/summary')[0]?.data.shadowedTokenCount - summary
      return {
        pressure: before.contextPressure,
        'freed-as-logged': [
          freed > 2500,
          before.contextPressure.projectedTokens - after.contextPressure.projectedTokens - freed,
          before.contextBreakdown.messageTokens - after.contextBreakdown.messageTokens - freed,
        ],
      }
    },
    expected: {
      pressure: { contextWindow: 1_000_000, pressureTokens: 45_000, projectedTokens: 45_108 },
      'freed-as-logged': [true, 0, 0],
    },
    control: { why: 'Nothing is cached.', given: { cached: 0 }, mustFail: ['pressure'] },
  }),

  trial({
    id: 'context/token-estimates',
    claim:
      'Text is estimated at a token for four characters, rounded up, with four more for each block and each message.',
    source,
    given: { task: 'x'.repeat(401) },
    async act(desk, { task }) {
      const [request] = (await desk.run('One.')).requests
      const before = (await shown(desk)).contextBreakdown
      await desk.run(task, [{ reasoning: 'y'.repeat(40), text: 'z'.repeat(80) }])
      const after = (await shown(desk)).contextBreakdown
      const tools = request?.tools.map(({ inputSchema, ...tool }) => ({ ...tool, parameters: inputSchema }))
      const content = [{ type: 'tool-call', id: 'a', name: 'twelve_chars', arguments: '{"a":"bcde"}' }]
      return {
        messages: after.messageTokens - before.messageTokens,
        call: await desk.ask('tokenMeter.estimateMessage', { role: 'assistant', content }),
        'system-and-tools-off-by': [
          after.systemTokens - estimateOf(request?.system),
          after.toolsTokens - estimateOf(JSON.stringify(tools)),
        ],
      }
    },
    expected: { messages: 109 + 42, call: 14, 'system-and-tools-off-by': [0, 0] },
    control: { why: 'The task is one character shorter.', given: { task: 'x'.repeat(400) }, mustFail: ['messages'] },
  }),

  trial({
    id: 'context/measure-takes-larger',
    claim: "A session is measured by the provider's last count, output included, unless DSH's own estimate is larger.",
    source,
    given: { understated: counted(10, 1) },
    async act(desk, { understated }) {
      await desk.run(ofTokens(2000), [{ tool: 'look' }, counted(5000, 30, 600)])
      const trusted = await desk.ask('tokenMeter.measure', desk.session)
      await desk.run('Two.', [understated])
      const doubted = await desk.ask('tokenMeter.measure', desk.session)
      const { systemTokens, toolsTokens, messageTokens } = (await shown(desk)).contextBreakdown
      return {
        trusted: [trusted.baseline.kind, trusted.totalTokens],
        doubted: [doubted.baseline.kind, doubted.totalTokens === systemTokens + toolsTokens + messageTokens],
      }
    },
    expected: { trusted: ['usage', 5630], doubted: ['estimated', true] },
    control: { why: 'The count is believable.', given: { understated: counted(9000, 1) }, mustFail: ['doubted'] },
  }),

  trial({
    id: 'context/task-in-measure',
    claim: {
      '0.2': "After a turn of one step, the task is counted once: it is part of the provider's count.",
      '0.1': "After a turn of one step, the task is counted twice: in the provider's count, and again by DSH.",
    },
    hazard: { '0.2': undefined, '0.1': 'A long task can bring on a compaction that the window does not call for.' },
    source,
    given: { inputTokens: 5000 },
    async act(desk, { inputTokens }) {
      await desk.run(ofTokens(2000), [counted(inputTokens, 30)])
      return { measured: (await desk.ask('tokenMeter.measure', desk.session)).totalTokens }
    },
    expected: (line) => ({ measured: line.pick({ '0.2': 5030, '0.1': 7030 }) }),
    control: { why: 'The provider counts more.', given: { inputTokens: 5001 }, mustFail: ['measured'] },
  }),

  trial({
    id: 'context/session-stats',
    claim:
      "A session's statistics count its turns, steps and output, and sum the time of the model and of the tools apart.",
    source: 'packages/session/session-stats/README.md',
    given: { toolMs: 5000 },
    async act(desk, { toolMs }) {
      await desk.mount('dsh-session-stats')
      // The clock moves only here: 100 ms to a reply's first piece, 20 ms to its end, and in each tool call.
      await desk.plugin(
        ['llm', 'tools'],
        `let now = Date.UTC(2040, 0)
        Date.now = () => now
        ctx.on('llm/stream', async function* (options, next) {
          now += 100
          for await (const chunk of next()) { if (chunk.type === 'finish') now += 20; yield chunk }
        })
        ctx.on('tools/execute', (call, next) => ((now += ${toolMs}), next()))`,
      )
      await desk.run('One.', [counted(1, 10, 0, { tool: 'look' }), counted(1, 20, 0, { tool: 'look' }), counted(1, 3)])
      await desk.run('Two.', [counted(1, 400)])
      return { stats: (await shown(desk)).sessionStats }
    },
    expected: {
      stats: {
        turns: 2,
        steps: 4,
        llmMs: 480,
        toolMs: 10_000,
        ttftMs: 400,
        ttftSteps: 4,
        decodeMs: 80,
        decodeTokens: 433,
      },
    },
    control: { why: 'The tools are quicker.', given: { toolMs: 1 }, mustFail: ['stats'] },
  }),

  trial({
    id: 'context/time-to-first-token',
    claim: 'The wait for a reply ends at its first piece that is not empty, be it reasoning. The rest is decoding.',
    source: 'packages/session/session-stats/README.md',
    given: { thoughts: ['', 'Hm', 'm.'] },
    async act(desk, { thoughts }) {
      await desk.mount('dsh-session-stats')
      const block = (type: string, index: number, pieces: string[]): object[] => [
        { type: 'block-start', index, blockType: type },
        ...pieces.map((text) => ({ type: `${type}-delta`, index, text })),
        { type: 'block-end', index, block: { type, text: pieces.join('') } },
      ]
      const chunks = [
        ...block('reasoning', 0, thoughts),
        ...block('text', 1, ['Do', 'ne.']),
        { type: 'usage', usage: { inputTokens: 1, outputTokens: 7 } },
        { type: 'finish', reason: { kind: 'stop' } },
      ]
      await desk.plugin(
        ['llm'],
        `let now = Date.UTC(2040, 0)
        Date.now = () => now
        ctx.on('llm/stream', async function* () {
          for (const chunk of ${JSON.stringify(chunks)}) { now += 10; yield chunk }
        })`,
      )
      await desk.run('One.')
      const { ttftMs, decodeMs, decodeTokens } = (await shown(desk)).sessionStats
      return { ttftMs, decodeMs, decodeTokens }
    },
    expected: { ttftMs: 30, decodeMs: 80, decodeTokens: 7 },
    control: { why: 'No piece is empty.', given: { thoughts: ['H', 'm', 'm.'] }, mustFail: ['ttftMs', 'decodeMs'] },
  }),
]
