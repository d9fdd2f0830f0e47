import { type Data, userMessage } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial, generalTrial } from './boot.ts'

const source = 'packages/llm/llm/README.md'

export default [
  generalTrial({
    id: 'model/damaged-replay-state',
    claim:
      'On the Messages wire, a reply whose replay state is of another version or does not fit it goes back without its signature, and fails no request.',
    source,
    given: { version: 99 as number | undefined },
    async act(desk, { version }) {
      const { url, seen } = await desk.serve()
      const mine = { api: 'anthropic-messages', baseURL: url, apiKeyEnv: 'OTHER_KEY', models: [{ id: 'plain' }] }
      await desk.adapter({ baseURL: url })
      await desk.mount('llm-pi-ai', { providers: { mine } })
      const routes = [{ provider: 'mine', model: 'plain' }, ...(desk.line.stockWire === 'messages' ? [desk.route] : [])]
      const signed = await inTurn(routes, async (route) => {
        desk.dsh.model.script([{ reasoning: 'Hm.', text: 'Hi.' }])
        const chunks: Data[] = (await desk.ask('llm.stream', { ...route, messages: [userMessage('Hi.')] })) as Data[]
        const content = chunks.flatMap(({ block }) => block ?? [])
        const { response, blocks } = chunks.at(-1)?.replayState ?? {}
        const states = [
          { response, blocks },
          { response: { ...response, ...(version && { version }) }, blocks },
          { response: { ...response, model: 'other' }, blocks },
          { response, blocks: [...blocks, blocks[1]] },
          { response, blocks: [blocks[0], blocks[0]] },
        ]
        return inTurn(states, async (replayState) => {
          const reply = { id: 'reply', role: 'assistant', content, source: { kind: 'model', ...route, replayState } }
          const { outcome } = await desk.generate({
            ...route,
            messages: [userMessage('Hi.'), reply, userMessage('And?')],
          })
          return outcome === 'stop' && (/"signature":"[^"]/.test(String(seen.at(-1)?.body)) ? 'signed' : 'plain')
        })
      })
      return { sent: [...new Set(signed.map((one) => one.join(' ')))] }
    },
    expected: { sent: ['signed plain plain plain plain'] },
    control: { why: 'The version is its own.', given: { version: undefined }, mustFail: ['sent'] },
  }),

  adapterTrial({
    id: 'model/tool-removed-in-history',
    claim:
      "A model with `toolUpdate: in-history` is told in its history of a tool that comes and goes, and the request's list of tools stays.",
    source,
    needs: ['stock-messages'],
    given: { toolUpdate: 'in-history' },
    async act(desk, update) {
      const { seen } = await desk.gateway({ models: [{ id: desk.route.model, ...update }] })
      await desk.run('One.')
      const plugin = await desk.plugin(
        ['systemPrompt'],
        `ctx.systemPrompt.tools(() => ({ schemas: [{ name: 'guest', description: 'New.', parameters: { type: 'object' } }] }))`,
      )
      await desk.run('Two.')
      await desk.order('unmount', plugin)
      await desk.run('Three.')
      const { tools, messages } = JSON.parse(String(seen[2]?.body))
      return {
        tools: tools.map(({ name, defer_loading }: Data) => [name, defer_loading]),
        changes: messages
          .flatMap(({ content }: Data) => content)
          .flatMap(({ type, tool }: Data) => (tool ? `${type} ${tool.name}` : [])),
      }
    },
    expected: {
      tools: [
        ['look', undefined],
        ['guest', true],
      ],
      changes: ['tool_addition guest', 'tool_removal guest'],
    },
    control: {
      why: 'The model takes only additions.',
      given: { toolUpdate: 'addition-only' },
      mustFail: ['tools', 'changes'],
    },
  }),

  generalTrial({
    id: 'model/empty-result-on-chat',
    claim: "On the chat wire, a tool's empty result is sent as a note, since providers refuse an empty one.",
    source,
    given: { text: '' },
    async act(desk, { text }) {
      await desk.plugin(
        ['tools'],
        `ctx.on('tools/post-execute', () => ({ kind: 'accept', content: [{ type: 'text', text: '${text}' }] }))`,
      )
      const told = async (own: typeof desk): Promise<unknown> =>
        (await own.run('Go.', [{ tool: 'look' }, 'Done.'])).requests[1]?.results[0]?.text
      const stock = desk.line.stockWire === 'chat' ? [await told(desk.another('stock'))] : []
      await desk.order('unmount', 'llm-deepseek')
      const mine = { api: 'openai-completions', baseURL: desk.dsh.model.url, apiKeyEnv: 'OTHER_KEY' }
      await desk.mount('llm-pi-ai', {
        providers: { [desk.route.provider]: { ...mine, models: [{ id: desk.route.model }] } },
      })
      return { told: [...new Set([...stock, await told(desk)])] }
    },
    expected: { told: ['(no output)'] },
    control: { why: 'The result has text.', given: { text: 'Seen.' }, mustFail: ['told'] },
  }),

  adapterTrial({
    id: 'model/cut-reply-kept',
    claim: {
      '0.2':
        'A reply that is cut off at the output limit loses only its calls: its text and signed reasoning go back in the history.',
      '0.1':
        'A reply that is cut off at the output limit loses only its calls: its text and reasoning go back in the history.',
    },
    source,
    given: { stop: 'max_tokens' as 'max_tokens' | undefined },
    async act(desk, { stop }) {
      const { seen } = await desk.gateway()
      await desk.run('One.', [{ reasoning: 'Hm.', text: 'Once', tool: 'look', stop }, 'Done.'])
      const reply = (await desk.run('Two.')).requests[0]?.messages.find(({ role }) => role === 'assistant')
      return {
        kept: [reply?.reasoning, reply?.text, reply?.calls?.length ?? 0],
        signed: /"signature":"[^"]/.test(String(seen.at(-1)?.body)),
      }
    },
    expected: (line) => ({ kept: ['Hm.', 'Once', 0], signed: line.pick({ '0.2': true, '0.1': false }) }),
    control: { why: 'The reply is whole.', given: { stop: undefined }, mustFail: ['kept'] },
  }),
]
