import { appTrial, extendedTrial as trial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'

const source = 'packages/boot/plugin-manager/README.md'
const PATCH = 'profiles/web/cordis.patch.yml'

interface Entry {
  entryId: string
  enabled: boolean
  fiberPhase: string | null
}

interface Change {
  application: string
  changed: boolean
  error?: { code: string }
}

async function entryOf(client: Client, row: string): Promise<Entry | undefined> {
  const { entries } = await client.ask<{ entries: Entry[] }>(['pluginInventory/list'])
  return entries.find(({ entryId }) => entryId.endsWith(`:${row}`))
}

async function stateOf(client: Client, row: string): Promise<string> {
  const entry = await entryOf(client, row)
  return `${entry?.enabled} ${entry?.fiberPhase}`
}

async function manage(client: Client, method: string, fields: object): Promise<string> {
  const { application, changed, error } = await client.ask<Change>([`pluginManager/${method}`, fields])
  return `${error?.code ?? application} ${changed}`
}

export default [
  trial({
    id: 'web/plugin-list',
    claim:
      "The list of plugins has the stock rows and the user's own, each with whether it is switched on and running.",
    source: 'packages/host/plugin-inventory/README.md',
    given: { rows: ['webserver', 'routes', 'tool-bash'] },
    act: async (client, { rows }) => ({ states: await Promise.all(rows.map((row) => stateOf(client, row))) }),
    expected: { states: ['true active', 'true active', 'false null'] },
    control: {
      why: 'Other rows are looked at.',
      given: { rows: ['webserver', 'tool-fs', 'routes'] },
      mustFail: ['states'],
    },
  }),

  trial({
    id: 'web/plugin-switch',
    claim:
      "A plugin that is switched off in the web app stops at once, and that is saved in the profile beside the user's own lines. Switched on, it runs again.",
    source,
    needs: ['web', 'plugin-manager'],
    given: { first: false },
    async act(client, { first }) {
      const { home } = client.dsh
      const id = (await entryOf(client, 'session-stats'))?.entryId
      home.write(PATCH, `# Mine.\n${home.read(PATCH) ?? '[]\n'}`)
      const steps = []
      for (const enabled of [first, true]) {
        const answer = await manage(client, 'setPluginEnabled', { id, enabled })
        const saved = home.read(PATCH)?.match(/# Mine\.|disabled: true/g)
        steps.push([answer, await stateOf(client, 'session-stats'), saved])
      }
      return { steps }
    },
    expected: {
      steps: [
        ['applied true', 'false null', ['# Mine.', 'disabled: true']],
        ['applied true', 'true active', ['# Mine.']],
      ],
    },
    control: { why: 'It is never switched off.', given: { first: true }, mustFail: ['steps'] },
  }),

  trial({
    id: 'web/plugin-guards',
    claim:
      'The web app changes nothing when asked to switch off its own server or bundle, to remove a shipped bundle, or to switch an unknown plugin.',
    source,
    needs: ['web', 'plugin-manager'],
    given: { row: 'webserver' },
    async act(client, { row }) {
      const id = (await entryOf(client, row))?.entryId
      return {
        answers: [
          await manage(client, 'setPluginEnabled', { id, enabled: false }),
          await manage(client, 'setBundleEnabled', { name: '@deepseek-ai/dsh-web-app', enabled: false }),
          await manage(client, 'removeBundle', { name: '@deepseek-ai/dsh-base' }),
          await manage(client, 'setPluginEnabled', { id: 'unknown', enabled: false }),
        ],
      }
    },
    expected: {
      answers: ['management-required', 'management-required', 'not-removable', 'unknown-plugin'].map(
        (code) => `${code} false`,
      ),
    },
    control: {
      why: 'A row that is not needed is switched off.',
      given: { row: 'session-stats' },
      mustFail: ['answers'],
    },
  }),

  appTrial({
    id: 'web/settings-update-and-replace',
    claim: "Updating a group of settings keeps the user's other values in it, and replacing it drops them.",
    source: 'packages/api/settings-controller/README.md',
    given: { last: 'replace' },
    async act(client, { last }) {
      const ns = 'web-search-deepseek'
      const save = async (method: string, values: object): Promise<unknown> => {
        const fields = { ns, [method === 'update' ? 'patch' : 'section']: values }
        const { value } = await client.ask<{ value: Record<string, unknown> }>(
          [`settings/${method}`, fields],
          [`settings.${method}`, fields],
        )
        return [value.model === 'tide', value.maxUses]
      }
      await save('update', { model: 'tide' })
      const saved = [await save('update', { maxUses: 7 }), await save(last, { maxUses: 8 })]
      await save('replace', {})
      return { saved }
    },
    expected: {
      saved: [
        [true, 7],
        [false, 8],
      ],
    },
    control: { why: 'The group is only updated.', given: { last: 'update' }, mustFail: ['saved'] },
  }),

  appTrial({
    id: 'web/credential-calls',
    claim: "A page can set and unset a credential under a variable's name, and ask whether up to 64 are set.",
    source: 'packages/api/settings-controller/README.md',
    given: { odd: '1 ODD', most: 64 },
    async act(client, { odd, most }) {
      type Described = Record<string, { configured: boolean }>
      const call = <Value>(method: string, fields: object): Promise<Value> =>
        client.ask([`credentials/${method}`, fields], [`credentials.${method}`, fields])
      const isSet = async (): Promise<unknown> => {
        const answer = await call<Described & { credentials?: Described }>('describe', { refs: ['TIDE_KEY'] })
        return (answer.credentials ?? answer).TIDE_KEY?.configured
      }
      const states = [await isSet()]
      states.push(await call('set', { ref: 'TIDE_KEY', value: 'ebb' }).then(isSet))
      states.push(await call('unset', { ref: 'TIDE_KEY' }).then(isSet))
      const many = (count: number): Promise<string> => codeOf(call('describe', { refs: Array(count).fill('TIDE_KEY') }))
      return {
        states,
        limits: [await codeOf(call('set', { ref: odd, value: 'ebb' })), await many(most), await many(most + 1)],
      }
    },
    expected: (line) => ({
      states: [false, true, false],
      limits: [spelt(line, 'gateway/bad-request'), 'ok', spelt(line, 'gateway/bad-request')],
    }),
    control: { why: 'Each call is within bounds.', given: { odd: 'EVEN', most: 63 }, mustFail: ['limits'] },
  }),
]
