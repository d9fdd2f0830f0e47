import { appTrial } from './boot.ts'
import type { Client } from './client.ts'

const source = 'packages/api/session-controller/README.md'

interface Model {
  id: string
  name?: string
  reasoning?: { efforts: { id: string; name?: string }[]; defaultEffort?: string }
}

interface Catalog {
  groups: { id: string; name?: string; models: Model[] }[]
  failures: unknown[]
}

function catalogOf(client: Client): Promise<Catalog> {
  return client.ask(['session/modelCatalog'], ['session.models', { sessionId: client.sessionId }])
}

export default [
  appTrial({
    id: 'web/model-catalog',
    claim:
      'The page is offered the stock models under their provider, each with a name, its efforts and its default effort.',
    source,
    given: { provider: 'deepseek-official' },
    async act(client, { provider }) {
      const { groups, failures } = await catalogOf(await client.open())
      const group = groups.find(({ id }) => id === provider)
      const models = group?.models ?? []
      const labelled = [group, ...models, ...models.flatMap(({ reasoning }) => reasoning?.efforts ?? [])]
      return {
        models: models.map(({ id, reasoning }) => [
          id,
          reasoning?.efforts.map((effort) => effort.id).join(' '),
          reasoning?.defaultEffort,
        ]),
        named: labelled.every((one) => one?.name),
        empty: groups.filter((one) => one.models.length === 0),
        failures,
      }
    },
    expected: (line) => ({
      models: [line.pick({ '0.2': 'deepseek-flash', '0.1': 'deepseek-v4-flash' }), 'deepseek-v4-pro'].map((id) => [
        id,
        'off low high max',
        'high',
      ]),
      named: true,
      empty: [],
      failures: [],
    }),
    control: { why: 'Another provider is looked for.', given: { provider: 'unknown' }, mustFail: ['models', 'named'] },
  }),
]
