import { call, type Desk } from '../../support/trials/desk.ts'
import { actInside } from '../../support/trials/inside.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { runnerTrial as trial } from './runner.ts'

const source = 'packages/extensions/tool-cordis/README.md'

interface Entry {
  key: string
  name: string
  description: string
  signature: string
  declaration: string
  mode: string
  parameters: Entry[]
  methods: Entry[]
}

interface Configs {
  entries: { id: string; patchId: string; status: string }[]
  total: number
  nextOffset: number | null
  schema: object
}

/** What the model gets for a query, or `undefined` if that is an error. */
async function query<Data>(desk: Desk, target: string, input?: object): Promise<Data | undefined> {
  const [provider, method] = target.split('.')
  const { calls } = await desk.turn(call('cordis_inspect_query', { platform: 'host', provider, method, input }))
  return calls[0]?.error ? undefined : JSON.parse(calls[0]?.result ?? '').data
}

/** A schema without the alternative, at each value, of a `!!js` expression. */
function plain(schema: object): { properties: object; required: string[] } {
  return JSON.parse(JSON.stringify(schema), (_key, value) => {
    if (!value?.anyOf?.[1]?.$ref?.endsWith('/loaderExpression')) return value
    const { anyOf, ...notes } = value
    return { ...notes, ...anyOf[0] }
  })
}

