import { insert } from '../../support/core/rows.ts'
import { type Call, call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/fs/tool-str-replace-editor/README.md'
const ROWS = ['sandbox-policy', 'fs-sandbox', 'fs-observation-policy']

const trial = trialsOn({
  needs: ['str-replace-editor'],
  setup: {
    profile: 'bare',
    rows: ROWS,
    patches: [insert({ id: 'editor', name: '@deepseek-ai/dsh-tool-str-replace-editor' })],
  },
  start: startDesks,
})

/** Calls of the tool on a file of the desk's. */
function on(desk: Desk, file: string): (command: string, more?: object) => Call {
  return (command, more = {}) => call('str_replace_editor', { command, path: desk.at(file), ...more })
}

export default [
  trial({
    id: 'files/editor-view',
    claim:
      '`str_replace_editor` shows a file with line numbers, from and to the lines asked for, and cuts its view at 16,000 characters.',
    source,
    given: { text: 'a\nb\nc' },
    async act(desk, { text }) {
      desk.write({ a: text, long: 'x'.repeat(16_000) })
      const range = (...view_range: number[]): Call => on(desk, 'a')('view', { view_range })
      const told = await desk.told(on(desk, 'a')('view'), range(2, 2), range(2, -1), range(3, 3))
      const [long] = (await desk.turn(on(desk, 'long')('view'))).calls
      return {
        views: told.map((view) => view.match(/(?<=^ +)\d.*/gm)),
        refused: await desk.outcomes(
          range(0, 1),
          range(2, 4),
          range(3, 2),
          range(4, -1),
          range(1),
          on(desk, 'none')('view'),
        ),
        cutAt: long?.result?.indexOf('<response clipped>'),
      }
    },
    expected: {
      views: [['1  a', '2  b', '3  c'], ['2  b'], ['2  b', '3  c'], ['3  c']],
      refused: [...Array(5).fill('error'), 'FS_NOT_FOUND'],
      cutAt: 16_000,
    },
    control: { why: 'The file has a line more.', given: { text: 'a\nb\nc\nd' }, mustFail: ['views', 'refused'] },
  }),

  trial({
    id: 'files/editor-folder',
    claim:
      '`str_replace_editor` lists a folder two levels deep, in order, without hidden files, `node_modules` or `__pycache__`.',
    source,
    given: { hidden: '.env' },
    async act(desk, { hidden }) {
      desk.write({ b: '', 'a/b/c': '', 'a/Z': '', [hidden]: '', 'node_modules/a': '', 'a/__pycache__/a': '' })
      const [told] = await desk.told(on(desk, '.')('view'))
      return { listed: told?.match(/^\w\t.*/gm) }
    },
    expected: { listed: ['d\t.', 'd\t./a', 'f\t./a/Z', 'd\t./a/b', 'f\t./b'] },
    control: { why: 'The file is not hidden.', given: { hidden: 'env' }, mustFail: ['listed'] },
  }),

  trial({
    id: 'files/editor-changes',
    claim:
      '`str_replace_editor` creates only a new file, replaces only a text that occurs once, literally, and inserts after the line named.',
    source,
    given: { text: 'cat\ndog\ncat' },
    async act(desk, { text }) {
      const a = on(desk, 'a')
      await desk.turn(a('create', { file_text: text }))
      const { calls } = await desk.turn(
        a('create', { file_text: 'x' }),
        a('str_replace', { old_str: 'cat', new_str: 'x' }),
        a('str_replace', { old_str: 'cow', new_str: 'x' }),
        ...[-1, 4].map((insert_line) => a('insert', { insert_line, new_str: 'x' })),
      )
      const kept = desk.read('a')
      await desk.turn(
        a('str_replace', { old_str: 'do', new_str: '$&' }),
        a('str_replace', { old_str: 'g' }),
        ...[3, 1, 0].map((insert_line) => a('insert', { insert_line, new_str: `after ${insert_line}` })),
      )
      return {
        refused: calls.map(({ error, code }) => code ?? error),
        lines: /\[.*\]/.exec(calls[1]?.result ?? '')?.[0],
        kept,
        changed: desk.read('a'),
      }
    },
    expected: {
      refused: [true, 'FS_AMBIGUOUS_EDIT', 'FS_EDIT_NOT_FOUND', true, true],
      lines: '[1, 3]',
      kept: 'cat\ndog\ncat',
      changed: 'after 0\ncat\nafter 1\n$&\ncat\nafter 3',
    },
    control: {
      why: 'The text occurs once.',
      given: { text: 'cat\ndog\nhen' },
      mustFail: ['refused', 'kept', 'changed'],
    },
  }),

  trial({
    id: 'files/editor-guards',
    claim:
      '`str_replace_editor` changes no file that is unread, has changed since, lies outside the sandbox or has a relative path.',
    source,
    async act(desk) {
      const outside = desk.dsh.outsideFolder()
      outside.write('old', 'mine')
      desk.write({ unread: 'mine', stale: 'mine' })
      const far = (name: string, command: string, more: object = {}): Call =>
        call('str_replace_editor', { command, path: outside.at(name), ...more })
      const [replacing, inserting] = [
        { old_str: 'mine', new_str: 'x' },
        { insert_line: 0, new_str: 'x' },
      ]
      await desk.turn(on(desk, 'stale')('view'), far('old', 'view'))
      desk.write({ stale: 'mine now' })
      return {
        unread: await desk.outcomes(
          on(desk, 'unread')('str_replace', replacing),
          on(desk, 'unread')('insert', inserting),
        ),
        stale: await desk.outcomes(on(desk, 'stale')('str_replace', replacing), on(desk, 'stale')('insert', inserting)),
        outside: await desk.outcomes(
          far('old', 'str_replace', replacing),
          far('old', 'insert', inserting),
          far('new', 'create', { file_text: 'x' }),
        ),
        relative: await desk.outcomes(
          call('str_replace_editor', { command: 'create', path: 'relative', file_text: 'x' }),
        ),
      }
    },
    expected: {
      unread: Array(2).fill('FS_NOT_OBSERVED'),
      stale: Array(2).fill('FS_STALE_VERSION'),
      outside: Array(3).fill('FS_SANDBOX_DENIED'),
      relative: ['error'],
    },
    control: {
      why: 'There is no sandbox, and no record of what was read.',
      setup: { rows: ['sandbox-policy', 'fs-sandbox'], permission: 'danger-full-access' },
      mustFail: ['unread', 'stale', 'outside'],
    },
  }),
]
