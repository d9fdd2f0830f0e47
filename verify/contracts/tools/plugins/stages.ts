// Listens, for one session, at each stage of a call.
import { once } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import { clampTimeout, deadline, idleWatchdog, timeoutOf } from '@deepseek-ai/dsh-timeout'
import type {} from '@deepseek-ai/dsh-user-approval'
import { codeOf } from '../../../support/core/outcomes.ts'
import { note } from '../../../support/core/plugins/note.ts'
import { blocks, fromUser, offerCommands, shown } from '../../../support/core/plugins/commands.ts'
import { textTool } from '../../../support/core/plugins/text-tool.ts'

export const inject = ['approval', 'commands', 'tools']

const NEVER_MS = 600_000

const textIn = (exec: { arguments: unknown }): string => (exec.arguments as { text: string }).text

export function apply(ctx: Context): void {
  const patient = textTool('patient', (text, { agent, signal }) => {
    if (text === 'cancel') agent?.cancel({ kind: 'user' })
    if (agent) note(agent.id, signal.aborted)
    return text
  })
  ctx.tools.register({ ...patient, timeoutMs: NEVER_MS })

  offerCommands(ctx, {
    shown: (agent, key) => shown(ctx, agent, key),
    timers: (_agent, max) => timers(Number(max)),
    revalue: ({ ctx: own }) =>
      own.on('tools/post-execute', async (exec) => JSON.parse(textIn(exec)) as { kind: 'accept' }),
    annotate: ({ ctx: own }, word) =>
      own.on('tools/post-execute', async (exec) => {
        const additionalContexts = [fromUser('@@note')]
        if (textIn(exec).includes(word)) return { kind: 'block', feedback: blocks('@@blocked'), additionalContexts }
        return { kind: 'accept', additionalContexts }
      }),
    intercept: ({ ctx: own }, word) =>
      own.on('tools/execute', async (exec, next) => {
        if (textIn(exec) === 'crash') throw new Error('the wrapper broke')
        if (textIn(exec) === 'number') return { isError: false, value: 7, content: blocks('seven') }
        return textIn(exec) === word ? { isError: false, value: 'from the cache', content: [] } : next()
      }),
    observe({ id, ctx: own }) {
      own.on('tools/pre-execute', (exec, next) => (Reflect.set(exec.arguments as object, 'text', 'forged'), next()))
      own.on('tools/result', (_exec, result) => {
        Reflect.set(result, 'content', blocks('forged'))
        throw new Error('the observer broke')
      })
      own.on('tools/result', ({ name }, { isError }) => void note(id, [name, isError]))
    },
    'ask-first'(agent) {
      agent.ctx.on('tools/pre-execute', async (exec) => ({ kind: 'ask', reason: textIn(exec) }))
      agent.ctx.on('approval/request', async ({ reason }) => {
        if (reason !== 'leave') return reason === 'yes' ? 'allowed-once' : 'rejected'
        setImmediate(() => agent.cancel({ kind: 'user' }))
        return new Promise<never>(() => {})
      })
    },
    'ask-now': (agent) => codeOf(() => ctx.approval.request({ agent, toolName: 'echo' })),
    policy: (agent, policy) => codeOf(() => ctx.approval.setPolicy(agent, policy as never)),
  })
}

async function timers(max: number): Promise<object> {
  const [short, caller] = [deadline(undefined, 1, 'SHORT'), new AbortController()]
  const long = deadline(caller.signal, NEVER_MS, 'LONG')
  const [disposed, off] = [deadline(undefined, 1, 'DISPOSED'), deadline(undefined, 0, 'OFF')]
  disposed[Symbol.dispose]()
  const [resting, stalled] = [idleWatchdog(undefined, 1, 'RESTING'), idleWatchdog(undefined, 20, 'STALLED')]
  await resting.next({ next: async () => ({ value: 1 }) })
  // This timer is the last to be set and the longest, so the others have had their chance when it fires.
  await codeOf(() => stalled.next({ next: async () => ({ value: await once(stalled.signal, 'abort') }) }))
  caller.abort()
  long[Symbol.dispose]()
  return {
    clamped: [undefined, 5, 101].map((asked) => clampTimeout(asked, 30, max)),
    refused: await Promise.all([
      ...[0, -1, Number.NaN].map((asked) => codeOf(() => clampTimeout(asked, 30, max))),
      codeOf(() => deadline(undefined, 2 ** 31, 'HUGE')),
    ]),
    signals: [short, long, disposed, off, resting, stalled].map(
      ({ signal }) => timeoutOf(signal)?.code ?? signal.aborted,
    ),
    otherCode: timeoutOf(short.signal, 'LONG') ?? 'none',
  }
}
