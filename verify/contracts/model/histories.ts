// How a session's past reaches a provider, on models and wires other than the default.
import { logged, offered } from '../../support/core/sessions.ts'
import { ADAPTER, type Data, type PluginDesk } from '../../support/trials/plugin-desk.ts'
import { streamOf } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial, generalTrial } from './boot.ts'

const source = 'packages/llm/llm-pi-ai/README.md'

/** Puts the general adapter in the stock one's place. */
async function general(desk: PluginDesk, settings: object): Promise<void> {
  const usual = { baseURL: desk.dsh.model.url, apiKeyEnv: 'OTHER_KEY', models: [{ id: desk.route.model }] }
  await desk.order('unmount', ADAPTER)
  await desk.mount('llm-pi-ai', { providers: { [desk.route.provider]: { ...usual, ...settings } } })
}

export default [
  generalTrial({
    id: 'model/general-messages-history',
    claim:
      'On the Messages wire the general adapter sends reasoning back signed, also after a reopening, and marks a failed call.',
    source,
    given: { tool: 'missing' },
    async act(desk, { tool }) {
      const { url, seen } = await desk.serve()
      await general(desk, { api: 'anthropic-messages', baseURL: url })
      await desk.run('One.', [{ reasoning: 'Hm.', calls: [{ tool: 'look', input: { text: 'a' } }, { tool }] }, 'Done.'])
      await desk.reopen()
      await desk.run('Two.')
      const blocks: Data[] = JSON.parse(String(seen.at(-1)?.body)).messages.flatMap(({ content }: Data) => content)
      const all = (wanted: string): Data[] => blocks.filter(({ type }) => type === wanted)
      return {
        reasoning: all('thinking').map(({ thinking, signature }) => [thinking, Boolean(signature)]),
        inputs: all('tool_use').map(({ input }) => input),
        failed: all('tool_result').map(({ is_error }) => is_error),
      }
    },
    expected: { reasoning: [['Hm.', true]], inputs: [{ text: 'a' }, {}], failed: [false, true] },
    control: { why: 'Both calls succeed.', given: { tool: 'look' }, mustFail: ['failed'] },
  }),

  generalTrial({
    id: 'model/adapter-switched',
    claim:
      "A session that changes adapter goes on with its text, calls and results, and the new adapter's cache writes are counted.",
    source,
    given: { text: 'a' },
    async act(desk, { text }) {
      await desk.run('One.', [{ text: 'Looking.', tool: 'look', input: { text } }, 'Seen.'])
      const { url, queue } = await desk.serve()
      await general(desk, { api: 'openai-completions', baseURL: url })
      const messages = (await desk.run('Two.')).requests[0]?.messages.filter(({ role }) => role !== 'user')
      const usage = {
        prompt_tokens: 100,
        completion_tokens: 7,
        prompt_tokens_details: { cached_tokens: 0, cache_write_tokens: 30 },
      }
      queue.push(streamOf({ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }], usage }, '[DONE]'))
      const counted = (await desk.generate()).usage
      return {
        history: messages?.map(({ role, text: said, calls, tool }) =>
          role === 'tool' ? tool : [said, calls?.[0]?.input],
        ),
        counted: [counted?.inputTokens, counted?.cacheWriteTokens, counted?.outputTokens],
      }
    },
    expected: { history: [['Looking.', { text: 'a' }], 'look', ['Seen.', undefined]], counted: [70, 30, 7] },
    control: { why: 'The call is another.', given: { text: 'b' }, mustFail: ['history'] },
  }),

  generalTrial({
    id: 'model/general-known-provider',
    claim:
      'A provider that the general adapter knows needs no list of models, and `modelOverrides` changes one of them and no other.',
    source,
    given: { contextWindow: 12_345 },
    async act(desk, override) {
      const usual = { baseURL: desk.dsh.model.url, apiKeyEnv: 'OTHER_KEY' }
      await desk.mount('llm-pi-ai', { providers: { deepseek: usual } })
      const ids: string[] = (await desk.ask('llm.listModels', 'deepseek')).map(({ id }: Data) => id)
      await desk.mount('llm-pi-ai', {
        providers: { deepseek: { ...usual, modelOverrides: { [`${ids[0]}`]: override } } },
      })
      const infos = await inTurn(ids.slice(0, 2), (id) => desk.ask('llm.resolveModelInfo', 'deepseek', id))
      return {
        overridden: infos.map(({ context }) => context.contextWindow === 12_345),
        outcome: (await desk.generate({ provider: 'deepseek', model: ids[1] })).outcome,
      }
    },
    expected: { overridden: [true, false], outcome: 'stop' },
    control: { why: 'The window is another.', given: { contextWindow: 54_321 }, mustFail: ['overridden'] },
  }),

  adapterTrial({
    id: 'model/changes-on-plain-model',
    claim:
      'A model that takes no updates in its history gets the newest system prompt alone, and a tool added later like any other.',
    source: 'packages/llm/llm/README.md',
    given: { name: 'newcomer' },
    async act(desk, { name }) {
      const { seen } = await desk.gateway({ models: [{ id: desk.route.model }] })
      await desk.run('One.')
      await desk.plugin(
        ['systemPrompt'],
        `ctx.systemPrompt.section({ name: 'late', order: 9, text: 'LATE' })
        ctx.systemPrompt.tools(() => ({ schemas: [{ name: '${name}', description: 'New.', parameters: { type: 'object' } }] }))`,
      )
      const [request] = (await desk.run('Two.')).requests
      return {
        tools: offered(request),
        prompt: [
          request?.system.includes('LATE'),
          String(seen[1]?.body).match(/powered by|defer_loading|tool_addition/g),
        ],
      }
    },
    expected: { tools: ['look', 'newcomer'], prompt: [true, ['powered by']] },
    control: { why: 'The tool is another.', given: { name: 'other' }, mustFail: ['tools'] },
  }),

  adapterTrial({
    id: 'model/cancel-in-pause',
    claim: 'A cancel during the pause before a retry ends the turn at once, and nothing more is sent.',
    source: 'packages/llm/llm-retry/README.md',
    given: { status: 503 },
    async act(desk, { status }) {
      const hour = 3_600_000
      await desk.adapter({ retryPolicy: { mode: 'normal', backoff: { initialDelayMs: hour, maxDelayMs: hour } } })
      await desk.plugin(
        ['agents'],
        `ctx.on('session/event', ({ id }, { type }) => {
          if (type === 'llm/retry') setImmediate(() => ctx.agents.get(id).cancel({ kind: 'user' }))
        })`,
      )
      const run = await desk.run('Go.', [{ status }, 'Done.'])
      return { end: run.end?.kind, tries: [run.requests.length, logged(run, 'llm/retry-started', 'retry')] }
    },
    expected: { end: 'aborted', tries: [1, []] },
    control: { why: 'The failure is final.', given: { status: 401 }, mustFail: ['end'] },
  }),
]
