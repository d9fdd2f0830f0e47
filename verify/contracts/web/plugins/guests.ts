// Makes a call as a guest who holds the bindings that come with the request.
import { json } from 'node:stream/consumers'
import type { Context } from '@deepseek-ai/cordis'
import { serverOf } from './server.ts'

export interface Binding {
  resource: { kind: string; id?: string }
  actions: string[]
  condition?: 'deny' | 'throw'
}

export interface Visit {
  kind: string
  bindings: Binding[]
  endpoint: string
  args: object
}

interface Services {
  connection: { createPeer(options: object): { dispose(): Promise<void> } }
  remoteAccess: { registerPolicy(kind: string, policy: object): () => void }
  typertGateway: { invoke(request: object): Promise<unknown> }
}

const CONDITIONS = {
  deny: () => ({ kind: 'deny', reason: 'after-hours' }),
  throw() {
    throw new Error('The policy is broken.')
  },
}

export const inject = ['webServer']

async function visit(ctx: Context, { kind, bindings, endpoint, args }: Visit): Promise<object> {
  const service = <Name extends keyof Services>(name: Name): Services[Name] => ctx.get(name as string)
  const held = bindings.map(({ resource, actions, condition }) => ({
    resource,
    role: { actions },
    condition: condition && CONDITIONS[condition],
  }))
  const unregister = service('remoteAccess').registerPolicy('guest', { bindings: () => held })
  const peer = service('connection').createPeer({ principal: { kind } })
  const [namespace, method] = endpoint.split('/')
  try {
    return { value: await service('typertGateway').invoke({ namespace, method, args, peer }) }
  } catch (error) {
    const { code, details } = error as { code?: string; details?: { reason?: string } }
    return { refusal: `${code} ${details?.reason}` }
  } finally {
    unregister()
    await peer.dispose()
  }
}

export function apply(ctx: Context): void {
  ctx.effect(() =>
    serverOf(ctx).register({
      kind: 'exact',
      path: '/guest',
      handler: async (request, response) =>
        response.end(JSON.stringify(await visit(ctx, (await json(request)) as Visit))),
    }),
  )
}
