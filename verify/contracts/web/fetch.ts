import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { pathToFileURL } from 'node:url'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { call, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/web/web-fetch-http/README.md'
const trial = trialsOn({
  setup: { profile: 'bare', rows: ['web', 'web-fetch-http', 'tool-web'] },
  needs: ['web-fetch'],
  start: startDesks,
})

export default [
  trial({
    id: 'web/fetch-stays-off-this-machine',
    claim:
      '`web_fetch` reaches no server at 127.0.0.1, also when that is written short, in decimal or in hex, and reads no local file.',
    source,
    async act(desk) {
      let connections = 0
      const server = createServer((_request, response) => response.end('private')).on('connection', () => connections++)
      await once(server.listen(0, '127.0.0.1'), 'listening')
      try {
        // Each is a name of the server above, so even a DSH with no guard reaches nothing else.
        const hosts = ['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1']
        const urls = hosts.map((host) => `http://${host}:${(server.address() as AddressInfo).port}/`)
        desk.write({ a: 'private' })
        const outcomes = await desk.outcomes(
          ...[...urls, pathToFileURL(desk.at('a')).href].map((url) => call('web_fetch', { url })),
        )
        return { outcomes, connections }
      } finally {
        server.close()
        server.closeAllConnections()
      }
    },
    expected: { outcomes: [...Array(4).fill('WEB_BLOCKED_URL'), 'WEB_INVALID_URL'], connections: 0 },
    control: {
      why: "The provider's resolver admits 127.0.0.1.",
      setup: { rows: ['web', 'tool-web'], patches: [insert(pluginRow('web/loopback-fetch'))] },
      mustFail: ['outcomes', 'connections'],
    },
  }),
]
