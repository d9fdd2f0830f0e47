import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { adapterTrial, generalTrial } from '../model/boot.ts'
import { ownCredentials, returned } from '../model/probes.ts'

/** What this body returns beside a flow `kit/pass`, which does what the body puts in `run`. */
async function withFlow(desk: PluginDesk, body: string): Promise<Data> {
  await ownCredentials(desk)
  await desk.mount('dsh-authorization')
  return returned(
    desk,
    ['authorization', 'credentials'],
    `const { authorization, credentials } = ctx, key = 'kit/pass', record = { kind: 'grant', payload: 'ebb' }
    let run
    const methods = [{ id: 'first', label: 'First' }, { id: 'second', label: 'Second' }]
    const withdraw = authorization.registerFlow({ key, label: 'Pass', methods, run: (attempt) => run(attempt) })
    const begin = (more) => authorization.begin({ key, interaction: {}, ...more }).then(({ status }) => status, (error) => error.code ?? 'error')
    ${body}`,
    `import { AuthorizationDeclinedError } from '@deepseek-ai/dsh-authorization'`,
  )
}

export default [
  adapterTrial({
    id: 'settings/authorization-outcomes',
    claim:
      'A sign-in counts only if it stores its own record. A declined prompt cancels it, and each end is announced, even past a listener that throws.',
    needs: ['authorization'],
    given: { stored: 'kit/other' },
    act: (desk, { stored }) =>
      withFlow(
        desk,
        `const settled = [], chosen = [], outcomes = []
        ctx.on('authorization/settled', () => { throw new Error('Deaf.') })
        ctx.on('authorization/settled', (...args) => void settled.push(args.join(' ')))
        const tryOut = async (flow, more) => { run = flow; outcomes.push(await begin(more)) }
        const failing = (error) => ({ interaction: { prompt: () => Promise.reject(error), notify() { throw error } } })
        const commit = (attempt) => (chosen.push([attempt.method, authorization.describe(key).inFlight]), attempt.commit(record))
        await tryOut(commit)
        await tryOut((attempt) => (attempt.notify({}), commit(attempt)), { method: 'second', ...failing(new Error('No screen.')) })
        await tryOut(() => credentials.modifyRecord('${stored}', () => record))
        await tryOut(() => credentials.deleteRecord(key))
        await tryOut((attempt) => attempt.prompt({}), failing(new AuthorizationDeclinedError()))
        await tryOut((attempt) => attempt.prompt({}), failing(new Error('No screen.')))
        return { outcomes, chosen, settled, listed: authorization.list() }`,
      ),
    expected: {
      outcomes: ['authorized', 'authorized', 'NOT_COMMITTED', 'NOT_COMMITTED', 'cancelled', 'error'],
      chosen: [
        ['first', true],
        ['second', true],
      ],
      settled: ['authorized', 'authorized', 'failed', 'failed', 'cancelled', 'failed'].map((end) => `kit/pass ${end}`),
      listed: [
        {
          key: 'kit/pass',
          label: 'Pass',
          methods: [
            { id: 'first', label: 'First' },
            { id: 'second', label: 'Second' },
          ],
          inFlight: false,
        },
      ],
    },
    control: { why: 'It stores its own record.', given: { stored: 'kit/pass' }, mustFail: ['outcomes', 'settled'] },
  }),

  adapterTrial({
    id: 'settings/authorization-withdrawn',
    claim:
      "A sign-in is cancelled by its caller's signal or when its flow leaves, but no longer once it has begun to store its record.",
    needs: ['authorization'],
    given: { signal: 'AbortSignal.abort()' },
    act: (desk, { signal }) =>
      withFlow(
        desk,
        `let runs = 0, stop = new AbortController()
        run = async () => void runs++
        const before = [await begin({ signal: ${signal} }), runs]
        const cancelling = (how) => async (attempt) => { how(); await attempt.commit(record) }
        run = cancelling(() => stop.abort())
        const during = [await begin({ signal: stop.signal }), (await credentials.describeRecord(key)).configured]
        stop = new AbortController()
        run = (attempt) => Promise.all([attempt.commit(record), stop.abort(), authorization.cancel(key)])
        const storing = await begin({ signal: stop.signal })
        run = () => (withdraw(), new Promise((resolve) => setTimeout(resolve, 10000).unref()))
        return { before, during, storing, left: [await begin(), await begin()] }`,
      ),
    expected: {
      before: ['cancelled', 0],
      during: ['cancelled', false],
      storing: 'authorized',
      left: ['cancelled', 'NO_FLOW'],
    },
    control: { why: 'The first is not cancelled.', given: { signal: 'undefined' }, mustFail: ['before'] },
  }),

  generalTrial({
    id: 'settings/provider-sign-in',
    claim:
      "A known provider's key is asked for as a secret, stored in a record of its own, and sent with the general adapter's requests.",
    needs: ['authorization', 'credential-records'],
    given: { key: 'typed' },
    async act(desk, { key }) {
      const { url, seen } = await desk.serve()
      await ownCredentials(desk)
      await desk.mount('dsh-authorization')
      await desk.mount('llm-pi-ai', { providers: { groq: { baseURL: url, models: [{ id: 'plain' }] } } })
      const signedIn = await returned(
        desk,
        ['authorization', 'credentials'],
        `const asked = [], key = 'llm-pi-ai/groq'
        const interaction = { notify() {}, prompt: async ({ kind }) => (asked.push(kind), '${key}') }
        const { status } = await ctx.authorization.begin({ key, interaction })
        return [asked, status, await ctx.credentials.readRecord(key)]`,
      )
      await desk.generate({ provider: 'groq', model: 'plain' })
      return { 'signed-in': signedIn, sent: seen.map(({ headers }) => headers.authorization) }
    },
    expected: { 'signed-in': [['secret'], 'authorized', { kind: 'api-key', key: 'typed' }], sent: ['Bearer typed'] },
    control: { why: 'Another key is typed.', given: { key: 'other' }, mustFail: ['signed-in', 'sent'] },
  }),
]
