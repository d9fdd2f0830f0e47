import { until } from 'dsh-kit'
import { appTrial, extendedTrial } from './boot.ts'
import { codeOf, spelt } from './client.ts'
import { insideApp } from './inside.ts'
import { answerIds, feedback } from './ratings.ts'
import { openMinimal } from './session-details.ts'
import type { Frame } from './sockets.ts'

type Decorator = (method: unknown, context: object) => void

interface Protocol {
  TypertRemoteService: new (ctx: object, key: string) => object
  Remote(name: string): Decorator
}

export default [
  extendedTrial({
    id: 'web/plugin-methods',
    claim:
      "A plugin's `Remote` methods can be called by the page under their given names, with arguments by name, an agent by its id, and a signal that fires when the caller leaves. Its other methods cannot, nor any once it is gone.",
    source: 'packages/api/gateway/README.md',
    given: { marked: ['add', 'whose', 'wait', 'waits', 'quit'] },
    async act(client, { marked }) {
      const { sessionId } = await openMinimal(client)
      await insideApp(
        client,
        async ({ ctx, load }, names) => {
          const { TypertRemoteService, Remote }: Protocol = await load('typert-protocol' as never)
          const waits: string[] = []
          class Tides extends TypertRemoteService {
            constructor(own: object) {
              super(own, 'kitTides')
              // Node runs no decorators, so this does what one would.
              const addInitializer = (initializer: () => void): void => initializer.call(this)
              for (const name of names) Remote(name === 'add' ? 'sum' : name)(undefined, { name, addInitializer })
            }
            add(high: number, low: number): number[] {
              return [high, low ?? 0]
            }
            whose(agent: { id: string }): string {
              return agent.id
            }
            async wait(signal: AbortSignal): Promise<void> {
              waits.push('waits')
              await new Promise((resolve) => signal.addEventListener('abort', resolve))
              waits.push('left')
            }
            waits(): string[] {
              return waits
            }
            async quit(): Promise<void> {
              await fiber.dispose()
            }
            secret(): void {}
          }
          const fiber = ctx.plugin((own: object) => void new Tides(own))
          await fiber
          return true
        },
        marked,
      )
      const call = <Value>(method: string, args?: object): Promise<Value> => client.ask([`kitTides/${method}`, args])
      const statusOf = async (method: string): Promise<number> => {
        const body = { type: 'client-request', rpcId: '1', method: `kitTides/${method}`, payload: { args: {} } }
        return (await client.post(body.method, body)).status
      }
      const leaving = new AbortController()
      const left = client.web
        .fetch('/api/kitTides/wait', {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ type: 'client-request', rpcId: '1', method: 'kitTides/wait', payload: { args: {} } }),
          signal: leaving.signal,
        })
        .catch(() => undefined)
      await until('the call', async () => (await call<string[]>('waits')).length)
      leaving.abort()
      await left
      return {
        signal: await until('the signal', async () => (await call<string[]>('waits'))[1]),
        answers: [
          await call('sum', { low: 1, high: 6 }),
          await call('sum', { high: 6 }),
          await call('whose', { agentId: sessionId }),
        ],
        refused: [await codeOf(call('sum', { high: 6, more: 1 })), await codeOf(call('whose', { agentId: 'unknown' }))],
        hidden: [await statusOf('add'), await statusOf('secret'), await call('quit').then(() => statusOf('sum'))],
      }
    },
    expected: (line) => ({
      signal: 'left',
      answers: [[6, 1], [6, 0], 'session-web-plugin-methods'],
      refused: [spelt(line, 'gateway/arguments-invalid', 'internal'), spelt(line, 'session/not-found')],
      hidden: [404, 404, 404],
    }),
    control: {
      why: 'Every method is marked.',
      given: { marked: ['add', 'whose', 'wait', 'waits', 'quit', 'secret'] },
      mustFail: ['hidden'],
    },
  }),

  appTrial({
    id: 'web/page-defaults',
    claim:
      "Enter during a turn queues by default. The page's own groups of settings get no generated form, and the page starts with its defaults for the chat, for asking for a key and for reconnecting.",
    source: 'packages/client/ui-chat/README.md',
    needs: ['web', 'web-streams'],
    given: { groups: ['ui-theme', 'locale', 'ui-chat', 'ui-conversation'] },
    async act(client, { groups }) {
      const { namespaces } = await client.ask<{ namespaces: Frame[] }>(['settings/describe'])
      const group = (name: string): Frame | undefined => namespaces.find(({ ns }) => ns === name)
      const html = await (await client.web.fetch('/')).text()
      const given = (name: string): unknown =>
        JSON.parse(new RegExp(`"__DSH_${name}__"\\] = ([^<]+)`).exec(html)?.[1] ?? 'null')
      const { collapseTiming, performanceUsage, linkOpening } = (group('ui-chat')?.value ?? {}) as Frame
      return {
        generated: groups.map((name) => group(name)?.autoGenerate),
        values: [group('ui-conversation')?.value, collapseTiming, performanceUsage, linkOpening],
        start: ['MODELS_ONBOARDING', 'CONNECTION_RECOVERY', 'REMOTE_ACCESS'].map(given),
      }
    },
    expected: {
      generated: Array(4).fill(false),
      values: [{ busyEnter: 'queue' }, 'completion', 'detailed', 'sidebar'],
      start: [
        { credentialOnboarding: true },
        {
          backoffBaseMs: 500,
          backoffFactor: 2,
          backoffMaxMs: 10_000,
          generationReadyWarnMs: 3000,
          generationReadyTimeoutMs: 15_000,
        },
        { type: 'baseline', owner: true },
      ],
    },
    control: { why: 'Other groups are read.', given: { groups: Array(4).fill('unknown') }, mustFail: ['generated'] },
  }),

  appTrial({
    id: 'web/rating-category',
    claim: "A change of only a rating's category, or only its verdict, is saved. Of two first ratings at once, one is.",
    source: 'packages/feedback/message-feedback/README.md',
    needs: ['web', 'web-feedback'],
    given: { category: 'other' as string | undefined },
    async act(client, { category }) {
      await (await openMinimal(client)).say('Word one.')
      const [messageId] = await answerIds(client)
      const put = (fields: object): ReturnType<typeof feedback> =>
        feedback(client, 'put', { messageId, rating: 'negative', ifVersion: null, ...fields })
      const both = await Promise.all([put({}), put({})])
      const sorted = await put({ category, ifVersion: both.find(({ value }) => value)?.value?.version })
      const turned = await put({ category, rating: 'positive', ifVersion: sorted.value?.version })
      return {
        race: both.map(({ error }) => error?.code ?? 'ok').toSorted(),
        saved: [sorted, turned].map(({ value }) => `${value?.rating} ${value?.category}`),
      }
    },
    expected: { race: ['ok', 'version-conflict'], saved: ['negative other', 'positive other'] },
    control: { why: 'No category is given.', given: { category: undefined }, mustFail: ['saved'] },
  }),
]
