import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { offered } from '../../support/core/sessions.ts'
import { call, outcomeOf } from '../../support/trials/desk.ts'
import { agentTrial, echo } from '../agent/boot.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/core/tools/README.md'

export default [
  agentTrial({
    id: 'tools/deny-outranks-allow',
    claim: 'In a restriction with both lists, a tool that is allowed and denied is gone.',
    source,
    given: { deny: ['echo'] },
    async act(desk, { deny }) {
      await desk.query(`/restrict ${JSON.stringify({ allow: ['echo', 'whose'], deny })}`)
      const { requests, calls } = await desk.turn(echo('a'))
      return { offered: offered(requests[0]), call: calls[0]?.code }
    },
    expected: { offered: ['whose'], call: 'UNKNOWN_TOOL' },
    control: { why: 'Another tool is denied.', given: { deny: ['pull'] }, mustFail: ['offered', 'call'] },
  }),

  trial({
    id: 'tools/own-tool-times-out',
    claim:
      'The `timeoutMs` of a tool that one session alone has is enforced, also if the body throws when its signal aborts.',
    source: 'packages/guard/timeout-policy/README.md',
    given: { isLimited: true },
    async act(desk, { isLimited }) {
      await inside(
        desk,
        async ({ agent, load }, limited) => {
          await agent.ctx.plugin((await load('tool-call-timeout-policy' as never)) as never, {} as never)
          const { setTimeout: pause } = process.getBuiltinModule('node:timers/promises')
          ;(agent.ctx as Data).tools.register({
            name: 'drift',
            description: 'Takes a while.',
            parameters: { type: 'object' },
            output: { schema: {}, render: () => [] },
            ...(limited && { timeoutMs: 5 }),
            execute: (_input: unknown, { signal }: Data) => pause(1000, null, { signal }),
          })
          return null
        },
        isLimited,
      )
      return { outcomes: await desk.outcomes(call('drift')) }
    },
    expected: { outcomes: ['TOOL_TIMEOUT'] },
    control: { why: 'The tool has no limit.', given: { isLimited: false }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'tools/denial-keeps-its-code',
    claim: {
      '0.2':
        'A denial at the gate is logged with the code that it gives, and a `cancel` there as `ABORTED_BEFORE_DISPATCH`.',
      '0.1': 'A denial at the gate is logged as an error, without the code that it gives.',
    },
    source,
    given: { decides: true },
    async act(desk, { decides }) {
      await inside(
        desk,
        ({ agent }, isOn) => {
          ;(agent.ctx as Data).on('tools/pre-execute', async (exec: Data, next: () => unknown) =>
            isOn ? exec.arguments : next(),
          )
          return null
        },
        decides,
      )
      const denial = { kind: 'deny', reason: 'No', info: { name: 'Denied', code: 'NO_ENTRY' } }
      return { outcomes: await desk.outcomes(call('enter', denial), call('enter', { kind: 'cancel', reason: 'No' })) }
    },
    expected: (line) => ({
      outcomes: line.pick({ '0.2': ['NO_ENTRY', 'ABORTED_BEFORE_DISPATCH'], '0.1': ['error', 'error'] }),
    }),
    control: { why: 'The gate lets all pass.', given: { decides: false }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'tools/parent-scope-binds',
    claim:
      "The restrictions and guards of every scope above an agent, such as its preset's, bind it. Its own `allow` undoes none.",
    source,
    given: { isBelow: true },
    async act(desk, { isBelow }) {
      const names = ['far', 'guarded', 'near', 'open', 'unlisted']
      await inside(
        desk,
        async ({ agent, load }, given) => {
          const { bindScopeParent, createScope }: Data = await load('scope' as never)
          const [top, far, near] = [{}, {}, {}]
          const toolsOf = (key: object, parent?: object): Data => createScope(agent.ctx, key, { parent }).ctx.tools
          const [topTools, farTools, nearTools] = [toolsOf(top), toolsOf(far, top), toolsOf(near, far)]
          const output = { schema: {}, render: () => [] }
          for (const name of given.names)
            topTools.register({
              name,
              description: name,
              parameters: { type: 'object' },
              output,
              execute: async () => null,
            })
          farTools.restrict({ deny: ['far'] })
          farTools.guard(({ name }: Data) => (name === 'guarded' ? 'No.' : undefined))
          nearTools.restrict({ allow: ['far', 'guarded', 'open', 'unlisted'] })
          bindScopeParent(agent, given.isBelow ? near : top)
          ;(agent.ctx as Data).tools.restrict({ allow: ['far', 'guarded', 'near', 'open'] })
          return null
        },
        { names, isBelow },
      )
      const { requests, calls } = await desk.turn(...names.map((name) => call(name)))
      await desk.warm.release(desk.sessionId)
      return { offered: offered(requests[0]), outcomes: calls.map(outcomeOf) }
    },
    expected: {
      offered: ['guarded', 'open'],
      outcomes: ['UNKNOWN_TOOL', 'error', 'UNKNOWN_TOOL', 'ok', 'UNKNOWN_TOOL'],
    },
    control: { why: 'The agent is beside those scopes.', given: { isBelow: false }, mustFail: ['offered', 'outcomes'] },
  }),
]
