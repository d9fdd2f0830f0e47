import { until } from 'dsh-kit'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'

const PATHS = ['/api/events.mux', '/api/events.host']
const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
}

export default trial({
  id: 'web/sockets-only-send',
  claim:
    "Both sockets of events open for the app's own page and for no other, and are not served as plain streams. One that is written to is closed.",
  source: 'packages/client/connection/README.md',
  needs: ['web', 'web-api-proxy'],
  given: { foreign: { origin: 'http://other.invalid' } as object },
  async act(client, { foreign }) {
    const statuses = await inTurn(PATHS, (path) =>
      inTurn(
        [UPGRADE, { ...UPGRADE, ...foreign }, {}],
        async (headers) => (await client.knock({ path, headers })).status,
      ),
    )
    const socket = new WebSocket(client.web.url.replace('http', 'ws') + PATHS[1])
    let code: number | undefined
    socket.addEventListener('open', () => socket.send('{}'))
    socket.addEventListener('close', (event) => (code = event.code))
    await until('the socket to close', () => code).finally(() => socket.close())
    return { statuses, code }
  },
  expected: { statuses: PATHS.map(() => [101, 403, 426]), code: 1008 },
  control: { why: 'No page is foreign.', given: { foreign: {} }, mustFail: ['statuses'] },
})
