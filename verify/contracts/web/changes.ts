import { callTool } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import type { Client } from './client.ts'

const source = 'packages/deliverables/workspace-changes/README.md'

const NINE = '1\n2\n3\n4\n5\n6\n7\n8\n9\n'
const MOST_BYTES = 2 * 1024 * 1024

export const write = (file: string, content: string): Reply => callTool('write', { file_path: file, content })
export const bash = (command: string): Reply => callTool('bash', { command, description: 'Change files' })
export const file = (path: string, added: number, deleted: number): object => ({ path, display: path, added, deleted })

/** Plays a turn, and gives the `seq` of the session's latest record of changes. */
export async function turn(client: Client, ...replies: Reply[]): Promise<number | undefined> {
  client.script(...replies)
  return ofType(await client.say('Word one.'), 'workspace/changes').at(-1)?.seq
}

/** The summary, or with an index that file's diff; or else the status. */
export async function changes({ web, sessionId }: Client, seq?: number | string, index?: number): Promise<unknown> {
  const route = index === undefined ? 'summary?' : `diff?index=${index}&`
  const response = await web.fetch(`/api/changes.${route}sessionId=${sessionId}&seq=${seq}`)
  const text = await response.text()
  return response.ok ? JSON.parse(text) : response.status
}

export async function git({ dsh, folder }: Client, ...args: string[]): Promise<string> {
  const child = dsh.spawn({ command: 'git', args: ['-C', folder, ...args] })
  await child.exited()
  return child.stdout
}

function diff(path: string, sides: [boolean, boolean], ...hunks: [number[], string][]): object {
  return {
    kind: 'text',
    path,
    display: path,
    before: sides[0],
    after: sides[1],
    coarse: false,
    hunks: hunks.map(([[oldStart, oldLines, newStart, newLines], lines]) => ({
      oldStart,
      oldLines,
      newStart,
      newLines,
      lines: lines.split(','),
    })),
  }
}

export default [
  trial({
    id: 'web/changed-files',
    claim:
      "Outside Git, a turn's summary has the files that the file tools changed, from first state to last, with diffs of 3 lines' context. A turn that changes nothing has none.",
    source,
    needs: ['web', 'web-changes'],
    given: { last: 'five' },
    async act(client, { last }) {
      await client.open()
      const first = await turn(client, write('b.txt', NINE), write('same.txt', 'x\n'))
      const second = await turn(
        client,
        write('b.txt', 'Draft.\n'),
        write('b.txt', NINE.replace('5', last)),
        write('same.txt', 'x\n'),
        write('a.txt', 'one\ntwo'),
      )
      const other = await client.neighbour('other').open()
      return {
        summary: await changes(client, second),
        diffs: [await changes(client, second, 0), await changes(client, second, 1)],
        earlier: await changes(client, first),
        idle: (await turn(client, write('same.txt', 'x\n'))) === second,
        refused: [await changes(client, second, 2), await changes(other, second), await changes(client, '1x')],
      }
    },
    expected: {
      summary: { turn: 2, files: [file('a.txt', 2, 0), file('b.txt', 1, 1)], total: 2, added: 3, deleted: 1 },
      diffs: [
        diff('a.txt', [false, true], [[1, 0, 1, 2], '+one,+two']),
        diff('b.txt', [true, true], [[2, 7, 2, 7], ' 2, 3, 4,-5,+five, 6, 7, 8']),
      ],
      earlier: { turn: 1, files: [file('b.txt', 9, 0), file('same.txt', 1, 0)], total: 2, added: 10, deleted: 0 },
      idle: true,
      refused: [404, 404, 400],
    },
    control: { why: 'The file ends as it began.', given: { last: '5' }, mustFail: ['summary', 'diffs'] },
  }),

  trial({
    id: 'web/changed-files-in-git',
    claim:
      "In a Git repository the summary also has what commands changed, renamed or deleted, and ignored files only if a file tool wrote them. The user's index and objects are untouched.",
    source,
    needs: ['web', 'web-changes', 'sandbox'],
    given: { ignored: '*.log' },
    async act(client, { ignored }) {
      client.write({ '.gitignore': ignored, 'gone.txt': 'a\nb\n', 'old.txt': NINE, 'mine.txt': 'Mine.\n' })
      await git(client, 'init')
      await git(client, 'add', 'gone.txt', 'old.txt')
      const state = async (): Promise<string> =>
        (await git(client, 'ls-files', '-s')) + (await git(client, 'count-objects'))
      const before = await state()
      await client.open()
      const seq = await turn(
        client,
        bash("rm gone.txt; mv old.txt new.txt; echo 10 >> new.txt; printf 'a\\0b' > data.bin; echo x > shell.log"),
        write('tool.log', 'x\n'),
      )
      return {
        summary: await changes(client, seq),
        diffs: await inTurn([0, 1, 2], (index) => changes(client, seq, index)),
        untouched: (await state()) === before,
      }
    },
    expected: {
      summary: {
        turn: 1,
        files: [
          { ...file('data.bin', 0, 0), binary: true },
          file('gone.txt', 0, 2),
          file('new.txt', 1, 0),
          file('tool.log', 1, 0),
        ],
        total: 4,
        added: 2,
        deleted: 2,
      },
      diffs: [
        { kind: 'binary', path: 'data.bin', display: 'data.bin' },
        diff('gone.txt', [true, false], [[1, 2, 1, 0], '-a,-b']),
        diff('new.txt', [true, true], [[7, 3, 7, 4], ' 7, 8, 9,+10']),
      ],
      untouched: true,
    },
    control: { why: 'Nothing is ignored.', given: { ignored: '' }, mustFail: ['summary'] },
  }),

  trial({
    id: 'web/changed-files-limits',
    claim: 'A summary lists the first 500 files and counts all. A file of more than 2 MiB gets no diff.',
    source,
    needs: ['web', 'web-changes', 'sandbox'],
    given: { extra: 1 },
    async act(client, { extra }) {
      await git(client, 'init')
      await client.open()
      const sized = (name: string, bytes: number): string => `head -c ${bytes} /dev/zero | tr '\\0' x > ${name}`
      const many = `for n in $(seq ${498 + extra}); do echo x > c$n; done`
      const seq = await turn(client, bash([sized('a', MOST_BYTES), sized('b', MOST_BYTES + extra), many].join(';')))
      const { files, total, added } = (await changes(client, seq)) as { files: object[]; total: number; added: number }
      const kinds = await inTurn(
        [0, 1],
        async (index) => ((await changes(client, seq, index)) as { kind: string }).kind,
      )
      return { counts: [files.length, total, added], kinds }
    },
    expected: { counts: [500, 501, 501], kinds: ['text', 'oversized'] },
    control: { why: 'Both are at the limit.', given: { extra: 0 }, mustFail: ['counts', 'kinds'] },
  }),
]
