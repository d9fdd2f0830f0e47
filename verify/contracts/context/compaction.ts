import { callTool, defineContract, defineScene, fault, type Patch, type Run, type Setup } from 'dsh-kit'
import type { Reply, ScriptInput } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { historyText, sessionEach } from '../../support/core/sessions.ts'

const source = 'packages/compaction/compaction-basic/README.md'

const plugins = insert(markersRow('look'), pluginRow('tools/bulk'))

const talk = (text: string, words: number): Reply => callTool('look', {}, { text: `${text} ${'word '.repeat(words)}` })
const script = (...replies: Reply[]): ScriptInput => ({
  replies: [...replies, 'Done.'],
  side: { compaction: 'THE GIST' },
})
/** The provider reports this much input, so the window seems that full. */
const filling = (inputTokens: number): ScriptInput =>
  script(talk('OLD', 5000), { ...(talk('RECENT', 3000) as object), usage: { inputTokens, outputTokens: 0 } })

/** The default keeps 16% of the window as it is, which would take a very long history. */
const KEEP_LITTLE: Patch = [{ id: 'compaction-basic', config: { retainTokens: 3200 } }]

/** With no `contextWindow`, the model is as DSH ships it. */
function compacting(contextWindow?: number): Setup {
  return ({ core, adapters, stockWire }) => ({
    profile: 'bare',
    rows: [...core.rows.compaction, 'tool-result-pruner'],
    patches: [plugins, KEEP_LITTLE],
    adapterConfig: contextWindow
      ? { models: [{ id: adapters[stockWire].selection.model, contextWindow, maxTokens: 1000 }] }
      : {},
  })
}

const scene = defineScene({
  setup: compacting(),
  given: {
    overflowing: script(talk('OLD', 1000), talk('RECENT', 1), fault('context_overflow')),
    hopeless: script(fault('context_overflow')),
    at677k: filling(677_000),
    at679k: filling(679_000),
    at799k: filling(799_000),
    at801k: filling(801_000),
    unsummarised: {
      replies: [talk('OLD', 1000), talk('RECENT', 1), fault('context_overflow'), 'Done.'],
      side: { compaction: { status: 401 } },
    } as ScriptInput,
  },
  async play({ dsh, given }) {
    const warm = await dsh.warm()
    const runs = await sessionEach(dsh, given, warm)
    const reopen = async ({ sessionId = '' }: Run): Promise<Run> => {
      await warm.release(sessionId)
      await warm.resume(sessionId)
      dsh.model.script(['Again.'])
      return warm.run('Go on.', { sessionId })
    }
    return { ...runs, resumed: await reopen(runs.overflowing), afterFailure: await reopen(runs.unsummarised) }
  },
})

