import { readFileSync, utimesSync } from 'node:fs'
import type { Setup } from 'dsh-kit'
import { type Call, call } from '../../support/trials/desk.ts'
import { configured } from '../../support/trials/trials.ts'
import { searchTrial as trial } from './boot.ts'

const source = 'packages/fs/tool-fs-search/README.md'
const glob = (pattern: string, more: object = {}): Call => call('glob', { pattern, ...more })
const grep = (pattern: string, more: object = {}): Call => call('grep', { pattern, ...more })
const limits = (config: object): Setup => configured('tool-fs-search', { sampleOverCapGlobResults: false, ...config })

function storedLines(told = '', pattern: RegExp): number | undefined {
  const path = /stored at: (\S+)\. /.exec(told)?.[1]
  return path ? readFileSync(path, 'utf8').match(pattern)?.length : undefined
}

export default [
  trial({
    id: 'files/glob',
    claim: '`glob` lists matching files oldest first, hidden and ignored ones too, and nothing from `.git`.',
    source,
    given: { byAge: ['z.ts', '.hidden/a.ts', 'built/b.ts', '.git/c.ts', 'd.js'] },
    async act(desk, { byAge }) {
      desk.write({ '.gitignore': 'built\n' })
      for (const [age, name] of byAge.entries()) {
        desk.write({ [name]: '' })
        utimesSync(desk.at(name), 1000 + age, 1000 + age)
      }
      const [all, under, none] = await desk.told(glob('*.ts'), glob('*.ts', { path: 'built' }), glob('*.py'))
      return { all, under, none }
    },
    expected: { all: 'z.ts\n.hidden/a.ts\nbuilt/b.ts', under: 'built/b.ts', none: 'No files found' },
    control: {
      why: 'The ages are reversed.',
      given: { byAge: ['built/b.ts', '.hidden/a.ts', 'z.ts'] },
      mustFail: ['all'],
    },
  }),

  trial({
    id: 'files/grep',
    claim:
      '`grep` gives matching lines with their numbers. It minds case, `include` and `path`, and skips hidden and ignored files.',
    source,
    given: { hidden: '.env', ignored: 'built' },
    async act(desk, { hidden, ignored }) {
      desk.write({ 'src/a.ts': 'Tide\ntide 1\r\ntide 2\n', 'b.md': 'ebb\n', 'c.txt': 'ebb\n', 'built/d': 'tide 3' })
      desk.write({ 'e.MD': 'ebb\n', [hidden]: 'tide 4', '.gitignore': ignored })
      const told = await desk.told(
        grep('tide \\d|^tide$'),
        grep('ebb', { include: '*.md' }),
        grep('ebb', { path: 'src' }),
      )
      return { found: told[0], narrowed: told.slice(1) }
    },
    expected: {
      found: 'Found 2 matches\n\nsrc/a.ts\nLine 2: tide 1\nLine 3: tide 2',
      narrowed: ['Found 1 match\n\nb.md\nLine 1: ebb', 'No matches found'],
    },
    control: { why: 'No file is hidden or ignored.', given: { hidden: 'env', ignored: '' }, mustFail: ['found'] },
  }),

  trial({
    id: 'files/search-input-stays-data',
    claim:
      'A pattern or path that looks like an option is searched for, and a bad pattern or path is an error, not an empty result.',
    source,
    given: { pattern: '(' },
    async act(desk, { pattern }) {
      desk.write({ '--files/a': 'use --version\n' })
      return {
        found: await desk.told(grep('--version', { path: '--files' }), glob('*', { path: '--files' })),
        refused: await desk.outcomes(
          grep(pattern),
          glob('['),
          grep('a', { path: 'missing' }),
          grep('a', { include: '!a' }),
          grep('a', { include: 'a,b' }),
        ),
      }
    },
    expected: {
      found: ['Found 1 match\n\n--files/a\nLine 1: use --version', '--files/a'],
      refused: ['SEARCH_INVALID_PATTERN', 'SEARCH_INVALID_PATTERN', 'SEARCH_FAILED', 'error', 'error'],
    },
    control: { why: 'The pattern is sound.', given: { pattern: '\\(' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'files/search-limits',
    claim: 'The model gets 100 paths, 250 matches and 2,000 bytes of a line. It is told of the rest, which is stored.',
    source,
    async act(desk) {
      desk.write(Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`many/${index}.a`, ''])))
      desk.write({
        'many/last.b': '',
        lines: `${'a\n'.repeat(250)}b\n`,
        wide: `${'x'.repeat(2000)}\n${'x'.repeat(2001)}`,
      })
      const [hundred = '', more = '', full = '', over = '', wide = ''] = await desk.told(
        glob('*.a'),
        glob('*.{a,b}'),
        grep('a', { path: 'lines' }),
        grep('a|b', { path: 'lines' }),
        grep('x', { path: 'wide' }),
      )
      return {
        paths: [hundred, more].map((told) => [
          told.match(/^many/gm)?.length,
          /Showing \d+ of \d+/.exec(told)?.[0] ?? 'whole',
        ]),
        matches: [full, over].map((told) => [told.match(/^Line/gm)?.length, told.split('\n')[0]]),
        stored: [storedLines(more, /^many/gm), storedLines(over, /^Line/gm)],
        width: wide.replaceAll(/x+/g, ({ length }) => `<${length}>`).match(/^Line.*/gm),
      }
    },
    expected: {
      paths: [
        [100, 'whole'],
        [100, 'Showing 100 of 101'],
      ],
      matches: [
        [250, 'Found 250 matches'],
        [250, 'Found 250 of 251 matches'],
      ],
      stored: [101, 251],
      width: ['Line 1: <2000>', 'Line 2: <2000> (line truncated)'],
    },
    control: {
      why: 'Each limit is one higher.',
      setup: limits({ globMaxResults: 101, grepMaxMatches: 251, grepMaxLineBytes: 2001 }),
      mustFail: ['paths', 'matches', 'stored', 'width'],
    },
  }),
]
