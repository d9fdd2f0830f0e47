import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { historyText } from '../../support/core/sessions.ts'
import { libraryTrial } from '../model/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { delegate, Family } from './family.ts'

const source = 'packages/subagent/subagent/README.md'
const toolSource = 'packages/subagent/tool-subagent/README.md'

export default [
  trial({
    id: 'subagents/provider-comes-and-goes',
    claim:
      "A provider's name is taken once. Its tool is there only while it is, and does not load with a depth limit that it cannot enforce.",
    source: toolSource,
    given: { maxDepth: 1 as unknown },
    act: actInside(
      async ({ services: { subagents, tools }, agent, load, outcome }, { maxDepth }: { maxDepth: unknown }) => {
        const plugin = (await load('tool-subagent' as never)) as never
        const provider = { name: 'ferry', capabilities: {}, inheritsParentContext: false, start() {} } as never
        const state = (): boolean[] => [subagents.list().includes('ferry'), Boolean(tools.get('ferry', agent))]
        const tool = await agent.ctx.plugin(plugin, {
          provider: 'ferry',
          toolName: 'ferry',
          maxDepth: 'provider-managed',
        } as never)
        const states = [state()]
        const remove = subagents.registerProvider(provider)
        states.push(state())
        const twice = await outcome(() => subagents.registerProvider(provider))
        const second = agent.ctx.plugin(plugin, { provider: 'ferry', toolName: 'barge', maxDepth } as never)
        const limited = await outcome(() => second, /cannot enforce maxDepth/)
        await second.dispose()
        await remove()
        states.push(state())
        await tool.dispose()
        return { states, twice, limited }
      },
    ),
    expected: {
      states: [false, true, false].map((isThere) => [isThere, isThere]),
      twice: 'DUPLICATE_PROVIDER',
      limited: 'cannot enforce maxDepth',
    },
    control: { why: 'No limit is asked for.', given: { maxDepth: 'provider-managed' }, mustFail: ['limited'] },
  }),

  trial({
    id: 'subagents/request-refusals',
    claim:
      'No child starts for a `maxDepth` that is unsound or used up, a schema that is no object, an aborted signal, or an option that its provider lacks.',
    source,
    given: { maxDepth: 0 },
    async act(desk, { maxDepth }) {
      const family = new Family(desk, () => 'Finished.')
      const outcomes = await inside(
        desk,
        async ({ services, agent, outcome }, depth) => {
          const { subagents } = services as Data
          const remove = subagents.registerProvider({
            name: 'bare',
            capabilities: {},
            start: () => JSON.parse('started'),
          })
          async function start([provider, more, signal = new AbortController().signal]: Data[]): Promise<void> {
            const request = { parent: agent, prompt: [{ type: 'text', text: 'Child: a' }], ...more }
            const run = await (subagents.startActivation?.({
              provider,
              label: 'a',
              request,
              signal,
              delivery: 'caller',
            }) ?? subagents.start(provider, { ...request, signal }))
            await run.result
            await run.dispose()
          }
          const requests = [
            ...[depth, -1, 1.5].map((limit) => ['spawn', { maxDepth: limit }]),
            ['spawn', { outputSchema: { type: 'string' } }],
            ['spawn', {}, AbortSignal.abort(new Error('aborted'))],
            ['bare', { outputSchema: { type: 'object' } }],
            ['bare', 'startActivation' in subagents ? { agentOptions: {} } : { toolFilter: { allow: [] } }],
            ['bare', 'startActivation' in subagents ? { agentPreset: 'a' } : { persona: 'a' }],
          ]
          const all = []
          for (const request of requests)
            all.push(await outcome(() => start(request as Data[]), /exceeds|non-negative|aborted/))
          await remove()
          return all
        },
        maxDepth,
      )
      return { outcomes, started: family.children.length }
    },
    expected: {
      outcomes: [
        'exceeds',
        'non-negative',
        'non-negative',
        'UNSUPPORTED_SCHEMA',
        'aborted',
        ...Array(3).fill('UNSUPPORTED_CAPABILITY'),
      ],
      started: 0,
    },
    control: { why: 'One level is allowed.', given: { maxDepth: 1 }, mustFail: ['outcomes', 'started'] },
  }),

  trial({
    id: 'subagents/external-child',
    claim:
      "A child of another program is listed, takes no message, and is stopped and disposed once by an interrupt. The parent's notice has its text, structured result and diagnostic.",
    source,
    needs: ['subagent-activations'],
    given: { diagnostic: '@@engine' },
    async act(desk, { diagnostic }) {
      const family = new Family(desk, () => '')
      const seen = await inside(
        desk,
        async ({ services, agent, outcome }, detail) => {
          const { subagents } = services as Data
          const steps: string[] = []
          const id = `${agent.id}-far`
          const output = [{ type: 'text', text: '@@half.' }]
          async function start({ signal, cwd, label }: Data): Promise<object> {
            steps.push(`${label} ${cwd === agent.session.header.cwd}`)
            const { promise: result, resolve } = Promise.withResolvers()
            signal.addEventListener('abort', () =>
              resolve({ output, stopReason: 'aborted', structured: ['@@kept'], diagnostic: detail }),
            )
            return { id, result, dispose: async () => void steps.push('disposed') }
          }
          const remove = subagents.registerProvider({ name: 'far', capabilities: {}, start })
          const { signal } = new AbortController()
          const spec = {
            provider: 'far',
            label: 'survey',
            request: { parent: agent, prompt: [] },
            signal,
            delivery: 'parent',
          }
          ;(agent.ctx as Data).on(
            'subagent/end',
            ({ local, stopReason }: Data) => void steps.push(`${stopReason} ${local}`),
          )
          try {
            const run = await subagents.startActivation(spec)
            const refusals = [
              await outcome(() => subagents.sendMessage(agent, id, output, { signal })),
              await outcome(() => subagents.startActivation({ ...spec, childId: 'named' })),
              await outcome(() => subagents.registerProvider({ name: 'idle', capabilities: {} })),
            ]
            const listed = (await subagents.listChildren(agent.id)).map(({ mode, label }: Data) => [mode, label])
            subagents.interrupt(id, { kind: 'ancestor', agent })
            await run.result
            await run.dispose()
            return { refusals, listed, steps }
          } finally {
            await remove()
          }
        },
        diagnostic,
      )
      return {
        ...seen,
        notices: await family.notices(1),
        told: historyText(family.parent.at(-1))?.match(/(?<=@@)\w+/g),
      }
    },
    expected: {
      refusals: ['NOT_CONTINUABLE', 'UNSUPPORTED_CAPABILITY', 'UNSUPPORTED_CAPABILITY'],
      listed: [['external', 'survey']],
      steps: ['survey true', 'disposed', 'aborted false'],
      notices: ['was stopped'],
      told: ['half', 'kept', 'engine'],
    },
    control: { why: 'The diagnostic is another.', given: { diagnostic: '@@rudder' }, mustFail: ['told'] },
  }),

  libraryTrial({
    id: 'subagents/provider-helpers',
    claim:
      "For a provider's author, `settleRunResult` turns a failure or cancel into a result with the output so far and at most 4,096 bytes of diagnostic, and a run is torn down once.",
    source,
    given: { bytes: 4097 },
    act: actInside<Data, { bytes: number }>(async ({ load, outcome, files }, { bytes, folder }) => {
      const helpers: Data = await load('subagent' as never)
      const { signal } = new AbortController()
      const fail = (): Promise<never> => Promise.reject(new Error('aground'))
      const finish = async (): Promise<object> => ({ output: ['whole'], stopReason: 'completed' })
      const errors: string[] = []
      async function settle(attempt: () => unknown, isCancelled: boolean, diagnostic?: string): Promise<unknown[]> {
        const result = await helpers.settleRunResult({
          attempt,
          signal,
          cancelled: () => isCancelled,
          collectOutput: () => ['part'],
          collectDiagnostic: () => diagnostic,
          onError: ({ message }: Error) => errors.push(message),
          onAbort() {},
        })
        const text = result.diagnostic ?? ''
        return [result.stopReason, ...result.output, Buffer.byteLength(text), /truncated|\uFFFD/.exec(text)?.[0]]
      }
      const steps: string[] = []
      const handle = helpers.subprocessRunHandle({
        signal,
        onAbort() {},
        requestCancel: () => steps.push('cancel'),
        teardown: async () => steps.push('teardown'),
      })
      await Promise.all([handle.dispose(), handle.dispose()])
      files.writeFileSync(`${folder}/file`, '', { mode: 0o700 })
      const paths = [folder, '.', `${folder}/file`, `${folder}/none`]
      return {
        results: [await settle(finish, false), await settle(finish, true), await settle(fail, true)],
        diagnostics: [
          await settle(fail, false, 'x'.repeat(4096)),
          await settle(fail, false, 'x'.repeat(bytes)),
          await settle(fail, false, '€'.repeat(2000)),
        ],
        errors,
        steps,
        folders: await Promise.all(
          paths.map((path) => outcome(() => helpers.assertUsableCwd('a', 'b', path), /absolute|accessible/)),
        ),
      }
    }),
    expected: {
      results: [
        ['completed', 'whole', 0, null],
        ['aborted', 'part', 0, null],
        ['aborted', 'part', 0, null],
      ],
      diagnostics: [
        ['error', 'part', 4096, null],
        ['error', 'part', 4096, 'truncated'],
        ['error', 'part', 4094, 'truncated'],
      ],
      errors: Array(3).fill('aground'),
      steps: ['cancel', 'teardown'],
      folders: ['ok', 'absolute', 'accessible', 'accessible'],
    },
    control: { why: 'The diagnostic fits.', given: { bytes: 10 }, mustFail: ['diagnostics'] },
  }),

  trial({
    id: 'subagents/row-options',
    claim:
      "A child gets the model and token cap of its tool's `agentOptions`, is told that it is a subagent, and keeps that model when it is woken later.",
    source: toolSource,
    given: { agentOptions: { model: 'cheap', maxTokens: 321 } },
    async act(desk, { agentOptions }) {
      await inside(
        desk,
        async ({ agent, load }, options) => {
          const config = { provider: 'spawn', toolName: 'hire', backgroundMode: 'continuable', agentOptions: options }
          await agent.ctx.plugin((await load('tool-subagent' as never)) as never, config as never)
          return null
        },
        agentOptions,
      )
      const family = new Family(desk, (_task, step) => (step === 0 ? '@@first' : { status: 400 }))
      const { calls } = await family.play({ ...delegate('a'), tool: 'hire' })
      await family.notices(1)
      const id = calls[0]?.result?.split(' ').at(-1)
      await family.play({ tool: 'send_message', input: { agent_id: id, subagent_id: id, message: 'More.' } })
      const notices = await family.notices(2)
      const [first, second] = family.children
      return {
        first: [first?.model, first?.maxTokens, historyText(first)?.includes('delegated subagent')],
        later: second?.model,
        // The second spell failed before it said anything, so the first one's answer is not given for it.
        told: [...notices, ...(historyText(family.parent.at(-1))?.match(/@@first|no closing message/g) ?? [])],
      }
    },
    expected: {
      first: ['cheap', 321, true],
      later: 'cheap',
      told: ['finished', 'failed', '@@first', 'no closing message'],
    },
    control: {
      why: 'The options are others.',
      given: { agentOptions: { model: 'dear', maxTokens: 9 } },
      mustFail: ['first', 'later'],
    },
  }),
]
