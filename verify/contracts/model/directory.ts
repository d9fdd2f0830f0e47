// What an adapter's plugin tells the `llm` service besides its replies: its routes, its settings and its models.
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { adapterTrial as trial } from './boot.ts'
import { returned } from './probes.ts'

const source = 'packages/llm/llm/README.md'
const HEAD = `
import { LlmAdapter } from '@deepseek-ai/dsh-llm'
class Mute extends LlmAdapter { async *stream() {} }`

const withLlm = (desk: PluginDesk, body: string): Promise<Data> =>
  returned(desk, ['llm'], `const { llm } = ctx\n${body}`, HEAD)

export default [
  trial({
    id: 'model/routes-replaced',
    claim:
      "An adapter's providers are replaced all at once or not at all. Each change is announced, even past a listener that throws.",
    source,
    given: { clashing: 'other' },
    act: (desk, { clashing }) =>
      withLlm(
        desk,
        `const ids = () => llm.listProviders().map(({ id }) => id).filter((id) => id.length === 1).join('')
        llm.registerAdapter(['other'], new Mute())
        const announced = []
        const stop = ctx.on('llm/adapters-updated', () => { throw new Error('deaf') })
        ctx.on('llm/adapters-updated', () => void announced.push(ids()))
        const routes = llm.registerAdapter(['a', 'b'], new Mute())
        routes.replace(['b', 'c'])
        const refused = []
        for (const next of [['d', '${clashing}'], ['d', 'd'], ['d', '']]) refused.push(await code(() => routes.replace(next)))
        refused.push(await code(() => llm.registerAdapter([], new Mute())))
        const kept = ids()
        routes()
        const late = await code(() => routes.replace(['e']))
        stop()
        return { announced, refused, kept, late }`,
      ),
    expected: {
      announced: ['ab', 'bc', ''],
      refused: ['DUPLICATE_ADAPTER', 'DUPLICATE_ADAPTER', 'INVALID_ADAPTER', 'INVALID_ADAPTER'],
      kept: 'bc',
      late: 'REGISTRATION_DISPOSED',
    },
    control: { why: 'The provider is free.', given: { clashing: 'free' }, mustFail: ['announced', 'refused', 'kept'] },
  }),

  trial({
    id: 'model/configurable-providers',
    claim:
      'A configurable provider is listed with the place of its settings until it is withdrawn. A blank or repeated one is refused.',
    source,
    given: { clashing: 'a' },
    act: (desk, { clashing }) =>
      withLlm(
        desk,
        `const entry = (provider, more) => ({ provider, displayName: 'Mine', settingsNs: 'mine', settingsPath: ['at'], ...more })
        const list = () => llm.listConfigurableProviders().filter(({ settingsNs }) => settingsNs === 'mine')
        const ids = () => list().map(({ provider }) => provider).join('')
        const announced = []
        ctx.on('llm/adapters-updated', () => void announced.push(ids()))
        const held = llm.registerConfigurableProviders([entry('a'), entry('b')])
        list()[0].settingsPath.push('changed')
        const listed = list()[0]
        const blanks = [{ provider: '' }, { displayName: '' }, { settingsNs: '' }, { settingsPath: ['at', ''] }]
        const unsound = [[], ...blanks.map((blank) => [entry('x', blank)]), [entry('x'), entry('x')], [entry('y'), entry('${clashing}')]]
        const refused = []
        for (const entries of unsound) refused.push(await code(() => llm.registerConfigurableProviders(entries)))
        held.replace([entry('b'), entry('c')])
        held()
        return { listed, refused, announced, late: await code(() => held.replace([entry('d')])) }`,
      ),
    expected: {
      listed: { provider: 'a', displayName: 'Mine', settingsNs: 'mine', settingsPath: ['at'] },
      refused: [...Array(5).fill('INVALID_DIRECTORY'), ...Array(2).fill('DUPLICATE_DIRECTORY')],
      announced: ['ab', 'bc', ''],
      late: 'REGISTRATION_DISPOSED',
    },
    control: { why: 'The provider is free.', given: { clashing: 'z' }, mustFail: ['refused', 'announced'] },
  }),

  trial({
    id: 'model/own-discovery',
    claim:
      "A plugin's discovery gives each named model once, with its limits. It needs a provider or a URL, and a namespace has only one.",
    source,
    given: { second: 'a' },
    act: (desk, { second }) =>
      withLlm(
        desk,
        `const asked = []
        const discover = async (request) => {
          asked.push(request.provider ?? request.baseURL)
          return [{ id: 'a', name: 'A', contextWindow: 9, maxTokens: 3, stray: 1 }, { id: '${second}' }, { id: '' }, { id: 7 }, { id: 'b' }]
        }
        const withdraw = llm.registerModelDiscovery('mine', discover)
        const models = await llm.discoverModels('mine', { provider: 'p' })
        const outcomes = [
          await code(() => llm.discoverModels('mine', { baseURL: 'u' })),
          await code(() => llm.discoverModels('mine', {})),
          await code(() => llm.registerModelDiscovery('', discover)),
          await code(() => llm.registerModelDiscovery('mine', discover)),
        ]
        withdraw()
        return { models, outcomes, asked, late: await code(() => llm.discoverModels('mine', { provider: 'p' })) }`,
      ),
    expected: {
      models: [{ id: 'a', name: 'A', contextWindow: 9, maxTokens: 3 }, { id: 'b' }],
      outcomes: ['ok', 'INVALID_DISCOVERY', 'INVALID_DISCOVERY', 'DUPLICATE_DISCOVERY'],
      asked: ['p', 'u'],
      late: 'NO_DISCOVERY',
    },
    control: { why: 'No model comes twice.', given: { second: 'c' }, mustFail: ['models'] },
  }),
]
