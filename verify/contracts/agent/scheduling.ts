import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { endings } from '../../support/core/events.ts'
import { logged } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import { adapterTrial, libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/core/agent-loop/README.md'

export default [
  trial({
    id: 'agent/parallel-batch',
    claim:
      'The eleventh concurrency-safe call of a reply is not begun while ten run. One that concludes the turn does so whichever calls follow it, unless it fails.',
    source,
    given: { count: 11, first: 'conclude' },
    async act(desk, { count, first }) {
      await inside(desk, ({ agent, eventsOf }) => {
        const full = Promise.withResolvers<number>()
        const begun = (): number => eventsOf(agent.session).filter(({ type }) => type === 'tool/call').length
        let running = 0
        ;(agent.ctx as Data).tools.register({
          name: 'row',
          description: 'Waits for ten calls, and gives the number that were begun by then.',
          parameters: { type: 'object' },
          output: { schema: {}, render: (_input: unknown, value: number) => [{ type: 'text', text: String(value) }] },
          isConcurrencySafe: () => true,
          async execute({ order }: Data, exec: Data) {
            if (order) exec.concludeTurn()
            if (order === 'fail') throw new Error('aground')
            if (++running === 10) setImmediate(() => full.resolve(begun()))
            return full.promise
          },
        })
        return null
      })
      const run = await desk.turn(call('row', { order: first }), ...Array(count - 1).fill(call('row')))
      const failed = await desk.turn(call('row', { order: 'fail' }))
      return {
        begun: run.calls[0]?.result,
        requests: [run.requests.length, failed.requests.length],
        turns: endings(run),
      }
    },
    expected: { begun: '10', requests: [1, 2], turns: ['completed'] },
    control: { why: 'No call concludes.', given: { first: '' }, mustFail: ['requests'] },
  }),

  adapterTrial({
    id: 'agent/defaults-do-not-stick',
    claim:
      "A token cap or effort that only the adapter's default gave a request follows that default when it changes, in the same session.",
    source,
    given: { later: { maxTokens: 222, reasoningEffort: 'high' } },
    async act(desk, { later }) {
      const sent = []
      for (const config of [{ maxTokens: 111, reasoningEffort: 'max' }, later]) {
        await desk.adapter(config)
        const run = await desk.turn()
        const [header] = logged(run, 'request/header', 'header') as Data[]
        sent.push([run.requests[0]?.maxTokens, header?.config.reasoningEffort])
      }
      return { sent }
    },
    expected: {
      sent: [
        [111, 'max'],
        [222, 'high'],
      ],
    },
    control: {
      why: 'The cap stays.',
      given: { later: { maxTokens: 111, reasoningEffort: 'high' } },
      mustFail: ['sent'],
    },
  }),
]
