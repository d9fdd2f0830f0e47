import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { execa } from 'execa'
import { tempFolder } from '../kit/process/temp.ts'
import { resolveRuntime } from '../kit/runtimes/resolve.ts'
import { median, timed } from './timing.ts'

const ROUNDS = 7
const CHUNK = { choices: [{ index: 0, delta: { content: 'hi' }, finish_reason: 'stop' }] }

/** The yardstick: one cold `dsh --profile headless "say hi"` in a new home, with none of the kit's code in it or behind it. */
export async function bareTurnMs(): Promise<number> {
  const { bin } = await resolveRuntime()
  const server = createServer((request, response) => {
    request.resume().on('end', () => {
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.end(`data: ${JSON.stringify(CHUNK)}\n\ndata: [DONE]\n\n`)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model = {
    DEEPSEEK_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    DEEPSEEK_API_KEY: 'keyless',
  }

  const times: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    const home = tempFolder('bare-turn')
    const places = { PATH: process.env.PATH, HOME: home.path, TMPDIR: home.path, DSH_HOME: `${home.path}/home` }
    const env = { ...home.ownerEnv(), ...places, ...model, DSH_TELEMETRY_DISABLED: '1' }
    const options = { cwd: home.path, env, extendEnv: false, stdin: 'ignore', timeout: 60_000 } as const
    times.push(await timed(() => execa(process.execPath, [bin, '--profile', 'headless', 'say hi'], options)))
    home.remove()
  }
  server.close()
  return median(times)
}
