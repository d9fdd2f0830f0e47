import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { pathToFileURL } from 'node:url'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { call, startDesks } from '../../support/trials/desk.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { libraryTrial } from '../model/boot.ts'

const source = 'packages/web/web-fetch-http/README.md'
const trial = trialsOn({
  setup: { profile: 'bare', rows: ['web', 'web-fetch-http', 'tool-web'] },
  needs: ['web-fetch'],
  start: startDesks,
})

interface Lookups {
  /** For each check, the answers to one lookup after another. `nat64` is what the network says of its translator. */
  lookups: Record<string, { addresses: string[]; nat64?: string }[]>
}

/** Asks only the provider's judge of addresses, with a resolver of our own: nothing is looked up or connected to. */
const verdicts = actInside(async ({ load, outcome }, { lookups }: Lookups) => {
  const { Config, HttpFetchProvider }: Data = await load('web-fetch-http' as never)
  const { resolveAddresses } = new HttpFetchProvider(Config({}))
  let wasAsked = false
  const judge = (addresses: string[], nat64?: string): Promise<string> =>
    outcome(() =>
      resolveAddresses('localhost', new AbortController().signal, async (host: string) => {
        wasAsked = true
        const found = host === 'localhost' ? addresses : nat64 ? [nat64] : []
        return found.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }))
      }),
    )
  await judge([])
  if (!wasAsked) throw new Error('the provider takes no resolver')
  const seen: Record<string, string[]> = {}
  for (const [name, list] of Object.entries(lookups))
    seen[name] = await Promise.all(list.map(({ addresses, nat64 }) => judge(addresses, nat64)))
  return seen
})

const each = (...addresses: string[]): Lookups['lookups'][string] => addresses.map((one) => ({ addresses: [one] }))
const PUBLIC = '172.32.0.1'

/** For prefixes of 32, 40, 48, 56, 64 and 96 bits, the address that stands for these four bytes. */
function translated(bytes: number[]): string[] {
  return [4, 5, 6, 7, 8, 12].map((length) => {
    const head = [0x26, 0, 0, 1, 2, 3, 4, 5, 0, 0, 0, 0].slice(0, length)
    const all = length === 12 ? [...head, ...bytes] : [...head, ...bytes].toSpliced(8, 0, 0)
    return Buffer.concat([Buffer.from(all)], 16)
      .toString('hex')
      .replaceAll(/(.{4})(?!$)/g, '$1:')
  })
}

function throughNat64(bytes: number[]): Lookups['lookups'][string] {
  const translators = translated([192, 0, 0, 170])
  return translated(bytes).map((address, at) => ({ addresses: [address], nat64: translators[at] }))
}

export default [
  libraryTrial({
    id: 'web/fetch-judges-addresses',
    claim:
      'The fetch guard refuses a name if any of its addresses is private, link-local or reserved, in IPv4 or IPv6, and admits public ones.',
    source,
    needs: ['web-fetch'],
    given: {
      lookups: {
        v4: each('10.0.0.1', '172.31.0.1', '192.168.0.1', '169.254.0.1', '100.64.0.1', '0.0.0.0', '224.0.0.1'),
        v6: each('::1', '::', 'fe80::1', 'fd00::1', 'ff02::1', '::ffff:10.0.0.1'),
        mixed: [{ addresses: [PUBLIC, '10.0.0.1'] }],
        public: each(PUBLIC, '2600::1', `::ffff:${PUBLIC}`),
        unsound: [{ addresses: [] }, ...each('harbour')],
      },
    } as Lookups,
    act: verdicts,
    expected: {
      v4: Array(7).fill('WEB_BLOCKED_URL'),
      v6: Array(6).fill('WEB_BLOCKED_URL'),
      mixed: ['WEB_BLOCKED_URL'],
      public: ['ok', 'ok', 'ok'],
      unsound: ['WEB_PROVIDER_ERROR', 'WEB_PROVIDER_ERROR'],
    },
    control: {
      why: 'Both addresses are public.',
      given: { lookups: { mixed: [{ addresses: [PUBLIC, PUBLIC] }] } },
      mustFail: ['mixed'],
    },
  }),

  libraryTrial({
    id: 'web/fetch-sees-through-nat64',
    claim:
      'On a network with NAT64, the fetch guard judges an IPv6 address by the IPv4 one inside it, for each length of prefix.',
    source,
    needs: ['web-fetch'],
    given: {
      lookups: {
        private: throughNat64([192, 168, 1, 1]),
        public: throughNat64([172, 32, 10, 10]),
        'other-prefix': [{ addresses: ['2600:2::a00:1'], nat64: '2600:1::c000:aa' }],
        'no-translator': [{ addresses: ['2600:1::a00:1'], nat64: '2600:1::c000:1' }],
      },
    } as Lookups,
    act: verdicts,
    expected: {
      private: Array(6).fill('WEB_BLOCKED_URL'),
      public: Array(6).fill('ok'),
      'other-prefix': ['ok'],
      'no-translator': ['ok'],
    },
    control: {
      why: 'The network has no translator.',
      given: { lookups: { private: each(...translated([192, 168, 1, 1])) } },
      mustFail: ['private'],
    },
  }),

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
