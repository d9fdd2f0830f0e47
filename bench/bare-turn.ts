import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { execa } from 'execa'
import { tempFolder } from '../kit/process/temp.ts'
import { LOCKED, resolveRuntime } from '../kit/runtimes/resolve.ts'
import { median, timed } from './timing.ts'

const FEWEST_BARE_TURNS = 8
const REPLY = [
  {
    type: 'message_start',
    message: { id: 'm', role: 'assistant', content: [], usage: { input_tokens: 1, output_tokens: 0 } },
  },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'hi' } },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
  { type: 'message_stop' },
]

/** The release that every figure is about. */
export const [MEASURED = ''] = LOCKED

/** A time, and the yardstick beside which it was measured. */
export interface Timing {
  ms: number
  bareTurnMs: number
}

/** The median of what `measure` gives. A machine's speed drifts, so bare turns are taken before, between and after. */
export async function besideBareTurns(rounds: number, measure: () => Promise<number>): Promise<Timing> {
  const each = Math.ceil(FEWEST_BARE_TURNS / (rounds + 1))
  const bare = await bareTurns(each)
  const times: number[] = []
  while (times.length < rounds) {
    times.push(await measure())
    bare.push(...(await bareTurns(each)))
  }
  return { ms: median(times), bareTurnMs: median(bare) }
}

/** Each is one cold `dsh --profile headless "say hi"` in a new home, with none of the kit's code in it or behind it. */
async function bareTurns(count: number): Promise<number[]> {
  const { bin } = await resolveRuntime(MEASURED)
  const server = createServer((request, response) => {
    request.resume().on('end', () => {
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.end(REPLY.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model = {
    DEEPSEEK_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    DEEPSEEK_API_KEY: 'keyless',
  }

  const times: number[] = []
  while (times.length < count) {
    const home = tempFolder('bare-turn')
    const places = { PATH: process.env.PATH, HOME: home.path, TMPDIR: home.path, DSH_HOME: `${home.path}/home` }
    const env = { ...home.ownerEnv(), ...places, ...model, DSH_TELEMETRY_DISABLED: '1' }
    const options = { cwd: home.path, env, extendEnv: false, stdin: 'ignore', timeout: 60_000 } as const
    times.push(await timed(() => execa(process.execPath, [bin, '--profile', 'headless', 'say hi'], options)))
    home.remove()
  }
  server.close()
  return times
}
