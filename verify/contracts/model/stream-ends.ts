import { until } from 'dsh-kit'
import { codeOf } from '../../support/core/outcomes.ts'
import { actInside } from '../../support/trials/inside.ts'
import { ADAPTER, type Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { FarEnd } from '../web/far-end.ts'
import { adapterTrial, generalTrial, libraryTrial } from './boot.ts'
import { loading, returned } from './probes.ts'

const source = 'packages/llm/llm/README.md'
const PATIENCE_MS = 10_000

/** The start of a reply, on either wire. */
const OPENINGS = {
  messages: [
    { type: 'message_start', message: { usage: {} } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: 'Hi' } },
  ],
  chat: [{ choices: [{ delta: { content: 'Hi' } }] }],
}

export default [
  generalTrial({
    id: 'model/abandoned-stream',
    claim:
      'On both adapters, a reader that cancels or stops early closes the connection, so that the provider stops writing. A cancel ends as `aborted`.',
    source,
    given: { leave: 'await open.return()' },
    async act(desk, { leave }) {
      using farEnd = await FarEnd.start()
      let closed = 0
      farEnd.answer((response, { path }) => {
        const events = OPENINGS[path.endsWith('messages') ? 'messages' : 'chat']
        response.on('close', () => closed++).writeHead(200, { 'content-type': 'text/event-stream' })
        response.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
      })
      const mine = { api: 'openai-completions', baseURL: farEnd.origin, apiKeyEnv: 'OTHER_KEY', models: [{ id: 'a' }] }
      await desk.adapter({ baseURL: farEnd.origin })
      await desk.mount('llm-pi-ai', { providers: { mine } })
      const ends = await returned(
        desk,
        ['llm'],
        `const ends = [], messages = [{ role: 'user', content: [{ type: 'text', text: 'Hi.' }] }]
        for (const route of [${JSON.stringify(desk.route)}, { provider: 'mine', model: 'a' }]) {
          const stop = new AbortController()
          for await (const { reason } of ctx.llm.stream({ ...route, messages, signal: stop.signal }))
            reason ? ends.push(reason.kind + ' ' + reason.failure?.code) : stop.abort()
          const open = ctx.llm.stream({ ...route, messages })[Symbol.asyncIterator]()
          await open.next()
          ${leave}
        }
        return ends`,
      )
      await until('the connections', () => closed === 4, PATIENCE_MS).catch(() => {})
      return { ends, closed }
    },
    expected: { ends: ['aborted ABORTED', 'aborted ABORTED'], closed: 4 },
    control: { why: 'The readers stay.', given: { leave: '' }, mustFail: ['closed'] },
  }),

  adapterTrial({
    id: 'model/bad-model-list',
    claim:
      "An adapter's list of models is refused if one is repeated, nameless or another provider's, and so is a model whose efforts are.",
    source,
    given: { second: 'a' },
    async act(desk, { second }) {
      const named = (id: string, more: object = {}): object => ({ provider: 'mine', id, name: 'A', ...more })
      const lists = [
        [named('a', { description: 'Small.', inputModalities: ['text'], stray: 1 })],
        [named('a'), named(second)],
        ...[{ id: '' }, { name: '' }, { provider: 'yours' }, { description: 1 }].map((flaw) => [named('a', flaw)]),
      ]
      const efforts = [[], [named('a'), named('a')], [named('a', { name: '' })]]
      await desk.plugin(
        ['llm'],
        `const lists = ${JSON.stringify(lists)}, efforts = ${JSON.stringify(efforts)}
        ctx.llm.registerAdapter(['mine'], Object.assign(new LlmAdapter(), {
          listModels: async () => lists.shift(),
          resolveModel: async (provider, id) => ({ provider, id, name: id, reasoning: { efforts: efforts.shift() } }),
        }))`,
        `import { LlmAdapter } from '@deepseek-ai/dsh-llm'`,
      )
      return {
        sound: await desk.ask('llm.listModels', 'mine'),
        lists: await inTurn(lists.slice(1), () => codeOf(desk.ask('llm.listModels', 'mine'))),
        efforts: await inTurn(efforts, () => codeOf(desk.ask('llm.resolveModelInfo', 'mine', 'a'))),
      }
    },
    expected: {
      sound: [{ provider: 'mine', id: 'a', name: 'A', description: 'Small.', inputModalities: ['text'] }],
      lists: Array(5).fill('INVALID_CATALOG'),
      efforts: Array(3).fill('INVALID_MODEL_REASONING'),
    },
    control: { why: 'No model is repeated.', given: { second: 'b' }, mustFail: ['lists'] },
  }),

  adapterTrial({
    id: 'model/retired-adapter-options',
    claim:
      'The stock adapter does not load with an option that it has retired, image limits on a text model, or an upload that lives under an hour or over 30 days.',
    needs: ['image-normalizing'],
    given: { most: 2_592_001 },
    async act(desk, { most }) {
      const models = [{ imageDetail: 'low' }, { imageMaxBytes: 9 }, { imagePixelBudget: 9 }, { name: '' }]
      const lifetimes = [3599, 3600, 2_592_000, most].map((fileExpiresAfterSeconds) => ({ fileExpiresAfterSeconds }))
      const configs = [
        { protocol: 'chat' },
        ...models.map((more) => ({ models: [{ id: 'a', ...more }] })),
        ...lifetimes,
      ]
      return { loaded: await loading(desk, ADAPTER, configs, { fileRefreshMarginSeconds: 0 }) }
    },
    expected: { loaded: [{ fileExpiresAfterSeconds: 3600 }, { fileExpiresAfterSeconds: 2_592_000 }] },
    control: { why: 'The last lifetime is in range.', given: { most: 9000 }, mustFail: ['loaded'] },
  }),

  libraryTrial({
    id: 'model/error-chain',
    claim: 'An error is told with its causes and members, each once, even if the chain runs in a circle.',
    source,
    given: { cause: 'Refused' },
    act: actInside(async ({ load }, { cause }: { cause: string }) => {
      const { errorChain }: Data = await load('llm' as never)
      const circle = new Error('Round')
      circle.cause = circle
      const errors = [
        new Error('Failed', { cause: new Error(cause) }),
        new Error('Same', { cause: new Error('Same') }),
        new AggregateError([new Error('One'), 'Two'], ''),
        circle,
      ]
      return { told: errors.map((error) => errorChain(error)) }
    }),
    expected: { told: ['Failed: Refused', 'Same', 'AggregateError [One; Two]', 'Round: <circular cause>'] },
    control: { why: 'The cause is another.', given: { cause: 'Lost' }, mustFail: ['told'] },
  }),
]
