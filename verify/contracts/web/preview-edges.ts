import { symlinkSync, truncateSync } from 'node:fs'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { codeOf } from './client.ts'
import { bytesOf, files } from './previews.ts'

const source = 'packages/api/workspace-files/README.md'
const MAX_FILE_BYTES = 32 * 1024 * 1024

export default [
  trial({
    id: 'web/preview-ends',
    claim:
      'A preview keeps blank lines and a last line with no line break. An empty file, or a page past the end, has no lines. Text that is not UTF-8 is refused.',
    source,
    needs: ['web', 'web-files'],
    given: { text: 'a\n\nc' },
    async act(client, { text }) {
      client.write({ open: text, empty: '', latin: Uint8Array.of(0x61, 0xe9, 0x62) })
      await client.open()
      const pages = await inTurn<[string, object], unknown>(
        [
          ['open', {}],
          ['open', { offset: 3, limit: 1 }],
          ['open', { offset: 4 }],
          ['empty', {}],
        ],
        async ([path, range]) => {
          const page = await files(client, 'read', path, { range })
          return [page.offset, page.text, page.lines, page.eof]
        },
      )
      return { pages, latin: await codeOf(files(client, 'read', 'latin', { range: {} })) }
    },
    expected: {
      pages: [
        [1, 'a\n\nc', 3, true],
        [3, 'c', 1, true],
        [4, '', 0, true],
        [1, '', 0, true],
      ],
      latin: 'workspace-file/not-text',
    },
    control: { why: 'The file has a line more.', given: { text: 'a\n\nc\nd' }, mustFail: ['pages'] },
  }),

  trial({
    id: 'web/preview-large-file',
    claim:
      'A file of over 32 MiB is not given whole, but a range of it is. A range starts at 0 unless told, and may be neither empty nor start before 0.',
    source,
    needs: ['web', 'web-files'],
    given: { size: MAX_FILE_BYTES + 1 },
    async act(client, { size }) {
      client.write({ large: 'abc' })
      truncateSync(`${client.folder}/large`, size)
      await client.open()
      return {
        whole: await bytesOf(client, 'large', {}),
        ranges: await inTurn([{ length: 2 }, { length: 0 }, { offset: -1, length: 1 }], (range) =>
          bytesOf(client, 'large', { range }),
        ),
      }
    },
    expected: {
      whole: 'workspace-file/too-large',
      ranges: [['ab', false], 'gateway/bad-request', 'gateway/bad-request'],
    },
    control: { why: 'The file is small.', given: { size: 3 }, mustFail: ['whole'] },
  }),

  trial({
    id: 'web/file-tree-edges',
    claim:
      "The file tree lists 2,000 entries of a folder, and says when there are more. It follows a link to a folder of the session's, and names that folder as it is spelt.",
    source,
    needs: ['web', 'web-files'],
    given: { count: 2000 },
    async act(client, { count }) {
      type Listing = { path: string; entries: unknown[]; truncated: boolean }
      client.write(Object.fromEntries(Array.from({ length: count }, (_, index) => [`é b/c/${index}`, ''])))
      symlinkSync('é b/c', `${client.folder}/folder`)
      symlinkSync('é b/c/0', `${client.folder}/file`)
      await client.open()
      const list = async (name: string): Promise<unknown> => {
        const { path, entries, truncated } = await files<Listing>(client, 'list', name)
        return [path, entries.length, truncated]
      }
      const full = await list('folder')
      client.write({ 'é b/c/more': '' })
      return { full, over: await list('é b/c'), root: await list('.'), file: await codeOf(list('file')) }
    },
    expected: {
      full: ['é b/c', 2000, false],
      over: ['é b/c', 2000, true],
      root: ['', 3, false],
      file: 'workspace-file/not-directory',
    },
    control: { why: 'The folder has few entries.', given: { count: 1 }, mustFail: ['full', 'over'] },
  }),
]
