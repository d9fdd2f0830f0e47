import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { offered } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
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
]
