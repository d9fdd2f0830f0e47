// What else a real log holds: another tool that takes `cents`, and a result that is logged a second time.
import type { Context } from '@deepseek-ai/cordis'
import { defineTool, type ToolRunContext } from '@deepseek-ai/dsh-tools'
import type { SessionEvent } from 'dsh-kit'

export const inject = ['tools']

/** A session of either line of DSH. */
interface Session {
  events?: SessionEvent[]
  snapshotEvents(): SessionEvent[]
  append(type: string, data: unknown, options: object): void
}

/** Does to the first result what DSH's pruner does to a long one. */
function logAgain(session: Session): void {
  const { seq, data } = (session.events ?? session.snapshotEvents()).find(({ type }) => type === 'tool/result') ?? {}
  const range = session.events ? { start: seq, end: seq } : { startSeq: seq, endSeq: seq }
  session.append('tool/result', data, { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs: [seq] })
}

export function apply(ctx: Context): void {
  const register = (name: string, act: (call: ToolRunContext) => void): unknown =>
    ctx.tools.register(
      defineTool({
        name,
        description: "A tool of another plugin's.",
        parameters: { cents: { type: 'integer' } },
        output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
        async execute(_args, call) {
          act(call)
          return 'Noted.'
        },
      }),
    )
  register('add_income', () => {})
  register('prune', ({ agent }) => logAgain(agent?.session as unknown as Session))
}
