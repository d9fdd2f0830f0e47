// DSH's own fetch provider with its stock limits. Its resolver knows only 127.0.0.1, where the contract's servers are.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-web'

// Not a literal import, since DSH 0.1, whose types are the ones at hand, has no such package.
const PROVIDER_PACKAGE = '@deepseek-ai/dsh-web-fetch-http'

export const inject = ['web']

export async function apply(ctx: Context): Promise<void> {
  const { Config, HttpFetchProvider } = await import(PROVIDER_PACKAGE)
  ctx.web.registerFetchProvider(
    new HttpFetchProvider(Config({}), async (host: string) => {
      if (host !== '127.0.0.1') throw new Error(`${host} is not a server of this contract`)
      return [{ address: host, family: 4 }]
    }),
  )
}
