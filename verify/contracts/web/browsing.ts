import { mkdirSync, symlinkSync } from 'node:fs'
import { callTool, until } from 'dsh-kit'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'

const mentions = 'packages/context/file-reference-local/README.md'
const picker = 'packages/host/directory-picker-browse/README.md'

interface Listing {
  path: string
  crumbs: { path: string }[]
  entries: { name: string; hidden: boolean }[]
  truncated: boolean
}

/** What `@query` offers. A folder ends in a slash. */
async function offers(client: Client, query: string): Promise<string[]> {
  const found = await client.ask<{ path: string; kind: string }[]>([
    'fileReferences/list',
    { agentId: client.sessionId, query },
  ])
  return found.map(({ path, kind }) => (kind === 'directory' ? `${path}/` : path))
}

const empty = (names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, '']))
const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => String(1000 + index))
// 0.2's wheel holds the picker's error class twice, so its own refusals lose their codes.
const isRefused = async (call: Promise<unknown>): Promise<boolean> => (await codeOf(call)) !== 'ok'
const browse = (client: Client, path?: string): Promise<Listing> =>
  client.ask(['directoryPicker/list', { path }], ['host.listDirectory', { path }])

export default [
  trial({
    id: 'web/mention-ranking',
    claim:
      'For `@name`, in any case, a whole name comes first, then a beginning, a part, a part of the path, and scattered letters. Folders lead, and 20 are offered.',
    source: mentions,
    given: { query: 'TIDE', count: 21 },
    async act(client, { query, count }) {
      client.write(empty(['z/z/Tide', 'tides.md', 'tideway/a', 'riptide', 't-i-d-e', 'other']))
      client.write(empty(numbered(count).map((name) => `many/${name}`)))
      await client.open()
      return { ranked: await offers(client, query), many: await offers(client, 'many/') }
    },
    expected: {
      ranked: ['z/z/Tide', 'tideway/', 'tides.md', 'riptide', 'tideway/a', 't-i-d-e'],
      many: numbered(20).map((name) => `many/${name}`),
    },
    control: { why: 'Less is there to find.', given: { query: 'tides', count: 19 }, mustFail: ['ranked', 'many'] },
  }),

  trial({
    id: 'web/mention-bounds',
    claim:
      "`@` offers nothing from `.git` or `node_modules`, from above the session's folder or through a link, and hidden files only to a query with a dot.",
    source: mentions,
    given: { cwd: '/project' },
    async act(client, { cwd }) {
      const inside = ['key', '.key', '.git/key', 'node_modules/key', 'src/key']
      client.write(empty([...inside.map((name) => `project/${name}`), 'beside/key']))
      symlinkSync('../beside', `${client.folder}/project/link`)
      await client.open({ cwd: client.folder + cwd })
      const all = (...queries: string[]): Promise<string[][]> =>
        Promise.all(queries.map((query) => offers(client, query)))
      return {
        offered: await all('', 'key', '.k', 'src/'),
        withheld: (
          await all('../', '../beside/', `${client.folder}/beside/`, 'link/', '.git/', 'node_modules/')
        ).flat(),
      }
    },
    expected: { offered: [['src/', 'key'], ['key', 'src/key'], ['.key'], ['src/key']], withheld: [] },
    control: { why: 'The session is a folder higher.', given: { cwd: '' }, mustFail: ['offered', 'withheld'] },
  }),

  trial({
    id: 'web/mention-new-file',
    claim: 'A file that the model has written is offered to `@`, though the folder was searched before.',
    source: mentions,
    given: { file: 'tides-new' },
    async act(client, { file }) {
      await client.open()
      const before = await offers(client, 'tides')
      client.script(callTool('write', { file_path: file, content: '' }))
      await client.say('Word one.')
      return { before, after: await until('the new file', async () => (await offers(client, 'tides'))[0]) }
    },
    expected: { before: [], after: 'tides-new' },
    control: { why: 'Another file is written.', given: { file: 'tides-other' }, mustFail: ['after'] },
  }),

  trial({
    id: 'web/folder-picker',
    claim:
      "The picker starts at the user's home, and lists folders and links to folders by name, at most 1,000. It refuses a relative path.",
    source: picker,
    given: { extra: ['9999'] },
    async act(client, { extra }) {
      client.write(empty(['few/b/x', 'few/.a/x', 'few/file']))
      for (const [link, target] of Object.entries({ c: 'b', d: 'file', e: 'missing' }))
        symlinkSync(target, `${client.folder}/few/${link}`)
      const few = await browse(client, `${client.folder}/few`)
      const sizes = []
      for (const names of [numbered(1000), extra]) {
        for (const name of names) mkdirSync(`${client.folder}/many/${name}`, { recursive: true })
        const { entries, truncated } = await browse(client, `${client.folder}/many`)
        sizes.push([entries.length, entries.at(-1)?.name, truncated])
      }
      return {
        home: (await browse(client)).path === client.dsh.userHome.path,
        few: few.entries.map(({ name, hidden }) => `${name} ${hidden}`),
        crumbs: [few.crumbs[0]?.path, few.crumbs.at(-2)?.path === client.folder],
        sizes,
        refused: [await isRefused(browse(client, '.')), await isRefused(browse(client, `${client.folder}/missing`))],
      }
    },
    expected: {
      home: true,
      few: ['.a true', 'b false', 'c false'],
      crumbs: ['/', true],
      sizes: [
        [1000, '1999', false],
        [1000, '1999', true],
      ],
      refused: [true, true],
    },
    control: { why: 'There are only 1,000.', given: { extra: [] }, mustFail: ['sizes'] },
  }),

  trial({
    id: 'web/new-folder',
    claim:
      'The picker makes one new folder in the one shown. It refuses a name that exists, is blank, or leads elsewhere.',
    source: picker,
    given: { names: ['new', 'new', ' ', '..', '../beside', 'new/deep'] },
    async act(client, { names }) {
      client.write({ 'shown/file': '' })
      const path = `${client.folder}/shown`
      const refused = []
      for (const name of names)
        refused.push(
          await isRefused(
            client.ask(['directoryPicker/createDirectory', { path, name }], ['host.createDirectory', { path, name }]),
          ),
        )
      const made = ['shown/new', 'beside', 'shown/new/deep'].filter((name) =>
        client.dsh.workspace.has(`${client.folder}/${name}`),
      )
      return { refused, made }
    },
    expected: { refused: [false, ...Array(5).fill(true)], made: ['shown/new'] },
    control: { why: 'Another name is given.', given: { names: ['other'] }, mustFail: ['refused', 'made'] },
  }),
]