export default [
  trial({
    id: 'plugins/inspect-queries',
    claim:
      'The model can list what may be inspected, and look up its tools, a service or an event. An unknown name, method or argument is an error.',
    source,
    given: { service: 'commands' },
    async act(desk, { service }) {
      const [list = ''] = await desk.told(call('cordis_inspect_list'))
      const providers: { id: string; methods: Entry[] }[] = JSON.parse(list).providers
      const found = await query<{ service: { access: object } }>(desk, 'Service.listService', { service })
      const event = await query<{ event: Entry }>(desk, 'Event.listEvents', { event: 'tools/pre-execute' })
      const tools = await query<{ tools: Entry[] }>(desk, 'Tool.listTools')
      const offered = desk.dsh.model.requests.at(-1)?.tools.length
      const faults: [string, object?][] = [
        ['Teapot.listTools'],
        ['Tool.brew'],
        ['Tool.listTools', { extra: 1 }],
        ['Service.listService', { service: 'teapot' }],
        ['Event.listEvents', { event: 'cordis/request-run' }],
      ]
      return {
        providers: providers.map(({ id, methods }) => `${id}.${methods[0]?.name}`).toSorted(),
        access: found?.service.access,
        event: [event?.event.name, event?.event.mode],
        allTools: tools?.tools.length === offered,
        answered: (await inTurn(faults, ([target, input]) => query(desk, target, input))).filter(Boolean),
      }
    },
    expected: (line) => ({
      providers: [
        line.pick({ '0.2': 'Config.listConfigs', '0.1': 'Builtin.listBuiltins' }),
        'Event.listEvents',
        'Service.listService',
        'Tool.listTools',
      ],
      access: {
        optional: { expression: 'ctx.get("commands")', requiresUndefinedCheck: true },
        hardDependency: { inject: ['commands'], expression: 'ctx.commands' },
      },
      event: ['tools/pre-execute', 'waterfall'],
      allTools: true,
      answered: [],
    }),
    control: { why: 'Another service is looked up.', given: { service: 'timer' }, mustFail: ['access'] },
  }),

  trial({
    id: 'plugins/inspect-reference',
    claim: {
      '0.2':
        'Every service and event that the model can look up is described, with its signatures, their parameters by name, and the declarations of their types.',
      '0.1':
        'Every service and event that the model can look up is described, with its signatures and their parameters by name, but with none of their types.',
    },
    hazard: { '0.2': undefined, '0.1': 'The model has to guess what a type holds. Point it at the `.d.ts` files.' },
    source,
    given: { also: [] as string[] },
    act: actInside(async ({ ctx, agent }, { also }: { also: string[] }) => {
      type Data = Record<'services' | 'events' | 'referencedTypes', Entry[]> & Record<'service' | 'event', Entry>
      const look = (provider: string, method: string, input: object): Promise<Data> =>
        ctx.get('cordisInspect').query('host', provider, method, input, agent, new AbortController().signal)
      const gaps = new Set<string>()
      const demand = (where: string, entry: Entry, ...fields: string[]): void => {
        for (const field of fields) if (!(field in entry)) gaps.add(`${where}: ${field}`)
      }
      const { services } = await look('Service', 'listService', {})
      const { events } = await look('Event', 'listEvents', {})
      const types = new Set<string>()
      for (const { key, name } of [...services, ...events]) {
        const where = key ?? name
        const { service, event, referencedTypes } = key
          ? await look('Service', 'listService', { service: key })
          : await look('Event', 'listEvents', { event: name })
        demand(where, service ?? event, 'description', key ? 'methods' : 'mode', ...also)
        for (const method of service?.methods ?? [event]) {
          demand(where, method, 'signature', 'description', 'parameters')
          for (const parameter of method.parameters) demand(where, parameter, 'name', 'description')
        }
        for (const type of referencedTypes) {
          if (!type.declaration?.includes(type.name)) gaps.add(`${type.name}: declaration`)
          types.add(type.name)
        }
      }
      const known = [...services.map(({ key }) => key), ...events.map(({ name }) => name), ...types]
      const wanted = ['tools', 'fs', 'session/event', 'FsTarget', 'FsTargetKey']
      return { gaps: [...gaps].slice(0, 10), missing: wanted.filter((name) => !known.includes(name)) }
    }),
    expected: (line) => ({ gaps: [], missing: line.pick({ '0.2': [], '0.1': ['FsTarget', 'FsTargetKey'] }) }),
    control: { why: 'A field is asked for that none has.', given: { also: ['colour'] }, mustFail: ['gaps'] },
  }),

  trial({
    id: 'plugins/inspect-configs',
    claim:
      "The model can page through the running rows, at most 100 at a time, and get one row's config as JSON Schema with its defaults.",
    source,
    needs: ['web', 'config-inspection'],
    given: { name: '@deepseek-ai/dsh-cordis-host-runner' },
    async act(desk, { name }) {
      const configs = (input: object): Promise<Configs | undefined> => query(desk, 'Config.listConfigs', input)
      const { entries = [], total = 0, nextOffset } = (await configs({ limit: 100 })) ?? {}
      const page = await configs({ offset: 1, limit: 2 })
      const named = await configs({ name })
      const one = await configs({ entry: named?.entries[0]?.id })
      const faults = [{ limit: 101 }, { limit: 0 }, { offset: -1 }, { offset: 0.5 }, { name: '' }, { entry: 'none' }]
      return {
        whole: [entries.length === total, nextOffset],
        page: [page?.entries.map(({ id }) => entries.findIndex((entry) => entry.id === id)), page?.nextOffset],
        named: named?.entries.map(({ patchId, status }) => `${patchId} ${status}`),
        defaults: JSON.stringify(one?.schema)
          ?.match(/(?<="default":)\d+/g)
          ?.filter((text, at, all) => all.indexOf(text) === at),
        answered: (await inTurn(faults, configs)).filter(Boolean),
      }
    },
    expected: {
      whole: [true, null],
      page: [[1, 2], 3],
      named: ['cordis-host-runner schema'],
      defaults: ['5000', '10000'],
      answered: [],
    },
    control: {
      why: 'A row with no config is looked up.',
      given: { name: '@deepseek-ai/dsh-tool-cordis' },
      mustFail: ['named', 'defaults'],
    },
  }),

  trial({
    id: 'plugins/config-as-json-schema',
    claim:
      "The JSON Schema of a plugin's config keeps each field's type, bounds, choices, default and role, and which fields are required.",
    source,
    needs: ['web', 'config-inspection'],
    given: { entry: 'include:shapes' },
    async act(desk, { entry }) {
      const { properties, required } = plain(
        (await query<Configs>(desk, 'Config.listConfigs', { entry }))?.schema ?? {},
      )
      return { properties, required }
    },
    expected: {
      properties: {
        name: { type: 'string', minLength: 1, pattern: '^[A-Z]\\w*$', description: 'The port.' },
        key: { type: ['string', 'null'], 'x-cordis': { role: 'secret' } },
        berths: { type: ['integer', 'null'], minimum: 1, maximum: 9, default: 2 },
        depth: { type: ['number', 'null'], multipleOf: 5 },
        open: { type: ['boolean', 'null'], default: true },
        ships: { type: ['array', 'null'], items: { type: 'string' }, maxItems: 3, default: [] },
        fees: {
          type: ['object', 'null'],
          additionalProperties: { type: 'number' },
          propertyNames: { type: ['string', 'null'] },
          default: {},
        },
        place: { type: ['array', 'null'], prefixItems: [{ type: 'number' }], minItems: 1, default: [0] },
        tide: {
          anyOf: [
            {
              anyOf: [
                { const: 'high', not: { type: 'null' } },
                { const: 'low', not: { type: 'null' } },
              ],
            },
            { type: 'null' },
          ],
          'x-cordis': { branchSelection: 'first-success' },
        },
      },
      required: ['name'],
    },
    control: {
      why: 'Another row is looked up.',
      given: { entry: 'include:cordis-host-runner' },
      mustFail: ['properties', 'required'],
    },
  }),
]
