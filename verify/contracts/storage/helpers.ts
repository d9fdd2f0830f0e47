// The small packages that DSH's own plugins, and others', build on.
import { spawnSync } from 'node:child_process'
import { actInside, inside } from '../../support/trials/inside.ts'
import { storageTrial as trial } from './boot.ts'

const source = 'packages/util/atomic-write/README.md'

export default [
  trial({
    id: 'storage/atomic-write',
    claim:
      '`writeFileAtomic` puts a whole new file in place, with the modes asked for and through no link, and leaves nothing if it fails.',
    source,
    given: { mode: 0o600 },
    act: actInside(async ({ files, load, outcome }, { mode, folder }) => {
      const { writeFileAtomic } = await load('atomic-write')
      const at = (name: string): string => `${folder}/${name}`
      files.writeFileSync(at('open'), 'old', { mode: 0o644 })
      files.linkSync(at('open'), at('reader'))
      files.symlinkSync('reader', at('link'))
      for (const name of ['open', 'link', 'new/a']) await writeFileAtomic(at(name), 'new', { mode, dirMode: 0o700 })
      return {
        failed: await outcome(() => writeFileAtomic(at('new'), 'new', { mode })),
        texts: ['open', 'link', 'new/a', 'reader'].map((name) => files.readFileSync(at(name), 'utf8')),
        modes: ['open', 'link', 'new/a', 'new'].map((name) => files.lstatSync(at(name)).mode.toString(8).slice(-3)),
        names: files.readdirSync(folder).toSorted(),
      }
    }),
    expected: {
      failed: 'EISDIR',
      texts: ['new', 'new', 'new', 'old'],
      modes: ['600', '600', '600', '700'],
      names: ['link', 'new', 'open', 'reader'],
    },
    control: { why: 'Another mode is asked for.', given: { mode: 0o400 }, mustFail: ['modes'] },
  }),

  trial({
    id: 'storage/file-lock',
    claim: '`withFileLock` lets one writer in at a time, and gives the lock back even when the work throws.',
    source,
    given: { names: ['a', 'a'] },
    act: actInside(async ({ files, load, outcome }, { names, folder }) => {
      const { withFileLock } = await load('atomic-write')
      const steps: string[] = []
      const [first, second] = names.map((name) => `${folder}/${name}`) as [string, string]
      let waiting: Promise<unknown> | undefined
      const thrown = await outcome(() =>
        withFileLock(first, async () => {
          steps.push(`first in, as ${files.readFileSync(`${first}.lock`, 'utf8').replace(`${process.pid}\n`, '<pid>')}`)
          waiting = withFileLock(second, async () => steps.push('second in'))
          // Other locks, taken one after another, give the second writer more turns than it needs to get in.
          for (let turn = 0; turn < 5; turn++) await withFileLock(`${folder}/other`, async () => {})
          steps.push('first out')
          throw new Error('the work broke')
        }),
      )
      await waiting
      return { steps, thrown, left: files.readdirSync(folder) }
    }),
    expected: { steps: ['first in, as <pid>', 'first out', 'second in'], thrown: 'the work broke', left: [] },
    control: { why: 'They lock different files.', given: { names: ['a', 'b'] }, mustFail: ['steps'] },
  }),

  trial({
    id: 'storage/lock-takeover',
    claim:
      'The lock of a process that has ended is taken over. That of a running or unknown one is waited for, and stays.',
    source,
    needs: ['lock-takeover'],
    given: { hasEnded: true },
    act(desk, { hasEnded }) {
      const pid = hasEnded ? spawnSync('true').pid : process.pid
      desk.write({ 'ended.lock': `${pid}\n`, 'running.lock': `${process.pid}\n`, 'unknown.lock': '' })
      return inside(
        desk,
        async ({ files, load, outcome }, folder) => {
          const { withFileLock } = await load('atomic-write')
          const lock = (name: string): unknown =>
            Reflect.apply(withFileLock, undefined, [`${folder}/${name}`, async () => {}, { waitMs: 30 }])
          const names = ['ended', 'running', 'unknown']
          const outcomes = await Promise.all(names.map((name) => outcome(() => lock(name), /timed out/)))
          return { outcomes, left: files.readdirSync(folder).toSorted() }
        },
        desk.path,
      )
    },
    expected: { outcomes: ['ok', 'timed out', 'timed out'], left: ['running.lock', 'unknown.lock'] },
    control: { why: 'The holder still runs.', given: { hasEnded: false }, mustFail: ['outcomes', 'left'] },
  }),

  trial({
    id: 'storage/home-path',
    claim: "DSH's home is the configured path, else `DSH_HOME` unless blank, else `~/.dsh`. `~` is the user's home.",
    source: 'packages/util/home-paths/README.md',
    given: { blank: ' ' },
    act: actInside(async ({ load }, { blank, home }) => {
      const { resolveDshHome, dshHomePath, dshHomeDisplay } = await load('home-paths')
      const homes = [
        resolveDshHome('/configured', { DSH_HOME: '/set' }),
        ...['/set/a/..', '~/mine', '~', '~other', blank, undefined].map((DSH_HOME) =>
          resolveDshHome(undefined, { DSH_HOME }),
        ),
      ]
      return {
        homes: homes.map((path) => path.replace(process.cwd(), '<cwd>').replace(String(process.env.HOME), '<user>')),
        below: dshHomePath('a', 'b').replace(home, '<home>'),
        shown: [resolveDshHome(undefined, {}), '/set'].map((path) => dshHomeDisplay(path)),
      }
    }),
    expected: {
      homes: ['/configured', '/set', '<user>/mine', '<user>', '<cwd>/~other', '<user>/.dsh', '<user>/.dsh'],
      below: '<home>/a/b',
      shown: ['~/.dsh', '$DSH_HOME'],
    },
    control: { why: 'The variable is not blank.', given: { blank: '/a' }, mustFail: ['homes'] },
  }),

  trial({
    id: 'storage/retainers',
    claim:
      'The retainers keep the head, the tail or both within a budget, cut no character, and count exactly what they drop.',
    source: 'packages/util/output-retention/README.md',
    given: { chunks: ['a二', 'bcd', '😀z'] },
    act: actInside(async ({ load }, { chunks }) => {
      const { TextRetainer, ItemRetainer, describeOmitted } = await load('output-retention')
      const kept = (strategy: ConstructorParameters<typeof TextRetainer>[0]): string => {
        const retainer = new TextRetainer(strategy)
        for (const chunk of chunks) retainer.push(chunk)
        const { text, truncated, omittedBytes } = retainer.finish()
        return `${text} ${truncated ? /\d+/.exec(describeOmitted(omittedBytes, 'bytes'))?.[0] : 'whole'}`
      }
      const items = new ItemRetainer({ kind: 'head', maxItems: 2 })
      for (const chunk of chunks) items.push(chunk)
      return {
        head: [3, 4, 10, 12].map((maxBytes) => kept({ kind: 'head', maxBytes })),
        tail: [4, 5, 6, 12].map((maxBytes) => kept({ kind: 'tail', maxBytes })),
        both: [2, 9, 10].map((tailBytes) => kept({ kind: 'headTail', headBytes: 2, tailBytes })),
        items: items.finish(),
      }
    }),
    expected: {
      head: ['a 11', 'a二 8', 'a二bcd 5', 'a二bcd😀z whole'],
      tail: ['z 11', '😀z 7', 'd😀z 6', 'a二bcd😀z whole'],
      both: ['az 10', 'abcd😀z 3', 'a二bcd😀z whole'],
      items: { items: ['a二', 'bcd'], truncated: true, seen: 3, kept: 2, omitted: { kind: 'exact', count: 1 } },
    },
    control: {
      why: 'The text is shorter.',
      given: { chunks: ['a二', 'z'] },
      mustFail: ['head', 'tail', 'both', 'items'],
    },
  }),
]
