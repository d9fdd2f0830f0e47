import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/core/tools/README.md'

export default [
  trial({
    id: 'tools/failures-at-each-stage',
    claim:
      'Whatever a body, gate, result listener or finalizer throws becomes an error result with its message, and the value is withheld. A gate that throws or asks nobody runs no body.',
    source,
    given: { breaks: true },
    act: actInside(async ({ services: { tools }, agent, load }, { breaks }: { breaks: boolean }) => {
      const { HarnessError }: Data = await load('llm' as never)
      const own = agent.ctx as Data
      const ran: string[] = []
      const thrown: Data = { text: 'text', data: { message: 'data' }, coded: new HarnessError('coded', 'AGROUND') }
      const failAt = (stage: string, { callId }: Data): void => {
        if (breaks && callId === stage) throw thrown[stage] ?? new Error(stage)
      }
      own.tools.register({
        name: 'fragile',
        description: 'Breaks.',
        parameters: { type: 'object' },
        output: { schema: { type: 'string' }, render: (_input: unknown, text: string) => [{ type: 'text', text }] },
        finalizeContent: (exec: Data) => failAt('finalizer', exec),
        async execute(_input: unknown, exec: Data) {
          ran.push(exec.callId)
          for (const stage of Object.keys(thrown)) failAt(stage, exec)
          return 'secret'
        },
      })
      own.on('tools/pre-execute', async (exec: Data, next: () => unknown) => {
        failAt('gate', exec)
        return exec.callId === 'ask' ? { kind: 'ask', reason: 'ask' } : next()
      })
      own.tools.guard((exec: Data) => failAt('guard', exec))
      own.on('tools/post-execute', async (exec: Data, _result: Data, next: () => unknown) => {
        failAt('listener', exec)
        return exec.callId === 'blocked' ? { kind: 'block', feedback: [{ type: 'text', text: 'blocked' }] } : next()
      })
      const results = []
      for (const callId of ['text', 'data', 'coded', 'gate', 'guard', 'ask', 'listener', 'blocked', 'finalizer']) {
        const input = { callId, name: 'fragile', arguments: {}, agent, signal: new AbortController().signal }
        const result = await tools.execute(input as never)
        results.push(
          [result.error?.message, result.error?.info?.code, JSON.stringify(result).includes('secret') && 'leaked']
            .filter(Boolean)
            .join(' '),
        )
      }
      return { results, ran }
    }),
    expected: {
      results: ['text', 'data', 'coded AGROUND', 'gate', 'guard', 'ask', 'listener', 'blocked', 'finalizer'],
      ran: ['text', 'data', 'coded', 'listener', 'blocked', 'finalizer'],
    },
    control: { why: 'Nothing throws.', given: { breaks: false }, mustFail: ['results', 'ran'] },
  }),

  trial({
    id: 'tools/cancel-at-each-stage',
    claim:
      "A caller's cancel reaches the body though a wrapper has swapped the signal, and turns a late success into `ABORTED`. What the body had deferred is kept.",
    source,
    given: { cancels: true },
    act: actInside(async ({ services: { tools }, agent }, { cancels }: { cancels: boolean }) => {
      const own = agent.ctx as Data
      let caller = new AbortController()
      const cancelAt = (stage: string, { callId }: Data): unknown => cancels && callId === stage && caller.abort()
      const heard: unknown[] = []
      own.tools.register({
        name: 'patient',
        description: 'Waits.',
        parameters: { type: 'object' },
        output: { schema: { type: 'null' }, render: () => [] },
        async execute(_input: unknown, exec: Data) {
          exec.deferContext({ note: 1 })
          cancelAt('body', exec)
          heard.push(exec.signal.aborted)
          return null
        },
      })
      own.on('tools/execute', async (exec: Data, next: () => Promise<unknown>) => {
        exec.signal = new AbortController().signal
        cancelAt('before', exec)
        return next().finally(() => cancelAt('after', exec))
      })
      own.on(
        'tools/post-execute',
        (exec: Data, _result: Data, next: () => unknown) => (cancelAt('listener', exec), next()),
      )
      const results = []
      for (const callId of ['before', 'body', 'after', 'listener']) {
        caller = new AbortController()
        const { error, additionalContexts = [] } = await tools.execute({
          callId,
          name: 'patient',
          arguments: {},
          agent,
          signal: caller.signal,
        } as never)
        results.push(`${error?.info?.code} ${additionalContexts.length}`)
      }
      return { results, heard }
    }),
    expected: { results: ['ABORTED_BEFORE_DISPATCH 0', ...Array(3).fill('ABORTED 1')], heard: [true, false, false] },
    control: { why: 'Nothing is cancelled.', given: { cancels: false }, mustFail: ['results', 'heard'] },
  }),
]
