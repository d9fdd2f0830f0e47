import { codeOf } from '../../support/core/outcomes.ts'
import type { Answer } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'
import { ANN, CLIENT, Platform, success } from './platform.ts'
import { returned, routeTo } from './probes.ts'

const wallet = (balance: string, currency = 'USD'): object[] => [{ currency, balance }]

export default [
  trial({
    id: 'model/account-token-destinations',
    claim:
      "An account's token is given out for the origin of inference alone. A mock's token, or one from another platform, is never given out.",
    needs: ['account-models'],
    given: { token: 'dsh_mock_own-token' },
    async act(desk, { token }) {
      const platform = await Platform.start(desk, 'own-token')
      const { origin, site } = platform
      // This only asks which token a URL would get. Nothing connects to it.
      const tokenFor = (url: string): Promise<unknown> => platform.ask('resolveToken', url)
      const urls = [site, origin.replace('http', 'https'), origin.replace('//', '//me@'), origin.replace('//', '//:a@')]
      const [own, ...others] = await inTurn([`${origin}/v1`, ...urls], tokenFor)
      await platform.restart(platform.grant(token))
      const mock = await tokenFor(origin)
      await platform.restart(platform.grant('own-token'), { inferenceOrigin: undefined })
      const localToPublic = await tokenFor('https://api.deepseek.com/anthropic')
      await platform.restart(platform.grant('own-token', site))
      const foreign = [(await platform.ask('getState')).status, platform.stored]
      const damaged = [{ kind: 'api-key' }, { kind: 'grant', payload: { version: 2, token: 'a', issuer: origin } }]
      return {
        own,
        others: [...others, mock, localToPublic],
        foreign,
        damaged: await inTurn(damaged, (record) => codeOf(platform.restart(record))),
      }
    },
    expected: {
      own: 'own-token',
      others: Array(6).fill(undefined),
      foreign: ['signed-out', []],
      damaged: ['storage', 'storage'],
    },
    control: { why: "The token is no mock's.", given: { token: 'own-token' }, mustFail: ['others'] },
  }),

  trial({
    id: 'model/account-details',
    claim:
      "An account's profile and balances come from the platform. When that fails, the last profile stands in, and no balance is made up.",
    needs: ['account-models'],
    given: { balance: '12.50' },
    async act(desk, { balance }) {
      const platform = await Platform.start(desk, 'own-token')
      const after = (method: string, answers: Answer[]): Promise<unknown[]> =>
        inTurn(answers, (answer) => (platform.server.queue.push(answer), platform.ask(method, CLIENT)))
      const summary = (normal_wallets: object[]): Answer =>
        success({ normal_wallets, bonus_wallets: wallet('-3', 'CNY') })
      const phoned = { id: 'bo', email: 'bo@example.test', mobile_number: '555' }
      return {
        profiles: await after('getProfile', [{ status: 500 }, success(ANN), success(phoned), { status: 403 }]),
        balances: await after('getBalance', [summary(wallet(balance)), summary(wallet('lots')), { status: 500 }]),
        asked: [...new Set(platform.server.seen.map(({ path, headers }) => `${path} ${headers['x-dsh-auth-token']}`))],
        user: [(await platform.ask('getPlatformSession')).userId, (await platform.ask('getDeviceIdentity')).userId],
        stored: platform.stored,
      }
    },
    expected() {
      const bo = { status: 'ready', value: { id: 'bo', avatarUrl: null, name: null, contact: '555' } }
      const ann = { status: 'ready', value: { id: 'ann', avatarUrl: 'ann.png', name: 'Ann', contact: ANN.email } }
      const failed = { status: 'failed' }
      return {
        profiles: [failed, ann, bo, bo],
        balances: [{ status: 'ready', value: wallet('12.50'), bonusWallets: wallet('-3', 'CNY') }, failed, failed],
        asked: ['/auth-api/v0/users/current own-token', '/api/v0/users/get_user_summary own-token'],
        user: ['bo', 'bo'],
        stored: ['own-token'],
      }
    },
    control: { why: 'The balance is another.', given: { balance: '1' }, mustFail: ['balances'] },
  }),

  trial({
    id: 'model/account-expiry',
    claim:
      'A token that the platform or the model refuses is removed, and that is announced. The refusal of an older token leaves the new one.',
    needs: ['account-models'],
    given: { older: 'old-token' },
    async act(desk, { older }) {
      const platform = await Platform.start(desk, 'own-token')
      await platform.ask('rejectToken', older)
      const kept = platform.stored
      await platform.ask('rejectToken', 'own-token')
      const rejected = [platform.stored, platform.events]
      const refusals: [string, ...Answer[]][] = [
        ['getBalance', { status: 401 }],
        ['getProfile', { body: { code: 40_003 } }],
        ['getUnnotifiedBonuses', success(ANN), { status: 401 }],
      ]
      const refused = await inTurn(refusals, async ([method, ...answers]) => {
        await platform.restart(platform.grant('own-token'))
        platform.server.queue.push(...answers)
        return [await platform.ask(method, CLIENT), platform.stored]
      })
      return { kept, rejected, refused, afterwards: await platform.ask('getPlatformSession') }
    },
    expected: {
      kept: ['own-token'],
      rejected: [[], ['session-expired', 'signed-out']],
      refused: Array.from({ length: 3 }, () => [null, []]),
      afterwards: null,
    },
    control: { why: 'The first refusal is of the stored token.', given: { older: 'own-token' }, mustFail: ['kept'] },
  }),

  trial({
    id: 'model/sign-out',
    claim:
      'Signing out removes the token at once, tells a watcher, and revokes it at the platform, with up to five more tries.',
    needs: ['account-models'],
    given: { token: 'own-token' },
    async act(desk, { token }) {
      const platform = await Platform.start(desk, token, { logoutRetryDelayMs: 1 })
      platform.answers.logout = () => ({ status: 500 })
      await platform.ask('getProfile', CLIENT)
      const watched = await returned(
        desk,
        ['deepseekAccount'],
        `const account = ctx.deepseekAccount, stop = new AbortController(), watch = account.watch(stop.signal)
        const first = await watch.next(), second = watch.next()
        await account.signOut(${JSON.stringify(CLIENT)})
        const states = [first, await second]
        stop.abort()
        return [...states.map(({ value }) => value.status), (await watch.next()).done]`,
      )
      const left = [platform.stored, platform.events, await platform.ask('getProfile', CLIENT)]
      await platform.receives('logout', 6)
      return {
        watched,
        left,
        revoked: platform
          .sent('logout')
          .map(({ method, path, headers }) => [method, path, headers['x-dsh-auth-token']]),
      }
    },
    expected: {
      watched: ['credential-stored', 'signed-out', true],
      left: [[], ['signed-out'], null],
      revoked: Array.from({ length: 6 }, () => ['POST', '/auth-api/v0/users/logout', 'own-token']),
    },
    control: { why: 'The token is another.', given: { token: 'other-token' }, mustFail: ['revoked'] },
  }),

  trial({
    id: 'model/sign-out-stops-turns',
    claim:
      'Signing out cancels a turn that runs on the account, and no turn on an API key. The next turn on the account asks for a sign-in.',
    needs: ['account-models'],
    given: { provider: 'deepseek-account' },
    async act(desk, { provider }) {
      const platform = await Platform.start(desk, 'own-token')
      await desk.mount('dsh-llm-deepseek-account', { baseURL: platform.origin })
      await routeTo(desk, provider)
      await desk.plugin(
        ['tools', 'deepseekAccount'],
        `ctx.on('tools/execute', async (call, next) => (await ctx.deepseekAccount.signOut(${JSON.stringify(CLIENT)}), next()))`,
      )
      const runs = await inTurn([desk, desk.another('key'), desk], (own) => own.run('Go.', [{ tool: 'look' }, 'Done.']))
      return { ends: runs.map(({ end }) => end?.error?.code ?? end?.kind), events: platform.events }
    },
    expected: {
      ends: ['aborted', 'completed', 'ACCOUNT_SIGN_IN_REQUIRED'],
      events: ['signed-out', 'signed-out', 'model-sign-in-required'],
    },
    control: { why: 'All turns use the key.', given: { provider: 'deepseek-official' }, mustFail: ['ends', 'events'] },
  }),

  trial({
    id: 'model/account-bonuses',
    claim: 'Bonuses are listed with their account, and one is acknowledged only for the account that is signed in.',
    needs: ['account-models'],
    given: { other: 'bo' },
    async act(desk, { other }) {
      const platform = await Platform.start(desk, 'own-token')
      const bonus = { order_id: 'one', msg: 'Thanks.', amount: '5', currency: 'USD', expires_at: 'May', title: 'Gift' }
      platform.answers.get_unnotified_bonuses = () => success([bonus])
      platform.answers.ack_bonus_notified = () => success({})
      return {
        listed: await platform.ask('getUnnotifiedBonuses', CLIENT),
        acknowledged: await inTurn([other, 'ann'], (id) => platform.ask('ackBonusNotified', id, 'one', CLIENT)),
        sent: platform.bodies('ack_bonus_notified'),
      }
    },
    expected: {
      listed: {
        accountId: 'ann',
        bonuses: [
          { orderId: 'one', message: 'Thanks.', amount: '5', currency: 'USD', expiresAt: 'May', title: 'Gift' },
        ],
      },
      acknowledged: [false, true],
      sent: [{ order_id: 'one' }],
    },
    control: { why: 'Both are for this account.', given: { other: 'ann' }, mustFail: ['acknowledged', 'sent'] },
  }),
]
