import { configured } from '../../support/trials/trials.ts'
import { fileTrial as trial, read } from './boot.ts'

const source = 'packages/fs/tool-fs/README.md'
const contentOf = (told = ''): string => /<content>\n(.*)\n<\/content>/s.exec(told)?.[1] ?? told
const footerOf = (told: string): string | undefined => contentOf(told).split('\n').at(-1)

export default [
  trial({
    id: 'files/read-window',
    claim: '`read` numbers lines from 1, gives `limit` lines from `offset`, and says where to go on.',
    source,
    given: { text: 'één\r\n二\n\nfour' },
    async act(desk, { text }) {
      desk.write({ a: text, empty: '' })
      const told = await desk.told(
        read('a'),
        read('a', { offset: 2, limit: 2 }),
        read('a', { offset: 4 }),
        read('empty'),
      )
      return { whole: told[0], windows: told.slice(1).map(contentOf) }
    },
    expected: {
      whole:
        '<path>./a</path>\n<type>file</type>\n<content>\n1: één\n2: 二\n3: \n4: four\n\n(End of file - total 4 lines)\n</content>',
      windows: [
        '2: 二\n3: \n\n(Showing lines 2-3 of 4. Use offset=4 to continue.)',
        '4: four\n\n(End of file - total 4 lines)',
        '(End of file - total 0 lines)',
      ],
    },
    control: { why: 'The file has other lines.', given: { text: 'a\nb\nc\nd\ne' }, mustFail: ['whole', 'windows'] },
  }),

  trial({
    id: 'files/read-limits',
    claim: 'One `read` gives at most 2,000 lines, 2,000 characters of a line and 51,200 bytes, and says when it cuts.',
    source,
    async act(desk) {
      const kilobytes = `${'é'.repeat(511)}x\n`.repeat(49)
      desk.write({
        full: 'x\n'.repeat(2000),
        over: 'x\n'.repeat(2001),
        fits: kilobytes + 'x'.repeat(1024),
        spills: kilobytes + 'x'.repeat(1025),
        wide: `${'x'.repeat(2000)}\n${'x'.repeat(2001)}`,
      })
      const told = await desk.told(...['full', 'over', 'fits', 'spills', 'wide'].map((name) => read(name)))
      return {
        lines: told.slice(0, 2).map(footerOf),
        bytes: told.slice(2, 4).map(footerOf),
        width: contentOf(told[4])
          .replaceAll(/x+/g, ({ length }) => `<${length}>`)
          .split('\n', 2),
        asked: await desk.outcomes(read('wide', { limit: 2000 }), read('wide', { limit: 2001 })),
      }
    },
    expected: {
      lines: ['(End of file - total 2000 lines)', '(Showing lines 1-2000 of 2001. Use offset=2001 to continue.)'],
      bytes: ['(End of file - total 50 lines)', '(Output capped. Showing lines 1-49. Use offset=50 to continue.)'],
      width: ['1: <2000>', '2: <2000>... (line truncated to 2000 chars)'],
      asked: ['ok', 'error'],
    },
    control: {
      why: 'Each limit is one higher.',
      setup: configured('tool-fs', { readLimit: 2001, readMaxLineLength: 2001, readMaxBytes: 51_201 }),
      mustFail: ['lines', 'bytes', 'width', 'asked'],
    },
  }),

  trial({
    id: 'files/read-refusals',
    claim:
      '`read` refuses a missing file, a folder, a NUL in the first 8,192 bytes, bad UTF-8 and a window outside the file.',
    source: 'packages/fs/fs-local/README.md',
    given: {
      files: { early: `${'x'.repeat(8191)}\0`, latin: Buffer.from('caf\xe9!', 'latin1'), 'folder/a': 'one' } as object,
    },
    async act(desk, { files }) {
      desk.write({ ...files, late: `${'x'.repeat(8192)}\0` })
      return {
        files: await desk.outcomes(...['missing', 'folder', 'early', 'late', 'latin'].map((name) => read(name))),
        windows: await desk.outcomes(
          ...[{ offset: 2 }, { offset: 0 }, { limit: 0 }, { limit: 1.5 }].map((window) => read('folder/a', window)),
        ),
      }
    },
    expected: {
      files: ['FS_NOT_FOUND', 'FS_NOT_REGULAR_FILE', 'FS_NOT_TEXT', 'ok', 'FS_NOT_TEXT'],
      windows: ['FS_NOT_FOUND', 'error', 'error', 'error'],
    },
    control: {
      why: 'The files are sound text.',
      given: { files: { early: 'x', latin: 'café', 'folder/a': 'one\ntwo' } },
      mustFail: ['files', 'windows'],
    },
  }),

  trial({
    id: 'files/read-large',
    claim: 'A file of over 10 MiB is read in pieces, and a character that lies across two of them stays whole.',
    source,
    given: { lines: 10_600 },
    async act(desk, { lines }) {
      desk.write({ large: `${'二'.repeat(333)}\n`.repeat(lines) })
      // The first piece of 64 KiB ends inside a character of line 66.
      const [told] = await desk.told(read('large', { offset: 66, limit: 1 }))
      return { line: contentOf(told).replace(/二+/, ({ length }) => `<${length}>`) }
    },
    expected: { line: '66: <333>\n\n(Showing lines 66-66 of 10600. Use offset=67 to continue.)' },
    control: { why: 'The file is short.', given: { lines: 66 }, mustFail: ['line'] },
  }),
]
