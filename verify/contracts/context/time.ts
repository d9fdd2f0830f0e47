import type { ModelRequest } from 'dsh-kit/mock-llm'
import { inTurn } from '../../support/trials/trials.ts'
import { promptTrial as trial } from './boot.ts'

const source = 'packages/context/time-context/README.md'
const TIME = 'dsh-time-context'
const START = Date.UTC(2040, 6, 1, 22, 30, 5)

const stampsIn = (request?: ModelRequest): string[] =>
  request?.messages.flatMap(({ text }) => text.match(/\d{4}-\d\d-\d\dT\S+/) ?? []) ?? []

export default [
  trial({
    id: 'context/time-and-elapsed',
    claim: 'The model is told the time in the configured zone, with its offset, and how long ago the last message was.',
    source,
    given: { timeZone: 'Europe/Berlin' },
    async act(desk, { timeZone }) {
      await desk.mount(TIME, { timeZone })
      const requests = await inTurn([0, 93_784_999], async (later) => {
        await desk.order('stopClock', START + later)
        return (await desk.run('When?')).requests[0]
      })
      return {
        stamps: stampsIn(requests[1]),
        elapsed: requests.map((request) => /Elapsed.*: (.*)\./.exec(request?.messages.at(-1)?.text ?? '')?.[1]),
      }
    },
    expected: {
      stamps: ['2040-07-02T00:30:05+02:00[Europe/Berlin]', '2040-07-03T02:33:09+02:00[Europe/Berlin]'],
      elapsed: ['unavailable', '1d 2h 3m 4s'],
    },
    control: { why: 'The zone is another.', given: { timeZone: 'UTC' }, mustFail: ['stamps'] },
  }),

  trial({
    id: 'context/time-refresh',
    claim: {
      '0.2': 'The time is told again after ten minutes, or after `refreshIntervalMs`, and not before.',
      '0.1': 'The time is told at each step, or again only after `refreshIntervalMs` if that is set.',
    },
    source,
    given: { refreshIntervalMs: 1000 },
    async act(desk, { refreshIntervalMs }) {
      const told = async (config: object, interval: number): Promise<number[]> => {
        await desk.mount(TIME, config)
        const own = desk.another(`${interval}`)
        return inTurn([0, interval - 1, interval], async (later) => {
          await desk.order('stopClock', START + later)
          return stampsIn((await own.run('When?')).requests[0]).length
        })
      }
      return { 'by-default': await told({}, 600_000), configured: await told({ refreshIntervalMs }, 1000) }
    },
    expected: (line) => ({ 'by-default': line.pick({ '0.2': [1, 1, 2], '0.1': [1, 2, 3] }), configured: [1, 1, 2] }),
    control: { why: 'The interval is shorter.', given: { refreshIntervalMs: 999 }, mustFail: ['configured'] },
  }),

  trial({
    id: 'context/time-in-browser-zone',
    claim:
      "The time is given in the zone of the browser that sent the turn's message, and in the configured one when there is none.",
    source,
    given: { clientTimeZone: 'America/St_Johns' },
    async act(desk, { clientTimeZone }) {
      await desk.mount(TIME, { timeZone: 'UTC', refreshIntervalMs: 0 })
      await desk.order('stopClock', START)
      await desk.send([{ type: 'text', text: 'When?' }], { kind: 'user', rpcId: 'one', clientTimeZone })
      return {
        stamps: stampsIn((await desk.run('And now?')).requests[0]),
        refused: await desk.accepts(TIME, [{ timeZone: 'Mars/Base' }, { refreshIntervalMs: -1 }]),
      }
    },
    expected: {
      stamps: ['2040-07-01T20:00:05-02:30[America/St_Johns]', '2040-07-01T22:30:05+00:00[UTC]'],
      refused: [false, false],
    },
    control: { why: 'The browser is in UTC.', given: { clientTimeZone: 'UTC' }, mustFail: ['stamps'] },
  }),
]
