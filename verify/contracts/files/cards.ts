// What the page is given to draw a call. The user judges a change by it.
import { type Call, call, type Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import { edit, fileTrial, read, searchTrial, write } from './boot.ts'

const source = 'packages/fs/tool-fs/README.md'
const searchSource = 'packages/fs/tool-fs-search/README.md'

interface Card {
  card?: string
  [field: string]: unknown
}

/** Makes the calls, and gives the card of each before and after it ran, with paths from the desk's folder. */
async function cardsOf(desk: Desk, ...calls: Call[]): Promise<{ before?: Card; after?: Card }[]> {
  const run = await desk.turn(...calls)
  const metas = run.events.filter(({ type }) => type === 'tool/result').map(({ data }) => data.meta)
  const cards = await inside(
    desk,
    ({ services }, ran) =>
      ran.map(({ tool, input, result: text = '', meta }) => {
        const definition = services.tools.get(tool)
        const after = definition?.presentResult?.(input, { content: [{ type: 'text', text }], isError: false, meta })
        return { before: definition?.presentCall?.(input), after }
      }),
    run.calls.map((one, index) => ({ ...one, meta: metas[index] })),
  )
  return JSON.parse(JSON.stringify(cards).replaceAll(`${desk.path}/`, ''))
}

export default [
  fileTrial({
    id: 'files/change-cards',
    claim:
      'The card of an `edit` or `write` shows the proposed text, and then each change that was made, with three lines around it.',
    source,
    given: { text: 'x\n1\n2\n3\n4\n5\n6\n7\n8\nx\n' },
    async act(desk, { text }) {
      desk.write({ a: text, b: 'old\r\nsame\r\n' })
      await desk.turn(read('a'), read('b'))
      const cards = await cardsOf(
        desk,
        edit('a', 'x', 'y', { replace_all: true }),
        write('b', 'new\r\nsame\r\n'),
        write('c', 'new'),
      )
      return { proposed: cards.map(({ before }) => before?.diffs), made: cards.map(({ after }) => after?.diffs) }
    },
    expected: {
      proposed: [
        [{ path: 'a', oldText: 'x', newText: 'y' }],
        [{ path: 'b', oldText: null, newText: 'new\r\nsame\r\n' }],
        [{ path: 'c', oldText: null, newText: 'new' }],
      ],
      made: [
        [
          { path: 'a', oldText: 'x\n1\n2\n3', newText: 'y\n1\n2\n3' },
          { path: 'a', oldText: '6\n7\n8\nx', newText: '6\n7\n8\ny' },
        ],
        [{ path: 'b', oldText: 'old\nsame', newText: 'new\nsame' }],
        [{ path: 'c', oldText: null, newText: 'new' }],
      ],
    },
    control: { why: 'The file is shorter.', given: { text: 'x\n1\nx\n' }, mustFail: ['made'] },
  }),

  fileTrial({
    id: 'files/read-card',
    claim: "The card of a `read` has the lines that were read with their numbers, the file's length and its language.",
    source,
    given: { offset: 2 },
    async act(desk, { offset }) {
      desk.write({ 'a.ts': 'a\nb\nc\nd\n' })
      const [{ before, after } = {}] = await cardsOf(desk, read('a.ts', { offset, limit: 2 }))
      return {
        before: [/\(.*\)/.exec(String(before?.title))?.[0], before?.locations],
        after: [after?.card, after?.path, after?.lang, after?.totalLines, after?.lines],
      }
    },
    expected: {
      before: ['(2 - 3)', [{ path: 'a.ts', line: 2 }]],
      after: [
        'read',
        'a.ts',
        'ts',
        4,
        [
          { number: 2, text: 'b' },
          { number: 3, text: 'c' },
        ],
      ],
    },
    control: { why: 'Other lines are read.', given: { offset: 1 }, mustFail: ['before', 'after'] },
  }),

  searchTrial({
    id: 'files/search-cards',
    claim: 'The card of a search has its paths or matches and their total, and says when it has not all of them.',
    source: searchSource,
    given: { lines: 251 },
    async act(desk, { lines }) {
      desk.write({ a: 'x\ntide\n', many: 'ebb\n'.repeat(lines) })
      const cards = await cardsOf(
        desk,
        call('glob', { pattern: 'a' }),
        call('grep', { pattern: 'tide' }),
        call('grep', { pattern: 'ebb' }),
      )
      const [paths, matches, many] = cards.map(({ after }) => after)
      return { paths, matches, many: [many?.truncated, many?.total] }
    },
    expected: {
      paths: { card: 'search', shape: 'paths', paths: ['a'], truncated: false, total: 1 },
      matches: {
        card: 'search',
        shape: 'matches',
        files: [{ path: 'a', matches: [{ lineNumber: 2, line: 'tide' }] }],
        truncated: false,
        total: 1,
      },
      many: [true, 251],
    },
    control: { why: 'All matches fit.', given: { lines: 250 }, mustFail: ['many'] },
  }),
]
