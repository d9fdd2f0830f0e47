// What the author of an adapter, or of a plugin that wraps requests, relies on.
import { notesOf } from '../../support/core/notes.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import { logged } from '../../support/core/sessions.ts'
import { ADAPTER, type Data, type PluginDesk, userMessage } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm/README.md'
const ANSWER = `yield { type: 'text-delta', index: 0, text: 'Mine.' }; yield { type: 'finish', reason: { kind: 'stop' } }`

/** Mounts an adapter whose `stream(options)` has this body. */
function register(desk: PluginDesk, providers: string[], body: string, members = ''): Promise<string> {
  const adapter = `new (class extends LlmAdapter { async *stream(options) { ${body} }\n${members} })()`
  const imports = `import { LlmAdapter, LlmError } from '@deepseek-ai/dsh-llm'`
  return desk.plugin(['llm'], `ctx.llm.registerAdapter(${JSON.stringify(providers)}, ${adapter})`, imports)
}

export default [
  trial({
    id: 'model/adapter-registry',
    claim:
      'A provider has one adapter, which leaves with its plugin. A second is `DUPLICATE_ADAPTER` and takes none of its providers.',
    source,
    given: { second: 'mine' },
    async act(desk, { second }) {
      const providers = async (): Promise<string[]> => (await desk.ask('llm.listProviders')).map(({ id }: Data) => id)
      const first = await register(desk, ['mine'], ANSWER)
      const refusal = await codeOf(register(desk, ['spare', second], ANSWER))
      const mounted = [await providers(), (await desk.generate({ provider: 'mine' })).outcome]
      await desk.order('unmount', first)
      return { refusal, mounted, unmounted: [await providers(), (await desk.generate({ provider: 'mine' })).outcome] }
    },
    expected: {
      refusal: 'DUPLICATE_ADAPTER',
      mounted: [['deepseek-official', 'mine'], 'stop'],
      unmounted: [['deepseek-official'], 'NO_ADAPTER'],
    },
    control: { why: 'The second has other providers.', given: { second: 'yours' }, mustFail: ['refusal', 'mounted'] },
  }),

  trial({
    id: 'model/adapter-throws',
    claim:
      'What an adapter throws ends its stream as a failure: an `LlmError` keeps its code and details, and anything else is `UNKNOWN`.',
    source,
    given: { plain: `Object.assign(new Error('Oops.'), { code: 'SERVER' })` },
    async act(desk, { plain }) {
      const thrown = [
        `new LlmError('No.', 'MINE', { status: 418 })`,
        plain,
        `'Text.'`,
        `new LlmError('Left.', 'ABORTED')`,
      ]
      await register(
        desk,
        ['mine'],
        `yield { type: 'text-delta', index: 0, text: 'A' }; throw [${thrown}][options.model]`,
      )
      const replies = await inTurn(Object.keys(thrown), (model) => desk.generate({ provider: 'mine', model }))
      return { ends: replies.map(({ chunks }) => chunks[1]?.reason) }
    },
    expected: {
      ends: [
        { kind: 'error', failure: { message: 'No.', code: 'MINE', status: 418 } },
        { kind: 'error', failure: { message: 'Oops.', code: 'UNKNOWN' } },
        { kind: 'error', failure: { message: 'Text.', code: 'UNKNOWN' } },
        { kind: 'aborted', failure: { message: 'Left.', code: 'ABORTED' } },
      ],
    },
    control: {
      why: 'It throws an `LlmError`.',
      given: { plain: `new LlmError('Oops.', 'SERVER')` },
      mustFail: ['ends'],
    },
  }),

  trial({
    id: 'model/pieces-assembled',
    claim:
      "An adapter's interleaved pieces are joined by block, in the order in which the blocks began; a block's end is final.",
    source,
    given: { late: 3 },
    async act(desk, { late }) {
      const pieces = [
        { type: 'reasoning-delta', index: 5, text: 'Let me ' },
        { type: 'text-delta', index: 0, text: 'I will ' },
        { type: 'tool-call-delta', index: 1, id: 'a', name: 'look', argumentsDelta: '{' },
        { type: 'text-delta', index: 0, text: 'look.' },
        { type: 'reasoning-delta', index: 5, text: 'see.' },
        { type: 'tool-call-delta', index: 1, id: 'a', argumentsDelta: '}' },
        { type: 'text-delta', index: 3, text: 'Draft' },
        { type: 'block-end', index: 3, block: { type: 'text', text: 'Final.' } },
        { type: 'block-end', index: late, block: { type: 'text', text: 'Late.' } },
        { type: 'finish', reason: { kind: 'tool-calls' } },
      ]
      await desk.order('unmount', ADAPTER)
      await register(
        desk,
        [desk.route.provider],
        `if (this.asked) { ${ANSWER} } else { this.asked = true; yield* ${JSON.stringify(pieces)} }`,
      )
      const run = await desk.run('Go.')
      return { content: (logged(run, 'assistant/message', 'message')[0] as Data).content, final: run.final }
    },
    expected: {
      content: [
        { type: 'reasoning', text: 'Let me see.' },
        { type: 'text', text: 'I will look.' },
        { type: 'tool-call', id: 'a', name: 'look', arguments: '{}' },
        { type: 'text', text: 'Final.' },
      ],
      final: 'Mine.',
    },
    control: { why: 'The late piece is a block of its own.', given: { late: 4 }, mustFail: ['content'] },
  }),

  trial({
    id: 'model/replay-state-stays-with-adapter',
    claim: "A reply's private replay state is shown to the adapter that made it, and to no other.",
    source,
    given: { maker: 'yours' },
    async act(desk, { maker }) {
      const body = `note('replay', options.messages[1].source.replayState ?? 'none'); ${ANSWER}`
      await register(desk, ['mine', 'mine-too'], body)
      await register(desk, ['yours'], body)
      for (const provider of ['mine', 'mine-too', maker]) {
        const origin = { kind: 'model', provider, model: 'm', replayState: { response: 'private' } }
        await desk.generate({
          provider: 'mine',
          messages: [userMessage('Hi.'), { ...userMessage('Hello.'), role: 'assistant', source: origin }],
        })
      }
      return { shown: notesOf(desk.dsh)('replay') }
    },
    expected: { shown: [{ response: 'private' }, { response: 'private' }, 'none'] },
    control: { why: 'One adapter made them all.', given: { maker: 'mine' }, mustFail: ['shown'] },
  }),

  trial({
    id: 'model/bad-model-info',
    claim:
      "An adapter's account of a model is refused if it names another model, a window or limit of 0, or a default effort that it lacks.",
    source,
    given: { defaultEffort: 'high' },
    async act(desk, { defaultEffort }) {
      const efforts = [{ id: 'low', name: 'Low' }]
      const infos = [
        {},
        { id: 'other' },
        { context: { contextWindow: 0 } },
        { defaultMaxTokens: 0 },
        { reasoning: { efforts, defaultEffort } },
      ]
      const members = `async resolveModel(provider, id) { return { provider, id, name: id, ...${JSON.stringify(infos)}[id] } }`
      await register(desk, ['mine'], ANSWER, members)
      return {
        codes: await inTurn(Object.keys(infos), (model) => codeOf(desk.ask('llm.resolveModelInfo', 'mine', model))),
      }
    },
    expected: {
      codes: [
        'ok',
        'INVALID_MODEL_INFO',
        'INVALID_MODEL_CONTEXT',
        'INVALID_MODEL_MAX_TOKENS',
        'INVALID_MODEL_REASONING',
      ],
    },
    control: { why: 'The default effort is offered.', given: { defaultEffort: 'low' }, mustFail: ['codes'] },
  }),

  trial({
    id: 'model/stream-wrapper',
    claim:
      "A listener on `llm/stream` sees each request of a turn, and can pass it on or answer in the provider's place.",
    source,
    given: { cached: 'Again.' },
    async act(desk, { cached }) {
      await desk.plugin(
        ['llm'],
        `ctx.on('llm/stream', (options, next) =>
          JSON.stringify(options.messages).includes('${cached}') ? (async function* () { ${ANSWER} })() : next())`,
      )
      const runs = await inTurn(['First.', 'Again.'], (task) => desk.run(task))
      return { turns: runs.map(({ final, requests }) => [final, requests.length]) }
    },
    expected: {
      turns: [
        ['Done.', 1],
        ['Mine.', 0],
      ],
    },
    control: { why: 'It passes both on.', given: { cached: 'Never.' }, mustFail: ['turns'] },
  }),

  trial({
    id: 'model/prepared-call',
    claim:
      'A prepared call has its defaults filled in, and can be sent once, and only with the settings that were prepared.',
    source,
    given: { changed: '{ temperature: 1 }' },
    async act(desk, { changed }) {
      await desk.plugin(
        ['llm'],
        `const call = await ctx.llm.prepareCall(${JSON.stringify(desk.route)})
        note('prepared', [call.config.maxTokens, call.config.reasoningEffort])
        for (const change of [${changed}, { maxTokens: 1 }, { model: 'other' }, {}, {}]) {
          try { call.stream({ ...call.config, messages: [], ...change }); note('prepared', 'ok') }
          catch (error) { note('prepared', error.code) }
        }`,
      )
      const [config, ...sends] = notesOf(desk.dsh)('prepared')
      return { config, sends }
    },
    expected: {
      config: [256_000, 'high'],
      sends: [...Array(3).fill('INVALID_PREPARED_CALL'), 'ok', 'INVALID_PREPARED_CALL'],
    },
    control: { why: 'The first send changes nothing.', given: { changed: '{}' }, mustFail: ['sends'] },
  }),
]