const pressed = defineScene({
  setup: compacting(400_000),
  given: {
    nearlyFull: filling(321_000),
    roomy: filling(319_000),
    bulky: script(
      callTool('dump', { text: '8192' }),
      callTool('dump', { text: '8193' }),
      callTool('look', {}, { usage: { inputTokens: 320_300, outputTokens: 0 } }),
    ),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

const kinds = ({ requests }: Run): string[] => requests.map(({ kind }) => kind)
const marksIn = (text = ''): string[] => text.match(/OLD|RECENT|THE GIST/g) ?? []

export default [
  defineContract({
    id: 'context/compaction-on-overflow',
    claim: 'When the provider reports an overflow, older history is replaced by a summary, and the turn goes on.',
    source,
    scene,
    judge({ seen: { overflowing }, check }) {
      check('requests').equal(kinds(overflowing), ['turn', 'turn', 'turn', 'compaction', 'turn'])
      check('summarised').equal(marksIn(historyText(overflowing.requests[3])), ['OLD'])
      check('history-after').equal(marksIn(historyText(overflowing.requests.at(-1))), ['THE GIST', 'RECENT'])
      check('final').equal(overflowing.final, 'Done.')
    },
    control: {
      why: 'Compaction is not mounted.',
      setup: { rows: [] },
      mustFail: ['requests', 'history-after', 'final'],
    },
  }),

  defineContract({
    id: 'context/compaction-keeps-log',
    claim: 'A compaction is logged as start, summary and end, and the messages that it replaced stay in the log.',
    source,
    scene,
    judge({ seen: { overflowing }, check }) {
      const own = overflowing.events.filter(({ type }) => type.startsWith('compaction/'))
      const replies = ofType(overflowing.events, 'assistant/message')
      check('events').equal(
        own.map(({ type }) => type),
        ['compaction/start', 'compaction/summary', 'compaction/end'],
      )
      check('summary').includes(JSON.stringify(own[1]?.data.summary), 'THE GIST')
      check('originals').equal(marksIn(JSON.stringify(replies.map(({ data }) => data.message.content))), [
        'OLD',
        'RECENT',
      ])
    },
    control: { why: 'Compaction is not mounted.', setup: { rows: [] }, mustFail: ['events', 'summary'] },
  }),

  defineContract({
    id: 'context/compaction-on-pressure',
    claim: {
      '0.2':
        'In a window of 400,000 tokens, history is compacted before the next request once it fills 80%, and not before.',
      '0.1': 'History is compacted before the next request once it fills 80% of the context window, and not before.',
    },
    source,
    scene: pressed,
    judge({ seen: { nearlyFull, roomy }, check }) {
      check('just-over').equal(kinds(nearlyFull), ['turn', 'turn', 'compaction', 'turn'])
      check('history-after').equal(marksIn(historyText(nearlyFull.requests.at(-1))), ['THE GIST', 'RECENT'])
      check('just-under').equal(kinds(roomy), ['turn', 'turn', 'turn'])
    },
    control: { why: 'The window is far larger.', setup: compacting(500_000), mustFail: ['just-over', 'history-after'] },
  }),

  defineContract({
    id: 'context/oversized-task-fails',
    claim:
      'An overflow on the first request has no history to compact, and ends the turn with `CONTEXT_WINDOW_EXCEEDED`.',
    source,
    scene,
    judge({ seen: { hopeless }, check }) {
      check('code').equal(hopeless.end?.error?.code, 'CONTEXT_WINDOW_EXCEEDED')
      check('tries').equal(kinds(hopeless).filter((kind) => kind === 'turn').length, 1)
    },
    control: {
      why: 'There is history before the overflow.',
      given: { hopeless: script(talk('OLD', 1000), talk('RECENT', 1), fault('context_overflow')) },
      mustFail: ['code', 'tries'],
    },
  }),

  defineContract({
    id: 'context/compaction-default-threshold',
    claim: {
      '0.2':
        'On the default model, compaction starts near 678,000 tokens: the window, less the output limit and the headroom.',
      '0.1': 'On the default model, compaction starts at 800,000 tokens, which is 80% of the window.',
    },
    source,
    scene,
    judge({ seen, check, line }) {
      const sizes = ['at677k', 'at679k', 'at799k', 'at801k'] as const
      check('compacted').equal(
        sizes.filter((size) => kinds(seen[size]).includes('compaction')),
        line.pick({ '0.2': ['at679k', 'at799k', 'at801k'], '0.1': ['at801k'] }),
      )
    },
    control: { why: 'The window is smaller.', setup: compacting(400_000), mustFail: ['compacted'] },
  }),

  defineContract({
    id: 'context/compaction-in-small-window',
    claim: {
      '0.2':
        'A window smaller than `headroomTokens`, 65,536 by default, is never compacted on pressure, and nothing is printed.',
      '0.1': 'A window of 20,000 tokens is compacted on pressure as a large one is.',
    },
    hazard: { '0.2': 'For a small model, lower `headroomTokens` on the row `compaction-basic`.', '0.1': undefined },
    source,
    setup: compacting(20_000),
    given: { full: filling(19_000) },
    async run({ dsh, given, check, line }) {
      const { full } = await sessionEach(dsh, given)
      check('requests').equal(
        kinds(full),
        line.pick({ '0.2': ['turn', 'turn', 'turn'], '0.1': ['turn', 'turn', 'compaction', 'turn'] }),
      )
      check('silent').equal(full.stderr, '')
    },
    control: {
      '0.2': {
        why: 'The headroom is 1,000 tokens.',
        setup: {
          patches: [plugins, [{ id: 'compaction-basic', config: { headroomTokens: 1000 } }]],
        },
        mustFail: ['requests'],
      },
      '0.1': { why: 'The window is far larger.', setup: compacting(400_000), mustFail: ['requests'] },
    },
  }),

  defineContract({
    id: 'context/compaction-survives-resume',
    claim:
      'A session that is reopened after a compaction goes on from the summary, not from the history that it replaced.',
    source,
    scene,
    judge({ seen: { resumed }, check }) {
      check('history').equal(marksIn(historyText(resumed.requests[0])), ['THE GIST', 'RECENT'])
    },
    control: { why: 'Compaction is not mounted.', setup: { rows: [] }, mustFail: ['history'] },
  }),

  defineContract({
    id: 'context/failed-summary-keeps-history',
    claim: 'When the request for a summary fails, the turn ends with the overflow, and no history is lost.',
    source,
    scene,
    judge({ seen: { unsummarised, afterFailure }, check }) {
      check('tried').includes(kinds(unsummarised), 'compaction')
      check('code').equal(unsummarised.end?.error?.code, 'CONTEXT_WINDOW_EXCEEDED')
      check('history').equal(marksIn(historyText(afterFailure.requests[0])), ['OLD', 'RECENT'])
    },
    control: {
      why: 'The summary arrives.',
      given: { unsummarised: script(talk('OLD', 1000), talk('RECENT', 1), fault('context_overflow')) },
      mustFail: ['code', 'history'],
    },
  }),

  defineContract({
    id: 'context/compaction-request',
    claim:
      "The request for a summary is marked by a header, and repeats the turn's prompt and tools, so that the provider's cache holds.",
    source,
    scene,
    judge({ seen: { overflowing }, check }) {
      const [turn] = overflowing.requests
      const summary = overflowing.requests.find(({ kind }) => kind === 'compaction')
      check('header').equal(
        [turn, summary].map((request) => request?.headers['x-deepseek-harness-compact']),
        [undefined, '1'],
      )
      check('prefix').equal(
        [summary?.system, summary?.tools],
        [turn?.system, turn?.tools],
        'the prompt and the tools of the turn',
      )
    },
    control: { why: 'Compaction is not mounted.', setup: { rows: [] }, mustFail: ['header', 'prefix'] },
  }),

  defineContract({
    id: 'context/long-results-pruned',
    claim:
      'Under pressure, an old result of over 8,192 characters keeps its first 4,096 and last 1,024; one of 8,192 stays whole.',
    source: 'packages/compaction/compaction-tool-result-pruner/README.md',
    scene: pressed,
    judge({ seen: { bulky }, check }) {
      const results = bulky.requests[3]?.messages.filter(({ role }) => role === 'tool').slice(0, 2)
      check('kept').equal(
        results?.map(({ text }) => text.split(/\n+.*\n+/).map(({ length }) => length)),
        [[8192], [4096, 1024]],
      )
    },
    control: {
      why: 'The pruner is not mounted.',
      setup: ({ core }) => ({ rows: core.rows.compaction }),
      mustFail: ['kept'],
    },
  }),
]
