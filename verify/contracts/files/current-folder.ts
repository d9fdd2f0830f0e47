import { rmSync, symlinkSync } from 'node:fs'
import { historyText, logged } from '../../support/core/sessions.ts'
import { insert } from '../../support/core/rows.ts'
import { type Call, call, outcomeOf, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const source = 'packages/session/working-directory/README.md'
const presentSource = 'packages/deliverables/tool-present/README.md'

const trial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.sandboxedTools, 'tool-working-directory'],
    patches: [insert({ id: 'present', name: '@deepseek-ai/dsh-tool-present' })],
  }),
  needs: ['working-directory', 'present'],
  start: startDesks,
})

const cd = (path?: string): Call => call('working_directory', { cd: path })
const write = (file_path: string): Call => call('write', { file_path, content: 'x' })
const present = (...paths: string[]): Call => call('present', { files: paths.map((path) => ({ path })) })

export default [
  trial({
    id: 'files/folder-change',
    claim:
      '`working_directory` moves relative paths for that session only, also after it is reopened, and the model is told.',
    source,
    given: { second: 'b' },
    async act(desk, { second }) {
      desk.write({ 'a/b/.keep': '' })
      const run = await desk.turn(cd('a'), cd(second), write('made'))
      const sent = historyText(run.requests.at(-1))?.replaceAll(desk.path, '.')
      await desk.reopen()
      return {
        made: desk.read('a/b/made'),
        told: sent?.match(/(?<=Current working directory: )"[^"]+"|from "[^"]+" to "[^"]+"/g),
        now: [...(await desk.told(cd())), ...(await desk.neighbour().told(cd()))],
      }
    },
    expected: {
      made: 'x',
      told: ['"."', 'from "." to "./a"', 'from "./a" to "./a/b"', '"./a/b"'],
      now: ['./a/b', '.'],
    },
    control: { why: 'The second change goes back.', given: { second: '..' }, mustFail: ['made', 'told', 'now'] },
  }),

  trial({
    id: 'files/folder-bad-change',
    claim:
      'A change to a file, to nothing or to a missing folder is refused, and one to the same folder is not logged.',
    source,
    given: { first: 'a/file' },
    async act(desk, { first }) {
      desk.write({ 'a/file': '' })
      const run = await desk.turn(cd(first), cd(''), cd('missing'), cd('.'))
      return { outcomes: run.calls.map(outcomeOf), logged: logged(run, 'working-directory/change', 'cwd').length }
    },
    expected: { outcomes: ['error', 'error', 'error', 'ok'], logged: 0 },
    control: { why: 'The first is a folder.', given: { first: 'a' }, mustFail: ['outcomes', 'logged'] },
  }),

  trial({
    id: 'files/folder-removed',
    claim:
      "When the current folder is removed, the next turn runs in the session's first folder, and the model is told.",
    source,
    given: { removed: 'a/b' },
    async act(desk, { removed }) {
      desk.write({ 'a/b/file': '' })
      await desk.turn(cd('a/b'))
      rmSync(desk.at(removed), { recursive: true })
      const run = await desk.turn(write('made'))
      return { made: desk.read('made'), told: historyText(run.requests.at(-1))?.includes('b" is unavailable') }
    },
    expected: { made: 'x', told: true },
    control: { why: 'Only a file is removed.', given: { removed: 'a/b/file' }, mustFail: ['made', 'told'] },
  }),

  trial({
    id: 'files/folder-change-does-not-widen',
    claim: 'Changing to a folder outside the workspace gives no right to write there.',
    source,
    async act(desk) {
      const outside = desk.dsh.outsideFolder()
      const [changed] = await desk.outcomes(cd(outside.at('.')), write('made'))
      return { changed, made: outside.has('made') }
    },
    expected: { changed: 'ok', made: false },
    control: { why: 'The session has full access.', setup: { permission: 'danger-full-access' }, mustFail: ['made'] },
  }),

  trial({
    id: 'files/present',
    claim: '`present` logs each file for the user with its full path and description, under its turn and call.',
    source: presentSource,
    given: { folder: 'out' },
    async act(desk, { folder }) {
      desk.write({ 'out/a.txt': '', 'a.txt': '' })
      await desk.turn(cd(folder))
      const run = await desk.turn(call('present', { files: [{ path: 'a.txt', description: 'The log' }] }))
      const field = (name: string): unknown[] => logged(run, 'deliverables/presented', name)
      return {
        files: JSON.parse(JSON.stringify(field('files')).replaceAll(desk.path, '.')),
        under: [field('turn'), field('callId')[0] === run.calls[0]?.id],
      }
    },
    expected: { files: [[{ path: './out/a.txt', description: 'The log' }]], under: [[2], true] },
    control: { why: 'The folder is another.', given: { folder: '.' }, mustFail: ['files'] },
  }),

  trial({
    id: 'files/present-refusals',
    claim:
      '`present` takes 1 to 8 regular files. With a link, a folder or a missing file among them, it presents none.',
    source: presentSource,
    given: { most: 9 },
    async act(desk, { most }) {
      desk.write({ a: '', 'sub/b': '' })
      symlinkSync('a', desk.at('link'))
      const sized = [0, most, 8].map((count) => present(...Array(count).fill('a')))
      const run = await desk.turn(...sized, ...['link', 'sub', 'missing'].map((path) => present('a', path)))
      return { outcomes: run.calls.map(outcomeOf), logged: logged(run, 'deliverables/presented', 'files').length }
    },
    expected: { outcomes: ['error', 'error', 'ok', 'error', 'error', 'FS_NOT_FOUND'], logged: 1 },
    control: { why: 'No call has over 8.', given: { most: 8 }, mustFail: ['outcomes', 'logged'] },
  }),
]
