import { symlinkSync } from 'node:fs'
import { actInside, inside } from '../../support/trials/inside.ts'
import { edit, fileTrial as trial, read } from './boot.ts'

const source = 'packages/fs/fs-local/README.md'

export default [
  trial({
    id: 'files/writes-take-turns',
    claim: 'Edits of one file that start together all land. Of two writes that expect the same state of it, one does.',
    source,
    given: { isGuarded: true },
    act: actInside(async ({ services: { fs }, files, outcome }, { isGuarded, folder }) => {
      const target = await fs.resolve('a', { cwd: folder })
      const race = (expected: Parameters<typeof fs.writeText>[2]): Promise<string[]> =>
        Promise.all([1, 2].map(() => outcome(() => fs.writeText(target, 'a b c', isGuarded ? expected : undefined))))
      const created = await race({ kind: 'createIfAbsent' })
      const replaced = await race({ kind: 'replaceIfVersion', version: (await fs.stat(target))?.version as never })
      await Promise.all(
        [...'abc'].map((oldString) => fs.editText(target, { oldString, newString: 'x', replaceAll: false })),
      )
      return {
        created: created.toSorted(),
        replaced: replaced.toSorted(),
        edited: files.readFileSync(`${folder}/a`, 'utf8'),
      }
    }),
    expected: { created: ['FS_NOT_OBSERVED', 'ok'], replaced: ['FS_STALE_VERSION', 'ok'], edited: 'x x x' },
    control: { why: 'The writes expect nothing.', given: { isGuarded: false }, mustFail: ['created', 'replaced'] },
  }),

  trial({
    id: 'files/service-looks',
    claim:
      'The `fs` service lists a folder by name with types and sizes, tells a link from its target, and knows what lies inside what.',
    source,
    given: { target: 'b' },
    async act(desk, { target }) {
      desk.write({ b: 'é', 'a/x': '', 'a-2/x': '', '..c': '' })
      symlinkSync(target, desk.at('link'))
      return inside(
        desk,
        async ({ services: { fs }, outcome }, cwd) => {
          const at = (path: string): ReturnType<typeof fs.resolve> => fs.resolve(path, { cwd })
          const pairs = [
            ['a', 'a'],
            ['a', 'a/x'],
            ['.', '..c'],
            ['a', 'a-2/x'],
            ['a', '.'],
          ]
          return {
            listed: (await fs.listDir(await at('.'))).map(({ name, type, size }) => `${name} ${type} ${size ?? '-'}`),
            link: [
              (await fs.lstat('link', { cwd }))?.type,
              (await fs.stat(await at('link')))?.type,
              await fs.stat(await at('none')),
              await fs.lstat('none', { cwd }),
              (await fs.lstat('b', { cwd }))?.size,
            ],
            contains: await Promise.all(
              pairs.map(async ([outer = '', inner = '']) => fs.contains(await at(outer), await at(inner))),
            ),
            refused: await Promise.all(
              ['b', 'none', 'b/below'].map((path) => outcome(async () => fs.listDir(await at(path)))),
            ),
          }
        },
        desk.path,
      )
    },
    expected: {
      listed: ['..c file 0', 'a directory -', 'a-2 directory -', 'b file 2', 'link file 2'],
      link: ['symlink', 'file', null, null, 2],
      contains: [true, true, true, false, false],
      refused: ['FS_NOT_DIRECTORY', 'FS_NOT_FOUND', 'FS_NOT_FOUND'],
    },
    control: { why: 'The link leads to a folder.', given: { target: 'a' }, mustFail: ['listed', 'link'] },
  }),

  trial({
    id: 'files/service-bounds',
    claim:
      'The `fs` service reads bytes up to the limit given and refuses one more. An aborted write or edit changes nothing.',
    source,
    given: { limit: 3, isAborted: true },
    act: actInside(async ({ services: { fs }, files, outcome }, { limit, isAborted, folder }) => {
      files.writeFileSync(`${folder}/a`, 'abcd')
      const target = await fs.resolve('a', { cwd: folder })
      const signal = isAborted ? AbortSignal.abort() : undefined
      return {
        bytes: [
          [...(await fs.readBytes(target, undefined, 4))],
          await outcome(() => fs.readBytes(target, undefined, limit)),
        ],
        aborted: [
          await outcome(() =>
            fs.editText(target, { oldString: 'a', newString: 'x', replaceAll: false }, undefined, signal),
          ),
          await outcome(() => fs.writeText(target, 'x', undefined, signal)),
        ],
        left: [files.readdirSync(folder), files.readFileSync(`${folder}/a`, 'utf8')],
      }
    }),
    expected: {
      bytes: [[97, 98, 99, 100], 'FS_TOO_LARGE'],
      aborted: ['FS_ABORTED', 'FS_ABORTED'],
      left: [['a'], 'abcd'],
    },
    control: {
      why: 'The file fits, and nothing is aborted.',
      given: { limit: 4, isAborted: false },
      mustFail: ['bytes', 'aborted', 'left'],
    },
  }),

  trial({
    id: 'files/path-checked-at-write',
    claim:
      'A path is checked against the sandbox when it is written: a folder that has since become a link to the outside is refused.',
    source: 'packages/fs/fs-sandbox/README.md',
    given: { leadsOut: true },
    async act(desk, { leadsOut }) {
      const outside = desk.dsh.outsideFolder()
      const outcome = await inside(
        desk,
        async (within, { cwd, to }) => {
          const target = await within.services.fs.resolve('sub/a', { cwd })
          within.files.symlinkSync(to, `${cwd}/sub`)
          return within.outcome(() => within.services.fs.writeText(target, 'x'))
        },
        { cwd: desk.path, to: leadsOut ? outside.path : '.' },
      )
      return { outcome, escaped: outside.has('a') }
    },
    expected: { outcome: 'FS_SANDBOX_DENIED', escaped: false },
    control: { why: 'The link stays inside.', given: { leadsOut: false }, mustFail: ['outcome'] },
  }),

  trial({
    id: 'files/binary-is-not-edited',
    claim:
      '`edit` refuses a file with a NUL anywhere, and `read` refuses a large file that starts with one or ends in half a character.',
    source,
    given: { nul: '\0', half: [0xe4] },
    async act(desk, { nul, half }) {
      const large = Buffer.alloc(10 * 1024 * 1024, `${'x'.repeat(1023)}\n`)
      desk.write({
        late: `a${'x'.repeat(9000)}${nul}`,
        starts: Buffer.concat([Buffer.from(nul), large]),
        ends: Buffer.concat([large, Buffer.from(half)]),
      })
      const outcomes = await desk.outcomes(
        read('late'),
        edit('late', 'a', 'b'),
        read('starts', { limit: 1 }),
        read('ends', { limit: 1 }),
      )
      return { outcomes, kept: desk.read('late')?.[0] }
    },
    expected: { outcomes: ['ok', 'FS_NOT_TEXT', 'FS_NOT_TEXT', 'FS_NOT_TEXT'], kept: 'a' },
    control: { why: 'The files are text.', given: { nul: '', half: [] }, mustFail: ['outcomes', 'kept'] },
  }),
]
