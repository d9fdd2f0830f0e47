import { actInside } from '../../support/trials/inside.ts'
import { fileTrial as trial } from './boot.ts'

const source = 'packages/fs/fs-local/README.md'

export default [
  trial({
    id: 'files/service-results',
    claim:
      'A write or edit gives the text before and after, and the version that the file now has. A listed file can be read by its target.',
    source,
    given: { second: 'two\r\n' },
    act: actInside(async ({ services: { fs }, files }, { second, folder }) => {
      const target = await fs.resolve('a b', { cwd: folder })
      const made = await fs.writeText(target, 'one\r\n')
      const replaced = await fs.writeText(target, second)
      const edited = await fs.editText(
        target,
        { oldString: 't', newString: 'T', replaceAll: false },
        { version: replaced.version },
      )
      const [entry] = await fs.listDir(await fs.resolve(folder))
      const looks = [await fs.stat(target), await fs.lstat('a b', { cwd: folder }), entry]
      return {
        operations: [made.operation, replaced.operation],
        texts: [made, replaced, edited].map(({ before, after }) => [before, after]),
        versions: [replaced, ...looks].map((look) => look?.version === edited.version),
        listed: entry && [await fs.readText(entry.target), entry.target.displayPath.replace(folder, '.')],
        url: files.existsSync(new URL(fs.fileUrl(target))),
      }
    }),
    expected: {
      operations: ['create', 'update'],
      texts: [
        [null, 'one\n'],
        ['one\n', 'two\n'],
        ['two\n', 'Two\n'],
      ],
      versions: [false, true, true, true],
      listed: ['Two\r\n', './a b'],
      url: true,
    },
    control: { why: 'Another text is written.', given: { second: 'ten' }, mustFail: ['texts', 'listed'] },
  }),

  trial({
    id: 'files/service-refusals',
    claim:
      'The `fs` service writes over no folder, edits no missing file, takes no blank path, and stops when aborted.',
    source,
    given: { isAborted: true },
    act: actInside(async ({ services: { fs }, files, outcome }, { isAborted, folder: cwd }) => {
      files.writeFileSync(`${cwd}/a`, 'a')
      const [file, folder, none] = [await fs.resolve(`${cwd}/a`), await fs.resolve(cwd), await fs.resolve(`${cwd}/b`)]
      const change = { oldString: 'a', newString: 'b', replaceAll: false }
      const signal = isAborted ? AbortSignal.abort() : undefined
      const all = (...works: (() => unknown)[]): Promise<string[]> => Promise.all(works.map((work) => outcome(work)))
      return {
        folder: await all(
          () => fs.writeText(folder, 'x'),
          () => fs.editText(folder, change),
          () => fs.readBytes(folder, undefined, 9),
        ),
        missing: await all(
          () => fs.editText(none, change),
          () => fs.resolve(' ', { cwd }),
          () => fs.lstat(' ', { cwd }),
        ),
        aborted: await all(
          () => fs.resolve('a', { cwd, signal }),
          () => fs.stat(file, signal),
          () => fs.lstat('a', { cwd }, signal),
          () => fs.readText(file, signal),
          () => fs.readBytes(file, signal, 9),
          () => fs.listDir(folder, signal),
        ),
      }
    }),
    expected: {
      folder: Array(3).fill('FS_NOT_REGULAR_FILE'),
      missing: ['FS_STALE_VERSION', 'FS_NOT_FOUND', 'FS_NOT_FOUND'],
      aborted: Array(6).fill('FS_ABORTED'),
    },
    control: { why: 'Nothing is aborted.', given: { isAborted: false }, mustFail: ['aborted'] },
  }),

  trial({
    id: 'files/diff-basis-limit',
    claim: 'A write gives the old text only if it was text, and both it and the new one are under 10 MiB.',
    source,
    given: { limit: 10 * 1024 * 1024 },
    act: actInside(async ({ services: { fs }, files }, { limit, folder }) => {
      const target = await fs.resolve('a', { cwd: folder })
      const hasBefore = async (old: string, next: string): Promise<boolean> => {
        files.writeFileSync(`${folder}/a`, old)
        return (await fs.writeText(target, next)).before !== null
      }
      const [under, full] = ['x'.repeat(limit - 1), 'x'.repeat(limit)]
      return {
        sizes: [await hasBefore(under, under), await hasBefore(full, 'x'), await hasBefore('x', full)],
        binary: await hasBefore('a\0', 'x'),
      }
    }),
    expected: { sizes: [true, false, false], binary: false },
    control: { why: 'The texts are short.', given: { limit: 9 }, mustFail: ['sizes'] },
  }),
]
