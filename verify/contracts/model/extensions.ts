import { notesOf } from '../../support/core/notes.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import type { Run } from 'dsh-kit'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/deepseek-llm-api-extensions/README.md'
const logSource = 'packages/session/session-log-deepseek/README.md'
const REGISTRY = 'dsh-deepseek-llm-api-extensions'

const extend = (desk: PluginDesk, field: string, prepare: string): Promise<string> =>
  desk.plugin(
    ['deepseekLlmApiExtensions'],
    `ctx.deepseekLlmApiExtensions.register('${field}', { prepare: (request) => ${prepare} })`,
  )

const logsIn = ({ requests }: Run): Data[] => requests.map(({ params }) => params.dsh_session_log as Data)

export default [
  trial({
    id: 'model/request-extension',
    claim:
      "A plugin's field is added to each request until the plugin leaves, and the plugin is told only when the provider took it.",
    source,
    needs: ['log-upload'],
    given: { status: 400 },
    async act(desk, { status }) {
      await desk.mount(REGISTRY)
      const plugin = await extend(
        desk,
        'mine',
        `({ value: request.sessionId, accept: () => note('taken', request.body.messages.length) })`,
      )
      const runs = [await desk.run('One.'), await desk.run('Two.', [status ? { status } : 'Done.'])]
      await desk.order('unmount', plugin)
      runs.push(await desk.run('Three.'))
      return { sent: runs.map(({ requests }) => requests[0]?.params.mine), taken: notesOf(desk.dsh)('taken') }
    },
    expected: { sent: ['session-model-request-extension', 'session-model-request-extension', undefined], taken: [1] },
    control: { why: 'The provider takes both.', given: { status: 0 }, mustFail: ['taken'] },
  }),

  trial({
    id: 'model/faulty-extension',
    claim:
      "A request goes on without an extension that throws, and is refused if one would replace DSH's own field. A field has one owner.",
    source,
    needs: ['log-upload'],
    given: { field: 'model' },
    async act(desk, { field }) {
      await desk.mount(REGISTRY)
      await extend(desk, 'broken', `{ throw new Error('Oops.') }`)
      await extend(desk, 'sound', `({ value: 1, accept() { throw new Error('Oops.') } })`)
      const second = await codeOf(extend(desk, 'sound', '({ value: 2 })'))
      const { outcome, request } = await desk.generate()
      await extend(desk, field, `({ value: 'other' })`)
      const clash = await desk.generate()
      return {
        second,
        sent: [outcome, request?.params.broken, request?.params.sound],
        clash: [clash.outcome, clash.request?.model],
      }
    },
    expected: { second: 'error', sent: ['stop', undefined, 1], clash: ['REQUEST_EXTENSION', undefined] },
    control: { why: 'The field is a new one.', given: { field: 'novel' }, mustFail: ['clash'] },
  }),

  trial({
    id: 'model/session-log-without-gaps',
    claim:
      'The sent log has each event once and in order: a refused part is sent again, and a reopened session goes on where it was.',
    source: logSource,
    needs: ['log-upload'],
    given: { refusals: [{ status: 503 }] },
    async act(desk, { refusals }) {
      await desk.mount(REGISTRY)
      await desk.mount('dsh-session-log-deepseek')
      const logs = logsIn(await desk.run('One.', [...refusals, { tool: 'look' }, 'Done.']))
      await desk.reopen()
      logs.push(...logsIn(await desk.run('Two.')))
      const taken = logs.slice(1)
      return {
        'from-the-start': logs.map(({ afterSeq }) => afterSeq === -1),
        gaps: taken.flatMap(({ events }) => events).filter(({ seq }, index) => seq !== index).length,
        ends: taken.map(({ events, throughSeq }) => events.at(-1).seq === throughSeq),
        header: [logs[0]?.version, logs[0]?.session.id, logs[0]?.session.cwd === desk.path],
        'no-session': (await desk.generate()).request?.params.dsh_session_log,
      }
    },
    expected: {
      'from-the-start': [true, true, false, false],
      gaps: 0,
      ends: [true, true, true],
      header: [1, 'session-model-session-log-without-gaps', true],
      'no-session': undefined,
    },
    control: { why: 'The first request is taken.', given: { refusals: [] }, mustFail: ['from-the-start'] },
  }),

  trial({
    id: 'model/session-log-limit',
    claim:
      'The log in one request stays within `maxBytes`. It stops before an event that is larger, and the turns go on.',
    source: logSource,
    needs: ['log-upload'],
    given: { maxBytes: 6000 },
    async act(desk, { maxBytes }) {
      await desk.mount(REGISTRY)
      await desk.mount('dsh-session-log-deepseek', { maxBytes })
      const runs = [await desk.run('One.', ['x'.repeat(6000)]), await desk.run('Two.'), await desk.run('Three.')]
      const sizes = runs.flatMap(logsIn).map((log) => log && JSON.stringify(log).length <= 6000)
      return { within: sizes, finals: runs.slice(1).map(({ final }) => final) }
    },
    expected: { within: [true, true, undefined], finals: ['Done.', 'Done.'] },
    control: { why: 'The limit is far higher.', given: { maxBytes: 600_000 }, mustFail: ['within'] },
  }),

  trial({
    id: 'model/package-list-contents',
    claim:
      'The list of packages has the name and version of each running one, sorted and once, and no path, config or disabled row.',
    needs: ['log-upload'],
    given: { enabled: true },
    async act(desk, { enabled }) {
      await desk.mount(REGISTRY)
      await desk.mount('dsh-plugin-package-inventory-deepseek', { enabled })
      const packages: Data[] = ((await desk.generate()).request?.params.dsh_plugin_packages as Data)?.packages ?? []
      const names = packages.map(({ name }) => name)
      return {
        fields: [...new Set(packages.map((entry) => Object.keys(entry).join()))],
        'sorted-once': names.join() === [...new Set(names)].toSorted().join(),
        listed: ['@deepseek-ai/dsh-commands', desk.line.adapters.messages.package].map((name) => names.includes(name)),
      }
    },
    expected: { fields: ['name,version'], 'sorted-once': true, listed: [true, false] },
    control: { why: 'The list is turned off.', given: { enabled: false }, mustFail: ['fields', 'listed'] },
  }),

  trial({
    id: 'model/session-log-of-fork',
    claim: "A fork's log is sent from its start, however much of its parent's was taken.",
    source: logSource,
    needs: ['log-upload'],
    given: { suffix: '-fork' },
    async act(desk, { suffix }) {
      await desk.mount(REGISTRY)
      await desk.mount('dsh-session-log-deepseek')
      await desk.run('One.')
      await desk.plugin(
        ['sessions'],
        `ctx.sessions.fork(ctx.sessions.get('${desk.sessionId}'), undefined, '${desk.sessionId}-fork')`,
      )
      const { request } = await desk.generate({ sessionId: desk.sessionId + suffix })
      const log = request?.params.dsh_session_log as Data
      return { after: log.afterSeq, first: log.events[0].seq }
    },
    expected: { after: -1, first: 0 },
    control: { why: "The request is the parent's.", given: { suffix: '' }, mustFail: ['after', 'first'] },
  }),
]
