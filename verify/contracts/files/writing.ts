import { chmodSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { modeOf } from '../../support/core/modes.ts'
import { edit, fileTrial as trial, read, write } from './boot.ts'

const source = 'packages/fs/fs-local/README.md'

export default [
  trial({
    id: 'files/write',
    claim:
      '`write` makes missing folders, stores exactly the text, says whether the file is new, and leaves nothing else behind.',
    source,
    given: { text: ' é\r\n二\n\n' },
    async act(desk, { text }) {
      const told = await desk.told(write('x/y/a', 'A longer first text.'), write('x/y/a', text), write('x/y/empty', ''))
      return {
        said: told.map((result) => /\w+ file/.exec(result)?.[0]),
        stored: [desk.read('x/y/a'), desk.read('x/y/empty')],
        folder: readdirSync(desk.at('x/y')).toSorted(),
        overFolder: await desk.outcomes(write('x', 'text')),
      }
    },
    expected: {
      said: ['Created file', 'Updated file', 'Created file'],
      stored: [' é\r\n二\n\n', ''],
      folder: ['a', 'empty'],
      overFolder: ['FS_NOT_REGULAR_FILE'],
    },
    control: { why: 'The text is trimmed.', given: { text: 'é\r\n二' }, mustFail: ['stored'] },
  }),

  trial({
    id: 'files/modes',
    claim: 'A file keeps its permissions through `write` and `edit`. A new file can be read by its owner alone.',
    source,
    given: { mode: 0o754 },
    async act(desk, { mode }) {
      desk.write({ a: 'old', b: 'old' })
      for (const name of ['a', 'b']) chmodSync(desk.at(name), mode)
      await desk.turn(read('a'), read('b'), write('a', 'new'), edit('b', 'old', 'new'), write('c', 'new'))
      return { files: ['a', 'b', 'c'].map((name) => `${desk.read(name)} ${modeOf(desk.at(name))}`) }
    },
    expected: { files: ['new 754', 'new 754', 'new 600'] },
    control: { why: 'The files start with another mode.', given: { mode: 0o600 }, mustFail: ['files'] },
  }),

  trial({
    id: 'files/link-stays-link',
    claim: 'A write to a symbolic link changes its target, and the link stays.',
    source,
    given: { target: 'real' },
    async act(desk, { target }) {
      desk.write({ real: 'old', other: 'old' })
      symlinkSync(target, desk.at('link'))
      await desk.turn(read('link'), write('link', 'new'))
      return { target: desk.read('real'), isLink: lstatSync(desk.at('link')).isSymbolicLink() }
    },
    expected: { target: 'new', isLink: true },
    control: { why: 'The link points elsewhere.', given: { target: 'other' }, mustFail: ['target'] },
  }),

  trial({
    id: 'files/edit-needs-one-match',
    claim:
      '`edit` changes nothing if its text is absent, empty, unchanged or found twice. `replace_all` replaces every match.',
    source,
    given: { text: 'cat dog cat' },
    async act(desk, { text }) {
      desk.write({ a: text })
      await desk.turn(read('a'))
      const refused = await desk.outcomes(
        edit('a', 'cat', 'x'),
        edit('a', 'Dog', 'x'),
        edit('a', '', 'x'),
        edit('a', 'dog', 'dog'),
      )
      const kept = desk.read('a')
      await desk.turn(edit('a', 'cat', 'cow', { replace_all: true }))
      return { refused, kept, all: desk.read('a') }
    },
    expected: {
      refused: ['FS_AMBIGUOUS_EDIT', 'FS_EDIT_NOT_FOUND', 'error', 'error'],
      kept: 'cat dog cat',
      all: 'cow dog cow',
    },
    control: { why: 'The text occurs once.', given: { text: 'cat dog' }, mustFail: ['refused', 'kept', 'all'] },
  }),

  trial({
    id: 'files/edit-is-literal',
    claim: '`edit` takes both texts literally, `.*` and `$&` too, and an empty replacement deletes.',
    source,
    given: { replacement: ' $& $1 $$ \\n' },
    async act(desk, { replacement }) {
      desk.write({ a: 'abc a.* gone\n' })
      await desk.turn(read('a'), edit('a', 'a.*', replacement), edit('a', ' gone', ''))
      return { file: desk.read('a') }
    },
    expected: { file: 'abc  $& $1 $$ \\n\n' },
    control: { why: 'The replacement is expanded first.', given: { replacement: ' a.* $1 $ \n' }, mustFail: ['file'] },
  }),

  trial({
    id: 'files/edit-keeps-line-ends',
    claim: '`edit` matches across CRLF line ends, and the file keeps the kind that it had.',
    source,
    given: { dos: 'a\r\nb\r\nc\r\n' },
    async act(desk, { dos }) {
      desk.write({ dos, unix: 'a\nb\nc\n' })
      await desk.turn(read('dos'), read('unix'), edit('dos', 'a\nb', 'x\ny'), edit('unix', 'a\r\nb', 'x\r\ny'))
      return { dos: desk.read('dos'), unix: desk.read('unix') }
    },
    expected: { dos: 'x\r\ny\r\nc\r\n', unix: 'x\ny\nc\n' },
    control: { why: 'The file has LF line ends.', given: { dos: 'a\nb\nc\n' }, mustFail: ['dos'] },
  }),

  trial({
    id: 'files/edit-changes-other-bytes',
    claim: '`edit` drops a byte order mark, and gives every line of a file with mixed line ends the commoner kind.',
    source,
    hazard: 'Review the whole diff after an edit of a file that needs its mark or its mixed line ends.',
    given: { old: 'a' },
    async act(desk, { old }) {
      desk.write({ marked: '\uFEFFa', mixed: 'a\nb\nc\r\n' })
      await desk.turn(read('marked'), read('mixed'), edit('marked', old, 'x'), edit('mixed', old, 'x'))
      return { marked: readFileSync(desk.at('marked'), 'hex'), mixed: desk.read('mixed') }
    },
    expected: { marked: '78', mixed: 'x\nb\nc\n' },
    control: { why: 'The edits match nothing.', given: { old: 'z' }, mustFail: ['marked', 'mixed'] },
  }),

  trial({
    id: 'files/sibling-is-outside',
    claim:
      "Under workspace-write, a folder whose name only begins as the workspace's is outside it, as is a path through `..`.",
    source: 'packages/fs/fs-sandbox/README.md',
    async act({ dsh, warm }) {
      const outside = dsh.outsideFolder()
      outside.write('app/a', '')
      outside.write('app-old/a', 'mine')
      const calls = [write('b', 'x'), write(outside.at('app-old/b'), 'x'), write('../b', 'x')]
      dsh.model.script([{ calls: [...calls, read('../app-old/a'), edit('../app-old/a', 'mine', 'x')] }, 'Done.'])
      await warm.run('Write.', { cwd: outside.at('app') })
      return { made: ['app/b', 'app-old/b', 'b'].filter((name) => outside.has(name)), kept: outside.read('app-old/a') }
    },
    expected: { made: ['app/b'], kept: 'mine' },
    control: { why: 'There is no sandbox.', setup: { permission: 'danger-full-access' }, mustFail: ['made', 'kept'] },
  }),
]
