// A user's own agent presets, on a DSH where each is a folder in the home.
import { chmodSync, lstatSync, rmSync, symlinkSync } from 'node:fs'
import { callTool } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import { offered } from '../../support/core/sessions.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { choosePreset, presetsOf } from './presets.ts'

const source = 'packages/preset/agent-presets/README.md'
const needs = ['web' as const, 'preset-folders' as const]
const ROOT = '.agent-presets'
const ROWS = 'agent.cordis.yml'

/** Does the work while these files are in the user's folder of presets. */
async function withFiles<Value>(
  client: Client,
  files: Record<string, string>,
  work: () => Promise<Value>,
): Promise<Value> {
  const { home } = client.dsh
  for (const [name, text] of Object.entries(files)) home.write(`${ROOT}/${name}`, text)
  try {
    return await work()
  } finally {
    rmSync(home.at(ROOT), { recursive: true, force: true })
  }
}

function manage(client: Client, method: string, agentPreset: string, more: object = {}): Promise<Data> {
  return client.ask([`agentPreset.${method}`, { agentPreset, ...more }])
}

export default [
  trial({
    id: 'web/preset-folders-listed',
    claim:
      "A user's presets are listed by `order` and then by id, with their names, and a broken one with the reason. None takes a stock preset's place.",
    source,
    needs,
    given: { order: 1 },
    act(client, { order }) {
      const files = {
        [`standard/${ROWS}`]: '[]',
        [`Bad Name/${ROWS}`]: '[]',
        [`zulu/${ROWS}`]: '[]',
        'zulu/preset.yml': `name: ' Zulu '\ndescription: Last.\norder: ${order}`,
        [`yankee/${ROWS}`]: '[]',
        'yankee/preset.yml': "name: ' '\norder: 2",
        [`alpha/${ROWS}`]: '[]',
        'alpha/preset.yml': 'name: [',
        'b-missing/preset.yml': '',
        [`c-torn/${ROWS}`]: '- [',
        [`d-nameless/${ROWS}`]: '- id: a',
        [`e-nested/${ROWS}`]: '- { name: a, group: true, config: [1] }',
      }
      return withFiles(client, files, async () => {
        const presets: Data[] = await presetsOf(client)
        const reasons = /missing|YAML|names no plugin|row 1 row 1/
        const own = presets.filter(({ trust }) => trust === 'user')
        return {
          own: own.map(({ id, name, description, broken = '' }) =>
            [id, name, description, reasons.exec(broken)?.[0]].filter((part) => part !== undefined).join('|'),
          ),
          standard: presets.filter(({ id }) => id === 'standard').map(({ trust }) => trust),
        }
      })
    },
    expected: {
      own: [
        'zulu|Zulu|Last.',
        'yankee',
        'alpha',
        'b-missing|missing',
        'c-torn|YAML',
        'd-nameless|names no plugin',
        'e-nested|row 1 row 1',
      ],
      standard: ['system'],
    },
    control: { why: 'The first is ordered later.', given: { order: 3 }, mustFail: ['own'] },
  }),

  trial({
    id: 'web/preset-copy-contents',
    claim:
      "A preset's copy has all of its files, private, with programs still runnable and links replaced by what they lead to. It keeps the description, and has the name that it is given or none.",
    source,
    needs,
    given: { mode: 0o755 },
    act(client, { mode }) {
      const { home } = client.dsh
      const files = {
        [`first/${ROWS}`]: '[] # Mine.',
        'first/preset.yml': 'name: First\ndescription: Kept.\norder: 1',
        'first/bin/run': '',
        taken: 'A file.',
      }
      return withFiles(client, files, async () => {
        chmodSync(home.at(`${ROOT}/first/bin/run`), mode)
        symlinkSync(home.at(`${ROOT}/taken`), home.at(`${ROOT}/first/link`))
        await manage(client, 'copy', 'named', { from: 'first', name: 'Second' })
        await manage(client, 'copy', 'plain', { from: 'first' })
        const refused = await inTurn(['taken', 'Big', '-a'], (id) =>
          codeOf(manage(client, 'copy', id, { from: 'first' })),
        )
        return {
          modes: ['bin', 'bin/run', 'link', 'preset.yml'].map((name) => modeOf(home.at(`${ROOT}/named/${name}`))),
          link: [lstatSync(home.at(`${ROOT}/named/link`)).isFile(), home.read(`${ROOT}/taken`)],
          read: [await manage(client, 'read', 'named'), home.read(`${ROOT}/plain/preset.yml`)],
          refused,
        }
      })
    },
    expected: {
      modes: ['700', '700', '600', '600'],
      link: [true, 'A file.'],
      read: [
        { agentPreset: 'named', trust: 'user', content: '[] # Mine.', name: 'Second', description: 'Kept.' },
        'description: Kept.\n',
      ],
      refused: Array(3).fill('agent-preset-invalid'),
    },
    control: { why: 'No file is a program.', given: { mode: 0o644 }, mustFail: ['modes'] },
  }),

  trial({
    id: 'web/default-preset',
    claim:
      'A new session gets the preset that the settings name, and keeps it against a later request. Removing that preset, and no other, brings the stock default back.',
    source,
    needs,
    given: { chosen: 'mine' },
    act: (client, { chosen }) =>
      withFiles(client, { [`mine/${ROWS}`]: '[]', [`other/${ROWS}`]: '[]' }, async () => {
        const defaults = async (): Promise<string[]> =>
          (await presetsOf(client)).flatMap(({ id, isDefault }) => (isDefault ? id : []))
        await client.ask(['settings.update', { ns: 'agent-presets', patch: { default: chosen } }])
        try {
          const { agentPreset } = await client.session<Data>('create', { cwd: client.folder })
          const again = await codeOf(client.open({ cwd: client.folder, agentPreset: 'minimal' }))
          const left = await inTurn(['other', 'mine'], (id) => manage(client, 'remove', id).then(defaults))
          return { created: [agentPreset, again], left }
        } finally {
          await client.ask(['settings.replace', { ns: 'agent-presets', section: {} }])
        }
      }),
    expected: { created: ['mine', 'agent-preset-conflict'], left: [['mine'], ['standard']] },
    control: { why: 'The other is the default.', given: { chosen: 'other' }, mustFail: ['created', 'left'] },
  }),

  trial({
    id: 'web/unsound-preset',
    claim:
      'A preset whose row waits for a missing service, or offers one to the whole process, is refused, and the session keeps the preset that it had.',
    source,
    needs,
    given: { waiting: "export const inject = ['teapot']", leaking: "ctx.provide('kettle', {})" },
    act(client, { waiting, leaking }) {
      const files = {
        [`waiting/${ROWS}`]: '- name: ./row.mjs',
        'waiting/row.mjs': `${waiting}\nexport function apply() {}`,
        [`leaking/${ROWS}`]: '- name: ./row.mjs',
        'leaking/row.mjs': `export function apply(ctx) { ${leaking} }`,
      }
      return withFiles(client, files, async () => {
        await client.open()
        const answers = await inTurn(['waiting', 'leaking'], (id) => choosePreset(client, id))
        await client.say('Word one.')
        return { answers, kept: offered(client.requests[0])?.includes('todo_write') }
      })
    },
    expected: { answers: Array(2).fill('agent-preset-invalid'), kept: true },
    control: { why: 'Both rows are sound.', given: { waiting: '', leaking: '' }, mustFail: ['answers', 'kept'] },
  }),

  trial({
    id: 'web/plugin-tools',
    claim:
      'Under the preset `cordis` the model defines a plugin, runs, inspects, stops and removes it. A prompt that names it with `@` brings its record, or a warning once it is gone.',
    source: 'packages/extensions/tool-cordis/README.md',
    needs: ['web', 'plugin-tools'],
    given: { host: 'return { apply() {} }' },
    async act(client, { host }) {
      const turn = async (task: string, ...calls: [string, Data][]): Promise<Data[]> => {
        client.script({ calls: calls.map(([tool, input]) => ({ tool: `cordis_${tool}`, input })) })
        await client.say(task)
        return client.requests.at(-1)?.results ?? []
      }
      await client.open({ cwd: client.folder, agentPreset: 'cordis' })
      const plugin = { kind: 'new', idPrefix: 'tide' }
      const [defined] = await turn('Define.', ['define', { plugin, name: 'Tide', purpose: 'Ebb.', code: { host } }])
      const [, pluginId, packageId] = /(tide-\d+)\/(\S+)/.exec(defined?.text) ?? []
      const look: [string, Data] = ['inspect_self', { pluginId, packageId }]
      const stop: [string, Data] = ['stop', { pluginId }]
      const remove: [string, Data] = ['undefine', { pluginId }]
      const run: [string, Data] = ['run', { pluginId, packageId, mode: 'run' }]
      const results = await turn(`Run @${pluginId}`, look, run, look, stop, stop, look, remove, remove, run)
      client.script(callTool('cordis_inspect_self'))
      await client.say(`Mend @${pluginId} for me@tide-0`)
      const { messages = [], results: [left] = [] } = client.requests.at(-1) ?? {}
      const records = messages.filter(({ text }) => text.startsWith('<cordis_dynamic_plugin_context>'))
      return {
        told: results.map(
          ({ text }) => /"state": "(\w+)/.exec(text)?.[1] ?? /^Error|running|stopped|Removed/.exec(text)?.[0],
        ),
        records: records.map(({ text }) => /mode="\w+"|unavailable/.exec(text)?.[0]),
        left: JSON.parse(left?.text ?? '{}').plugins,
      }
    },
    expected: {
      told: ['defined', 'running', 'running', 'stopped', 'stopped', 'stopped', 'Removed', 'Error', 'Error'],
      records: ['mode="run"', 'unavailable'],
      left: [],
    },
    control: { why: 'The plugin fails to start.', given: { host: "throw new Error('no')" }, mustFail: ['told'] },
  }),
]
