import { hash } from 'node:crypto'
import { modeOf } from '../../support/core/modes.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import type { Answer } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'
import { ANN, CLIENT, GRANT, Platform } from './platform.ts'

export default [
  trial({
    id: 'model/sign-in',
    claim:
      "A sign-in trades the browser's code for a token by PKCE, stores it privately, and sends the browser on. The device keeps its id.",
    needs: ['account-models'],
    given: { locale: 'en-GB' },
    async act(desk, { locale }) {
      const platform = await Platform.start(desk)
      const local = (text: unknown): string =>
        String(text).replace(platform.origin, 'platform').replace(platform.site, 'dsh')
      platform.answers.auth_exchange = () => platform.exchanged({ user: ANN })
      const waiting = await platform.begin({ ...CLIENT, locale })
      const again = await platform.begin()
      const { status, headers } = await platform.comeBack()
      const state = await platform.ask('getState')
      const { payload } = await desk.ask('credentials.readRecord', GRANT)
      const profile = [(await platform.ask('getProfile', CLIENT)).value.name, platform.sent('current').length]
      await platform.begin({ ...CLIENT, locale: 'zh-TW' }, 'desktop')
      await platform.comeBack()
      const [starts, trades] = [platform.bodies('auth_init'), platform.bodies('auth_exchange')]
      const secrets = [...starts.map((body) => body.state), ...trades.map((body) => body.code_verifier)]
      const { deviceId } = await platform.ask('getDeviceIdentity')
      return {
        waiting: [waiting.phase, local(waiting.authorizeUrl), again.id === waiting.id],
        started: starts.map((body) => [local(body.redirect_uri), body.locale, body.login_source]),
        traded: [trades[0].code, local(trades[0].redirect_uri)],
        pkce: [
          starts[0].code_challenge_method,
          starts[0].code_challenge === hash('sha256', trades[0].code_verifier, 'base64url'),
        ],
        'fresh-secrets': [...new Set(secrets)].map(({ length }) => length),
        browser: [status, local(headers.get('location')), headers.get('cache-control')],
        state: [state.status, state.attempt.phase, state.attempt.authorizeUrl],
        stored: [payload.version, payload.token, local(payload.issuer), modeOf(desk.at('keys.yaml'))],
        profile,
        device: trades.map((body) => body.device_id === deviceId && body.device_id.length),
      }
    },
    expected: {
      waiting: ['waiting-browser', 'platform/dsh/authorize?a=1', true],
      started: [
        ['dsh/oauth/callback', 'en_US', 'web'],
        ['dsh/oauth/callback', 'zh_CN', 'desktop'],
      ],
      traded: ['granted', 'dsh/oauth/callback'],
      pkce: ['S256', true],
      'fresh-secrets': [43, 43, 43, 43],
      browser: [302, 'platform/dsh/authorized?login_source=web', 'no-store'],
      state: ['credential-stored', 'succeeded', undefined],
      stored: [1, 'new-token', 'platform', '600'],
      profile: ['Ann', 0],
      device: [36, 36],
    },
    control: { why: 'The user reads Chinese.', given: { locale: 'zh' }, mustFail: ['started'] },
  }),

  trial({
    id: 'model/sign-in-callback',
    claim:
      "A sign-in comes back only to a port on loopback, and takes one code, once, with the attempt's own state. The route ends with it.",
    needs: ['account-models'],
    given: { path: '/path' },
    async act(desk, { path }) {
      const platform = await Platform.start(desk)
      const { site } = platform
      const origins = [
        'http://site.invalid:80',
        'http://localhost',
        'http://localhost:0',
        'nowhere',
        site.replace('http', 'https'),
        site.replace('//', '//me@'),
        `${site}?a`,
        site + path,
      ]
      const refused = await inTurn(origins, (origin) => codeOf(platform.ask('startSignIn', CLIENT, origin, 'web')))
      const { id } = await platform.begin()
      const queries = [
        `code=a&state=${'x'.repeat(43)}`,
        'code=a&state=STATEx',
        'code=a',
        'state=STATE',
        'code=&state=STATE',
        'code=a&code=b&state=STATE',
        'code=a&state=STATE&state=b',
      ]
      const forged = [
        ...(await inTurn(queries, (query) => platform.comeBack(query))),
        await platform.comeBack(undefined, 'POST'),
      ]
      let replayed = 0
      platform.answers.auth_exchange = async () => {
        replayed = (await platform.comeBack('code=second&state=STATE')).status
        return platform.exchanged()
      }
      await platform.comeBack()
      await platform.ask('cancelSignIn', id)
      return {
        origins: refused,
        forged: forged.map(({ status }) => status),
        replayed: [replayed, (await platform.comeBack()).status],
        traded: platform.bodies('auth_exchange').map(({ code }) => code),
      }
    },
    expected: {
      origins: Array(8).fill('protocol'),
      forged: Array(8).fill(400),
      replayed: [410, 404],
      traded: ['granted'],
    },
    control: { why: 'The last origin is sound.', given: { path: '/' }, mustFail: ['origins'] },
  }),

  trial({
    id: 'model/sign-in-bad-answers',
    claim:
      'A sign-in fails and stores nothing if the platform refuses, redirects, says over 64 KiB, or would send the browser elsewhere.',
    needs: ['account-models'],
    given: { size: 65_537 },
    async act(desk, { size }) {
      const platform = await Platform.start(desk)
      const { origin, answers } = platform
      const sound = platform.initialized().body as { data: object }
      const leadingTo = (authorize_url: string): Answer => platform.initialized({ authorize_url })
      const starts: Record<string, Answer> = {
        'at the limit': { body: JSON.stringify(sound).padEnd(65_536) },
        'over the limit': { body: JSON.stringify(sound).padEnd(size) },
        down: { status: 503, body: sound },
        unauthorized: { status: 401, body: sound },
        redirected: { status: 307, headers: { location: `${origin}/auth_cancel` } },
        'outer code': { body: { ...sound, code: 40_003 } },
        'inner code': { body: { code: 0, data: { ...sound.data, biz_code: 1 } } },
        'other site': leadingTo('https://site.invalid/dsh/authorize'),
        'other page': leadingTo(`${origin}/other`),
        'with a name': leadingTo(`${origin.replace('//', '//me@')}/dsh/authorize`),
        'with a fragment': leadingTo(`${origin}/dsh/authorize#a`),
      }
      const started = await inTurn(Object.entries(starts), async ([name, answer]) => {
        answers.auth_init = () => answer
        const { id, phase, errorCode } = await platform.begin()
        await platform.ask('cancelSignIn', id)
        return [name, errorCode ?? phase]
      })
      answers.auth_init = () => platform.initialized()
      const trades = [{ token: 'spaced new-token' }, { authorized_url: 'https://site.invalid/dsh/authorized' }]
      const traded = await inTurn(trades, async (flaw) => {
        answers.auth_exchange = () => platform.exchanged(flaw)
        await platform.begin()
        const { status, headers } = await platform.comeBack()
        const policy = headers.get('content-security-policy')?.replace(/nonce-[\w-]+/, 'nonce')
        return [(await platform.attempt()).phase, status, policy, headers.get('referrer-policy')]
      })
      return { started: Object.fromEntries(started), traded, stored: platform.stored }
    },
    expected: {
      started: {
        'at the limit': 'waiting-browser',
        'over the limit': 'protocol',
        down: 'network',
        unauthorized: 'network',
        redirected: 'no-response',
        'outer code': 'protocol',
        'inner code': 'protocol',
        'other site': 'protocol',
        'other page': 'protocol',
        'with a name': 'protocol',
        'with a fragment': 'protocol',
      },
      traded: Array.from({ length: 2 }, () => [
        'failed',
        200,
        "default-src 'none'; script-src 'nonce'; frame-ancestors 'none'",
        'no-referrer',
      ]),
      stored: [],
    },
    control: { why: 'No answer is over the limit.', given: { size: 65_536 }, mustFail: ['started'] },
  }),

  trial({
    id: 'model/sign-in-ends',
    claim:
      "A sign-in ends at the earlier of its own deadline and the platform's, or when it is cancelled by its id, and the platform is told.",
    needs: ['account-models'],
    given: { expires_in: 300 },
    async act(desk, lifetime) {
      const platform = await Platform.start(desk)
      const now = Date.UTC(2040, 0)
      await desk.order('stopClock', now)
      const attempts = await inTurn([lifetime, { expires_in: 9000 }], async (more) => {
        platform.answers.auth_init = () => platform.initialized(more)
        const { id, expiresAt } = await platform.begin()
        const states = await inTurn(['other', id], (one) => platform.ask('cancelSignIn', one))
        return [expiresAt - now, ...states.map(({ attempt }) => attempt.phase)]
      })
      platform.answers.auth_init = () => platform.initialized({ expires_in: 0.001 })
      await platform.begin()
      const { phase, errorCode } = await platform.attempt(['waiting-browser'])
      await platform.receives('auth_cancel', 3)
      const challenges = platform.bodies('auth_init').map((body) => body.code_challenge)

      platform.answers.auth_init = () => platform.initialized()
      const told = platform
        .bodies('auth_cancel')
        .map((body) => [body.authorize_id, challenges.includes(hash('sha256', body.code_verifier, 'base64url'))])
      await platform.begin()
      platform.answers.auth_exchange = async () => (await desk.order('stopClock', now + 300_000), platform.exchanged())
      await platform.comeBack()
      return { attempts, expired: [phase, errorCode], told, late: [(await platform.attempt()).phase, platform.stored] }
    },
    expected: {
      attempts: [
        [300_000, 'waiting-browser', 'cancelled'],
        [600_000, 'waiting-browser', 'cancelled'],
      ],
      expired: ['expired', 'expired'],
      told: Array.from({ length: 3 }, () => ['one', true]),
      late: ['expired', []],
    },
    control: { why: 'The platform allows longer.', given: { expires_in: 301 }, mustFail: ['attempts'] },
  }),
]
