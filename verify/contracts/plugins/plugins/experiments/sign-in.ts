import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import { outcome } from '../../../../support/core/outcomes.ts'
import { settle } from './support.ts'

interface Attempt {
  commit(record: object): Promise<void>
}

interface Authorization {
  registerFlow(flow: object): () => void
  begin(request: object): Promise<{ status: string }>
  cancel(key: string): void
}

interface Credentials {
  describeRecord(key: string): Promise<{ configured: boolean }>
}

export async function signIn(ctx: Context, { cancels }: { cancels: boolean }): Promise<object> {
  await ctx.loader.create({ name: '@deepseek-ai/dsh-authorization' })
  await ctx.loader.await()
  const authorization = ctx.get('authorization' as string) as Authorization
  const credentials = ctx.get('credentials' as string) as Credentials
  const key = 'kit/harbour'
  const commit = (attempt: Attempt): Promise<void> => attempt.commit({ kind: 'grant', payload: { pass: 'ebb' } })
  let run = async (_attempt: Attempt): Promise<unknown> => undefined
  const flow = {
    key,
    label: 'Harbour',
    methods: [{ id: 'code', label: 'Code' }],
    run: (attempt: Attempt) => run(attempt),
  }
  const begin = (more?: object): Promise<string> =>
    authorization.begin({ key, interaction: {}, ...more }).then(
      ({ status }) => status,
      ({ code }) => code,
    )
  const isStored = async (): Promise<boolean> => (await credentials.describeRecord(key)).configured

  const refused = [await begin()]
  authorization.registerFlow(flow)
  refused.push(await outcome(() => authorization.registerFlow(flow)), await begin({ method: 'other' }), await begin())

  const user = Promise.withResolvers<void>()
  let late: Promise<unknown> | undefined
  run = (attempt) => (late = user.promise.then(() => commit(attempt)))
  const waiting = begin()
  await settle()
  refused.push(await begin())
  if (cancels) authorization.cancel(key)
  user.resolve()
  await outcome(() => late)
  const cancelled = [await waiting, await isStored()]

  run = commit
  return { refused, cancelled, finished: [await begin(), await isStored()] }
}
