// These ask DSH which way a URL would go. Nothing connects to the names, and no proxy but the contract's own is used.
import { defineContract } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { IMPORT_NOTE } from '../../support/core/rows.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { startLoopback } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/util/http-proxy/README.md'
const IMPORT_PROXY = `import * as proxy from '@deepseek-ai/dsh-http-proxy'`
const [A, B] = ['http://a.invalid', 'http://b.invalid']
const SITES = ['http://site.test', 'https://site.test']

/** With these variables in force for a moment: the proxy of each URL, the complaints, and what a child process would get. */
async function routed(desk: PluginDesk, env: Record<string, string>, urls = SITES): Promise<Data> {
  await desk.plugin(
    [],
    `const env = ${JSON.stringify(env)}, complaints = []
    const undo = await proxy.installProxyFromEnvironment({ get: (name) => name in env ? { value: env[name] } : undefined }, (text) => complaints.push(text))
    try {
      const routes = ${JSON.stringify(urls)}.map((url) => proxy.proxyRouteFor(new URL(url)).proxy ?? 'direct')
      note('proxy', { routes, complaints, child: proxy.proxyEnvironmentForChild() })
    } finally { await undo() }`,
    IMPORT_PROXY,
  )
  return notesOf(desk.dsh)('proxy').at(-1)
}

export default [
  trial({
    id: 'model/proxy-variables',
    claim:
      "A scheme's own proxy variable wins, lower case first, then `ALL_PROXY`; HTTPS falls back on the proxy of HTTP, and not the reverse.",
    source,
    needs: ['proxy'],
    given: { lower: A },
    async act(desk, { lower }) {
      const envs: Record<string, string>[] = [
        { http_proxy: lower, HTTP_PROXY: B },
        { HTTPS_PROXY: A },
        { HTTP_PROXY: A, ALL_PROXY: B },
        { HTTPS_PROXY: A, all_proxy: B },
      ]
      const all = await inTurn(envs, (env) => routed(desk, env))
      const { NODE_USE_ENV_PROXY, HTTPS_PROXY, no_proxy } = all[1].child
      return { routes: all.map(({ routes }) => routes), child: [NODE_USE_ENV_PROXY, HTTPS_PROXY, no_proxy] }
    },
    expected: {
      routes: [
        [A, A],
        ['direct', A],
        [A, B],
        [B, A],
      ],
      child: ['1', A, 'localhost,127.0.0.1,::1,[::1]'],
    },
    control: { why: 'The lower-case one is blank.', given: { lower: ' ' }, mustFail: ['routes'] },
  }),

  trial({
    id: 'model/proxy-exceptions',
    claim:
      '`NO_PROXY` exempts a host with its subdomains, one port of a host, or with `*` all. Loopback is always exempt.',
    source,
    needs: ['proxy'],
    given: { NO_PROXY: 'Corp.test, *.lab.test port.test:443' },
    async act(desk, given) {
      const routes = async (...urls: string[]): Promise<string[]> =>
        (await routed(desk, { ALL_PROXY: A, ...given }, urls)).routes
      return {
        exempt: await routes('http://corp.test', 'https://a.corp.test', 'http://a.lab.test', 'https://port.test'),
        loopback: await routes(
          'http://localhost',
          'http://app.localhost',
          'http://127.9.9.9',
          'http://[::1]',
          'http://[::ffff:127.0.0.2]',
        ),
        proxied: await routes(
          'http://notcorp.test',
          'http://corp.test.other.test',
          'http://port.test',
          'http://127.0.0.1.test',
        ),
        all: (await routed(desk, { ALL_PROXY: A, no_proxy: '*' })).routes,
      }
    },
    expected: {
      exempt: Array(4).fill('direct'),
      loopback: Array(5).fill('direct'),
      proxied: Array(4).fill(A),
      all: ['direct', 'direct'],
    },
    control: { why: 'Nothing is exempt.', given: { NO_PROXY: '' }, mustFail: ['exempt'] },
  }),

  trial({
    id: 'model/proxy-refused',
    claim:
      'A SOCKS or malformed proxy is reported by its variable, never with its password, and its scheme uses no other proxy.',
    source,
    needs: ['proxy'],
    given: { scheme: 'socks5' },
    async act(desk, { scheme }) {
      const values = [`${scheme}://me:hunter@a.invalid`, 'ftp://me:hunter@a.invalid', 'hunter']
      const all = await inTurn(values, (HTTPS_PROXY) => routed(desk, { HTTPS_PROXY, HTTP_PROXY: B }))
      return {
        routes: all.map(({ routes }) => routes),
        reported: all.map(({ complaints }) => complaints.join().match(/HTTPS?_PROXY|hunter/g)),
      }
    },
    expected: {
      routes: Array.from({ length: 3 }, () => [B, 'direct']),
      reported: Array.from({ length: 3 }, () => ['HTTPS_PROXY']),
    },
    control: { why: 'The first is an HTTP proxy.', given: { scheme: 'http' }, mustFail: ['routes', 'reported'] },
  }),

  defineContract({
    id: 'model/proxy-from-launch',
    claim: 'DSH takes its proxy from the environment that it starts in, and reaches a model on loopback without it.',
    source,
    needs: ['proxy'],
    setup: { profile: 'bare', model: ['Hi.'] },
    given: { variable: 'HTTP_PROXY' },
    async run({ dsh, given, check }) {
      using server = await startLoopback(dsh.model.url, () => ({ status: 502 }))
      const asking = `export const apply = () => note('route', proxy.proxyRouteFor(new URL('${SITES[0]}')).proxy)`
      const plugin = dsh.home.write('route.mjs', [IMPORT_NOTE, IMPORT_PROXY, asking].join('\n'))
      const run = await dsh.headless('Say hi.', { env: { [given.variable]: server.url }, plugins: [plugin] })
      check('route').equal(notesOf(dsh)('route'), [server.url], 'the proxy')
      check('loopback').equal([run.final, server.seen.length], ['Hi.', 0])
    },
    control: { why: 'The variable has another name.', given: { variable: 'OTHER_PROXY' }, mustFail: ['route'] },
  }),

  trial({
    id: 'model/proxy-for-children',
    claim:
      "A child process gets the user's own proxy variables as they were. Node is not told to use them if one is a SOCKS proxy.",
    source,
    needs: ['proxy'],
    given: { scheme: 'socks5' },
    async act(desk, { scheme }) {
      const env = { HTTP_PROXY: A, HTTPS_PROXY: `${scheme}://b.invalid`, NO_PROXY: 'port.test:8080,dot.test.' }
      await desk.plugin(
        [],
        `const env = ${JSON.stringify(env)}
        Object.assign(process.env, env)
        ctx.effect(() => () => Object.keys(env).forEach((name) => delete process.env[name]))`,
      )
      const urls = ['http://port.test:8080', 'http://port.test:8081', 'http://dot.test', 'http://a.dot.test.']
      const { routes, child } = await routed(desk, env, urls)
      return { routes, child: [child.HTTP_PROXY, child.http_proxy, child.HTTPS_PROXY, child.NODE_USE_ENV_PROXY] }
    },
    expected: { routes: ['direct', A, 'direct', 'direct'], child: [A, undefined, 'socks5://b.invalid', undefined] },
    control: { why: 'Both are HTTP proxies.', given: { scheme: 'http' }, mustFail: ['child'] },
  }),
]
