import { symlinkSync } from 'node:fs'
import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { edit, fileTrial as trial, read, write } from './boot.ts'

const source = 'packages/fs/fs-local/README.md'

export default [
  trial({
    id: 'files/write-is-staged',
    claim:
      'A text is synced in a private place before it takes its name. A failure, a cancel or a file that appears meanwhile leaves what was there.',
    source,
    given: { isDisturbed: true },
    act: actInside(async ({ services: { fs }, files, outcome }, { isDisturbed, folder }) => {
      files.writeFileSync(`${folder}/old`, 'mine', { mode: 0o644 })
      const sample = await files.promises.open(`${folder}/old`)
      const handles: typeof sample = Object.getPrototypeOf(sample)
      await sample.close()
      const sync = Reflect.get(handles, 'sync')
      const staged: string[] = []
      const writeWhile = async (
        name: string,
        meanwhile: () => void,
        expected?: Data,
        signal?: AbortSignal,
      ): Promise<string> => {
        // The sync is the one moment at which the text is written and not yet in place.
        handles.sync = async function (this: typeof sample) {
          if (files.fstatSync(this.fd).size === 'x'.length) {
            const names = files
              .readdirSync(folder, { recursive: true, encoding: 'utf8' })
              .filter((one) => one.startsWith('.'))
            staged.push(
              names
                .toSorted()
                .map((one) => files.statSync(`${folder}/${one}`).mode.toString(8).slice(-3))
                .join(' '),
            )
            if (isDisturbed) meanwhile()
          }
          return sync.call(this)
        }
        const result = await outcome(async () =>
          fs.writeText(await fs.resolve(`${folder}/${name}`), 'x', expected, signal),
        )
        handles.sync = sync
        return result
      }
      const cancel = new AbortController()
      const outcomes = [
        await writeWhile('old', () => files.readFileSync(folder)),
        await writeWhile('old', () => cancel.abort(), undefined, cancel.signal),
        await writeWhile('new', () => files.writeFileSync(`${folder}/new`, 'mine'), { kind: 'createIfAbsent' }),
      ]
      const left = files
        .readdirSync(folder)
        .toSorted()
        .map((name) => `${name} ${files.readFileSync(`${folder}/${name}`, 'utf8')}`)
      return { staged, outcomes, left }
    }),
    expected: {
      staged: Array(3).fill('700 600'),
      outcomes: ['EISDIR', 'FS_ABORTED', 'FS_NOT_OBSERVED'],
      left: ['new mine', 'old mine'],
    },
    control: { why: 'Nothing happens meanwhile.', given: { isDisturbed: false }, mustFail: ['outcomes', 'left'] },
  }),

  trial({
    id: 'files/odd-paths',
    claim: {
      '0.2':
        'A path is followed as the system does, so `..` after a link leaves its target. A device, a dead link and a path below a file are no files.',
      '0.1':
        'A path loses its `..` before links are followed. A device, a dead link and a path below a file are no files.',
    },
    source,
    given: { inner: 'inner', outer: 'outer' },
    async act(desk, { inner, outer }) {
      desk.write({ 'deep/er/keep': '', 'deep/a': inner, a: outer })
      symlinkSync('deep/er', desk.at('link'))
      symlinkSync('gone', desk.at('deep/er/dead'))
      const { calls } = await desk.turn(
        read('link/../a'),
        write('missing/../b', 'x'),
        read('/dev/null'),
        write('a/below', 'x'),
        write('deep/er/dead', 'x'),
        read(' '),
        write(' ', 'x'),
        edit(' ', 'a', 'b'),
      )
      const listed = await inside(
        desk,
        async ({ services: { fs } }, path) =>
          (await fs.listDir(await fs.resolve(path))).map(({ name, type }) => `${name} ${type}`),
        desk.at('deep/er'),
      )
      return {
        read: /1: (\w+)/.exec(calls[0]?.result ?? '')?.[1],
        outcomes: calls.slice(1).map(({ code, error }) => code ?? error),
        listed,
      }
    },
    expected: (line) => ({
      read: line.pick({ '0.2': 'inner', '0.1': 'outer' }),
      outcomes: [
        line.pick({ '0.2': 'FS_NOT_FOUND', '0.1': false }),
        'FS_NOT_REGULAR_FILE',
        'FS_NOT_FOUND',
        'FS_NOT_REGULAR_FILE',
        true,
        true,
        true,
      ],
      listed: ['dead other', 'keep file'],
    }),
    control: { why: 'The files hold another text.', given: { outer: 'other', inner: 'other' }, mustFail: ['read'] },
  }),

  trial({
    id: 'files/edit-corners',
    claim:
      '`edit` counts matches without overlap, takes line ends from the first 4,096 characters, LF on a tie, and tells the model how to go on after a refusal.',
    source,
    given: { tie: 'a\r\nb\n' },
    async act(desk, { tie }) {
      const ending = (length: number): string => `a${'x'.repeat(length)}\r\n`
      desk.write({
        run: 'aaa',
        tie,
        within: ending(4093),
        beyond: ending(4094),
        many: 'a a a',
        unread: 'a',
        stale: 'a',
      })
      await desk.turn(...['run', 'tie', 'within', 'beyond', 'many', 'stale', 'none'].map((name) => read(name)))
      desk.write({ stale: 'aa' })
      const { calls } = await desk.turn(
        ...['many', 'unread', 'stale', 'none', 'tie', 'within', 'beyond'].map((name) => edit(name, 'a', 'c')),
        edit('run', 'aa', 'b'),
      )
      return {
        files: ['run', 'tie', 'within', 'beyond'].map((name) => desk.read(name)?.replaceAll('x', '')),
        advice: calls.slice(0, 3).map(({ result = '' }) => /\d times|(?:re-)?read the file/.exec(result)?.[0]),
        missing: calls[3]?.code,
      }
    },
    expected: {
      files: ['ba', 'c\nb\n', 'c\r\n', 'c\n'],
      advice: ['3 times', 'read the file', 're-read the file'],
      missing: 'FS_NOT_FOUND',
    },
    control: { why: 'CRLF is commoner.', given: { tie: 'a\r\nb\r\n' }, mustFail: ['files'] },
  }),

  trial({
    id: 'files/byte-range',
    claim:
      'The `fs` service reads exactly the bytes of a range, as far as the file goes, and only from a regular file.',
    source,
    needs: ['file-ranges'],
    given: { offset: 1 },
    act: actInside(async ({ services, files, outcome }, { offset, folder }) => {
      const { fs }: Data = services
      files.writeFileSync(`${folder}/a`, 'abcd')
      const range = async (from: number, length: number, name = 'a', signal?: AbortSignal): Promise<string> =>
        String(
          Buffer.from(
            await fs.readByteRange(await fs.resolve(name, { cwd: folder }), { offset: from, length }, signal),
          ),
        )
      return {
        read: [await range(offset, 2), await range(0, 1), await range(2, 9), await range(1, 0), await range(4, 1)],
        refused: [
          await outcome(() => range(0, 0, '.')),
          await outcome(() => range(0, 1, 'none')),
          await outcome(() => range(0, 1, 'a', AbortSignal.abort())),
        ],
      }
    }),
    expected: { read: ['bc', 'a', 'cd', '', ''], refused: ['FS_NOT_REGULAR_FILE', 'FS_NOT_FOUND', 'FS_ABORTED'] },
    control: { why: 'The range starts later.', given: { offset: 2 }, mustFail: ['read'] },
  }),

  trial({
    id: 'files/spaces-count',
    claim: 'To `edit` and `write`, white space is text like any other: alone, at either end of a text, and in a name.',
    source: 'packages/fs/tool-fs/README.md',
    given: { tab: '\t' },
    async act(desk, { tab }) {
      desk.write({ ' a ': '\tab b\n\n', a: 'other' })
      await desk.turn(
        read(' a '),
        edit(' a ', tab, '  '),
        edit(' a ', ' b', ' b '),
        edit(' a ', '\n\n', '\n'),
        write(' b ', ' \n'),
      )
      return { files: [' a ', ' b ', 'a'].map((name) => desk.read(name)) }
    },
    expected: { files: ['  ab b \n', ' \n', 'other'] },
    control: { why: 'The first text is not there.', given: { tab: '\v' }, mustFail: ['files'] },
  }),
]
