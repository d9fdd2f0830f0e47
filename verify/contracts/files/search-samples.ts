// What a search leaves out when it finds too much.
import { utimesSync } from 'node:fs'
import type { Line, Setup } from 'dsh-kit'
import { call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { configured, trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/fs/tool-fs-search/README.md'
const limited = (config: object = {}): Setup =>
  configured('tool-fs-search', {
    sampleOverCapGlobResults: true,
    globMaxResults: 4,
    searchMetaMaxBytes: 500,
    ...config,
  })

const trial = trialsOn({
  setup: (line: Line) => ({
    profile: 'bare',
    rows: [...line.providersOf('subprocess'), 'tool-fs-search'],
    ...limited(),
  }),
  start: startDesks,
})

function writeOldestFirst(desk: Desk, names: string[]): void {
  for (const [index, name] of names.entries()) {
    desk.write({ [name]: 'kelp\n' })
    utimesSync(desk.at(name), index + 1, index + 1)
  }
}

export default [
  trial({
    id: 'files/glob-samples',
    claim:
      'With `sampleOverCapGlobResults`, a `glob` that finds too much takes a path from each top folder in turn, and says how many it shows.',
    source,
    async act(desk) {
      writeOldestFirst(
        desk,
        ['a/1', 'a/2', 'a/3', 'a/4', 'b/1', 'b/2', 'c', 'd/1', 'e/1'].map(
          (name, index) => `${index < 7 ? 'top/' : ''}${name}`,
        ),
      )
      desk.write({ 'f/1': '', 'g/1': '' })
      const told = await desk.told(
        ...['top', 'top/', 'top/a', undefined].map((path) => call('glob', { pattern: '*', path })),
      )
      return {
        paths: told.slice(0, 3).map((text) =>
          text
            .split('\n\n')[0]
            ?.replaceAll(/(?:\.\/)?top\//g, '')
            .split('\n')
            .join(' '),
        ),
        counts: told.map((text) => text.match(/\d+ of (?:the )?\d+/g)?.join(', ') ?? 'all'),
      }
    },
    expected: {
      paths: ['a/1 a/2 b/1 c', 'a/1 a/2 b/1 c', 'a/1 a/2 a/3 a/4'],
      counts: ['4 of 7, 3 of the 3', '4 of 7, 3 of the 3', 'all', '4 of 11, 4 of the 5'],
    },
    control: {
      why: 'Sampling is off.',
      setup: limited({ sampleOverCapGlobResults: false }),
      mustFail: ['paths', 'counts'],
    },
  }),

  trial({
    id: 'files/search-card-limit',
    claim:
      "A search's card drops files from its end to fit `searchMetaMaxBytes`, keeps at least one, and says that it is cut.",
    source,
    async act(desk) {
      writeOldestFirst(
        desk,
        ['a', 'b', 'c'].map((letter) => letter.repeat(160)),
      )
      desk.write({ 'long.txt': `${'reef '.repeat(200)}\n` })
      const { events } = await desk.turn(
        call('glob', { pattern: '[ab]*' }),
        call('glob', { pattern: '[abc]*' }),
        call('grep', { pattern: 'kelp' }),
        call('grep', { pattern: 'reef' }),
      )
      const cards = events.filter(({ type }) => type === 'tool/result').map(({ data }) => data.meta)
      return {
        cards: cards.map(({ paths, files, total, truncated }) => `${(paths ?? files).length} of ${total} ${truncated}`),
      }
    },
    expected: { cards: ['2 of 2 false', '2 of 3 true', '2 of 3 true', '1 of 1 true'] },
    control: { why: 'The limit is higher.', setup: limited({ searchMetaMaxBytes: 5000 }), mustFail: ['cards'] },
  }),
]
