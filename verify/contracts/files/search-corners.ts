import { call } from '../../support/trials/desk.ts'
import { actInside, INSIDE } from '../../support/trials/inside.ts'
import { searchTrial as trial } from './boot.ts'

const source = 'packages/fs/tool-fs-search/README.md'

export default [
  trial({
    id: 'files/search-is-its-own',
    claim:
      "A search ignores the user's ripgrep settings, and `glob` stays out of every version control folder, even when aimed at it.",
    source,
    given: { folders: ['.git', '.svn', '.hg', '.bzr', '.jj', '.sl'] },
    async act(desk, { folders }) {
      desk.write({ '.ripgreprc': '--ignore-case\n', 'a.txt': 'Tide\n' })
      desk.write(Object.fromEntries(folders.map((folder) => [`sub/${folder}/b.txt`, ''])))
      const told = await desk.told(
        call('glob', { pattern: '*.txt' }),
        call('glob', { pattern: '*', path: `sub/${folders[0]}` }),
        call('grep', { pattern: 'tide' }),
      )
      return { listed: told.slice(0, 2), found: told[2] }
    },
    expected: { listed: ['a.txt', 'No files found'], found: 'No matches found' },
    control: { why: 'It is another hidden folder.', given: { folders: ['.cache'] }, mustFail: ['listed'] },
  }),

  trial({
    id: 'files/grep-odd-lines',
    claim:
      '`grep` reports a match in a line that is not UTF-8, cuts a long line between characters, and takes `{a,b}` and absolute paths.',
    source,
    given: { encoding: 'latin1' as BufferEncoding },
    async act(desk, { encoding }) {
      desk.write({ 'a.old': Buffer.from('café\n', encoding), 'b.wide': `${'二'.repeat(667)}\n` })
      const [old, wide] = await desk.told(
        call('grep', { pattern: 'caf', include: '*.{old,new}' }),
        call('grep', { pattern: '二', path: desk.at('b.wide') }),
      )
      return {
        old: old?.split('\n').slice(2),
        wide: wide
          ?.replace(/二+/, ({ length }) => `<${length}>`)
          .split('\n')
          .slice(2),
        blank: await desk.outcomes(
          call('grep', { pattern: '' }),
          call('glob', { pattern: ' ' }),
          call('grep', { pattern: ' ' }),
        ),
      }
    },
    expected: {
      old: ['a.old', 'Line 1: (line is not valid UTF-8)'],
      wide: ['b.wide', 'Line 1: <666> (line truncated)'],
      blank: ['error', 'error', 'ok'],
    },
    control: { why: 'The file is UTF-8.', given: { encoding: 'utf8' }, mustFail: ['old'] },
  }),

  trial({
    id: 'files/search-overflow',
    claim: 'A search that gives over 20 MB is an error, and not a part of its matches.',
    source,
    given: { lines: 21 },
    async act(desk, { lines }) {
      desk.write({ large: `a${'x'.repeat(1_000_000)}\n`.repeat(lines) })
      return { outcome: await desk.outcomes(call('grep', { pattern: '^a' })) }
    },
    expected: { outcome: ['SEARCH_RAW_OUTPUT_OVERFLOW'] },
    control: { why: 'It gives 19 MB.', given: { lines: 19 }, mustFail: ['outcome'] },
  }),

  trial({
    id: 'files/search-defaults',
    claim: 'A search gets 30 s and 3 s more to end, 20 MB of raw output and 64 KiB for its card.',
    source,
    act: actInside(async ({ services, configOf }) => {
      const { graceMs, rawOutputMaxBytes, searchMetaMaxBytes } = configOf('tool-fs-search')
      return {
        times: ['glob', 'grep'].map((name) => services.tools.get(name)?.timeoutMs),
        limits: [graceMs, rawOutputMaxBytes, searchMetaMaxBytes],
      }
    }),
    expected: { times: [30_000, 30_000], limits: [3000, 20_000_000, 65_536] },
    control: {
      why: 'The limits are others.',
      setup: {
        patches: [
          INSIDE,
          [{ id: 'tool-fs-search', config: { sampleOverCapGlobResults: false, timeoutMs: 3000, graceMs: 1 } }],
        ],
      },
      mustFail: ['times', 'limits'],
    },
  }),
]
