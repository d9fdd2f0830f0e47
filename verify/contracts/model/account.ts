import { notesOf } from '../../support/core/notes.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { failure, type Loopback } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-deepseek-account/README.md'
const provider = 'deepseek-account'

const listed = (id: string, more: object = {}): object => ({
  id,
  api_capabilities: { anthropic_messages: {} },
  ...more,
})
const from = (min_version: string): object => ({ client_requirements: { 'deepseek-harness': { min_version } } })

/** Mounts the adapter with a sign-in service of our own, against a server that lists these models, or fails to. */
async function signIn(
  desk: PluginDesk,
  token: string | undefined,
  data?: object[],
  config: object = {},
): Promise<Loopback> {
  const server = await desk.serve(({ method }) =>
    method === 'GET' ? { status: data ? 200 : 500, body: { data } } : undefined,
  )
  await desk.plugin(
    [],
    `ctx.provide('deepseekAccount', { token: ${JSON.stringify(token)}, async resolveToken() { return this.token }, change(token) { this.token = token }, rejectToken: async (token) => note('${desk.name}', token) })`,
  )
  await desk.mount('dsh-llm-deepseek-account', { baseURL: `${server.url}/anthropic`, ...config })
  return server
}

const modelsOf = async (desk: PluginDesk): Promise<string[]> =>
  (await desk.ask('llm.listModels', provider)).map(({ id }: Data) => id)

export default [
  trial({
    id: 'model/account-signed-out',
    claim: "With nobody signed in, the account's provider lists no model and sends nothing, even with an API key set.",
    source,
    needs: ['account-models'],
    given: { token: undefined as string | undefined },
    async act(desk, { token }) {
      const { seen } = await signIn(desk, token)
      return { models: await modelsOf(desk), code: (await desk.generate({ provider })).outcome, sent: seen.length }
    },
    expected: { models: [], code: 'ACCOUNT_SIGN_IN_REQUIRED', sent: 0 },
    control: { why: 'Someone is signed in.', given: { token: 'mine' }, mustFail: ['models', 'code', 'sent'] },
  }),

  trial({
    id: 'model/account-token',
    claim:
      "An account's requests carry its token and no API key. Only a 401 gives the token up, and a spent balance is `ACCOUNT_QUOTA`.",
    source,
    needs: ['account-models'],
    given: { status: 401 },
    async act(desk, { status }) {
      const { seen, queue } = await signIn(desk, 'mine')
      const fallback = await modelsOf(desk)
      queue.push(failure(402, 'Pay.'), failure(403, 'No.'), failure(status, 'Who?'))
      const codes = await inTurn([...queue], async () => (await desk.generate({ provider })).outcome)
      return {
        'built-in-models': fallback,
        codes,
        sent: [
          ...new Set(
            seen.map(({ path, headers }) =>
              [path, headers['x-dsh-auth-token'], headers['x-api-key'] ?? 'no key'].join(' '),
            ),
          ),
        ],
        'given-up': notesOf(desk.dsh)(desk.name),
      }
    },
    expected: {
      'built-in-models': ['deepseek-flash', 'deepseek-v4-pro'],
      codes: ['ACCOUNT_QUOTA', 'AUTH', 'ACCOUNT_TOKEN_INVALID'],
      sent: ['/models mine no key', '/anthropic/v1/messages mine no key'],
      'given-up': ['mine'],
    },
    control: { why: 'No 401 comes.', given: { status: 403 }, mustFail: ['codes', 'given-up'] },
  }),

  trial({
    id: 'model/account-listing',
    claim:
      'An account is offered the listed models that this DSH can run, with their limits, and the rest are refused with the reason.',
    source,
    needs: ['account-models'],
    given: { needed: '999.0.0' },
    async act(desk, { needed }) {
      const data = [
        listed('deepseek-flash', { context_window: 5000, max_output_tokens: 700 }),
        listed('new', { ...from('0.0.1'), max_output_tokens: 900_000, input_modalities: ['text', 'image', 'audio'] }),
        listed('future', from(needed)),
        listed('unknown'),
        listed('painter', { ...from('0.0.1'), output_modalities: ['image'] }),
      ]
      await signIn(desk, 'mine', data, { modelOverrides: { new: { contextWindow: 7000 } } })
      const infos = await inTurn(['deepseek-flash', 'new'], (id) => desk.ask('llm.resolveModelInfo', provider, id))
      return {
        offered: await modelsOf(desk),
        limits: infos.map((info) => [info.context.contextWindow, info.defaultMaxTokens, info.inputModalities]),
        outcomes: await inTurn(
          ['new', 'future', 'unknown', 'painter'],
          async (model) => (await desk.generate({ provider, model })).outcome,
        ),
      }
    },
    expected: {
      offered: ['deepseek-flash', 'new'],
      limits: [
        [5000, 700, ['text']],
        [7000, 256_000, ['text', 'image']],
      ],
      outcomes: ['stop', 'CLIENT_UPGRADE_REQUIRED', 'MODEL_UNSUPPORTED', 'MODEL_UNSUPPORTED'],
    },
    control: { why: 'This DSH is new enough.', given: { needed: '0.0.1' }, mustFail: ['offered', 'outcomes'] },
  }),

  trial({
    id: 'model/account-listing-kept',
    claim: "An account's models are fetched once and kept, and fetched anew for another account.",
    source,
    needs: ['account-models'],
    given: { next: 'yours' },
    async act(desk, { next }) {
      const { seen, queue } = await signIn(desk, 'mine', [listed('deepseek-v4-pro')])
      queue.push({ body: { data: [listed('deepseek-flash')] } })
      const models = [await modelsOf(desk), await modelsOf(desk)]
      await desk.ask('deepseekAccount.change', next)
      return {
        models: [...models, await modelsOf(desk)],
        fetched: seen.map(({ headers }) => headers['x-dsh-auth-token']),
      }
    },
    expected: { models: [['deepseek-flash'], ['deepseek-flash'], ['deepseek-v4-pro']], fetched: ['mine', 'yours'] },
    control: { why: 'The account stays.', given: { next: 'mine' }, mustFail: ['models', 'fetched'] },
  }),
]
