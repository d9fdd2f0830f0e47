import { startDesks } from '../../support/trials/desk.ts'
import { actInside, INSIDE } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/sdk/protocol/README.md'
// Where the package is borrowed, every contract of its boot is reported as borrowed, so these share with no others.
const trial = trialsOn({
  setup: { profile: 'bare', rows: ['commands'], patches: [INSIDE] },
  needs: ['json-rpc'],
  start: startDesks,
})

export default [
  trial({
    id: 'json-rpc/transport-requests',
    claim:
      "The protocol's transport pairs each answer with its request in any order, keeps an error's code and data, and passes notifications both ways.",
    source,
    given: { code: 7 },
    act: actInside(async ({ load }, { code }: { code: number }) => {
      const { JsonRpcLineTransport }: Data = await load('sdk-protocol' as never)
      const input = new (process.getBuiltinModule('node:stream').PassThrough)()
      const sent: Data[] = []
      const heard: unknown[] = []
      const transport = new JsonRpcLineTransport(input, { write: (line: string) => sent.push(JSON.parse(line)) })
      transport.onNotification((...notice: unknown[]) => heard.push(notice))
      transport.start()
      transport.start()
      const settled = ['a', 'b', 'c'].map((method) =>
        transport.request(method, { n: 1 }).catch((error: Data) => [error.name, error.code, error.message, error.data]),
      )
      transport.notify('bare')
      transport.notify('full', { n: 2 })
      const frames = [
        { id: 'stranger', result: 'lost' },
        { method: 'tide', params: { high: true } },
        { method: 'odd', params: [1] },
        { id: 9, method: 'unserved' },
        { id: sent[2]?.id, error: { code: 'x', message: 1 } },
        { id: sent[1]?.id, error: { code, message: 'shut', data: { lock: 2 } } },
        { id: sent[0]?.id, result: 'first' },
      ]
      input.end(frames.map((frame) => `${JSON.stringify(frame)}\n`).join(''))
      const answers = await Promise.all(settled)
      return {
        answers,
        heard,
        sent: sent.map(({ jsonrpc, method, params, error }) => [jsonrpc, method ?? error.code, params]),
      }
    }),
    expected: {
      answers: [
        'first',
        ['JsonRpcResponseError', 7, 'shut', { lock: 2 }],
        ['JsonRpcResponseError', null, 'JSON-RPC error', null],
      ],
      heard: [
        ['tide', { high: true }],
        ['odd', {}],
      ],
      sent: [
        ...['a', 'b', 'c'].map((method) => ['2.0', method, { n: 1 }]),
        ['2.0', 'bare', null],
        ['2.0', 'full', { n: 2 }],
        ['2.0', -32601, null],
      ],
    },
    control: { why: 'The error has another code.', given: { code: 8 }, mustFail: ['answers'] },
  }),

  trial({
    id: 'json-rpc/transport-never-hangs',
    claim:
      'A request on the transport fails when it is aborted, when the input ends or breaks, when writing throws, and on `close`. One aborted beforehand is not sent.',
    source,
    given: { aborts: true },
    act: actInside(async ({ load }, { aborts }: { aborts: boolean }) => {
      const { JsonRpcLineTransport }: Data = await load('sdk-protocol' as never)
      const { EventEmitter } = process.getBuiltinModule('node:events')
      async function after(trouble: (parts: Data) => unknown, isEarly = false): Promise<unknown[]> {
        const [input, stop] = [new EventEmitter(), new AbortController()]
        let writes = 0
        const output = { write: () => writes++ }
        const transport = new JsonRpcLineTransport(input, output)
        transport.start()
        if (isEarly) trouble({ stop, output })
        const failure = transport
          .request('a', {}, stop.signal)
          .catch(({ message }: Error) => /closed|broken|stop/.exec(message)?.[0])
        if (!isEarly) trouble({ input, stop, transport })
        const waiting = new Promise((resolve) => setImmediate(resolve, 'waiting'))
        return [await Promise.race([failure, waiting]), writes, input.eventNames().length > 0]
      }
      const abort = ({ stop }: Data): unknown => aborts && stop.abort(new Error('stop'))
      return {
        aborted: [await after(abort), await after(abort, true), await after(({ stop }) => stop.abort('stop'))],
        input: [
          await after(({ input }) => input.emit('end')),
          await after(({ input }) => input.emit('error', new Error('broken'))),
        ],
        output: await after(({ output }) => (output.write = () => JSON.parse('broken')), true),
        closed: await after(({ transport }) => transport.close()),
      }
    }),
    expected: {
      aborted: [
        ['stop', 1, true],
        ['stop', 0, true],
        ['stop', 1, true],
      ],
      input: [
        ['closed', 1, true],
        ['broken', 1, true],
      ],
      output: ['broken', 0, true],
      closed: ['closed', 1, false],
    },
    control: { why: 'Nothing is aborted.', given: { aborts: false }, mustFail: ['aborted'] },
  }),
]
