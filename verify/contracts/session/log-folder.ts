import { logTrial as trial } from './boot.ts'
import { actOnLogs } from './own-logs.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'

export default [
  trial({
    id: 'session/odd-log-places',
    claim:
      'Every folder and id has a place below the root, also `/`, none, `.` and `..`. The list gives back each header whole.',
    source,
    given: { id: '..' },
    act: actOnLogs('zstd', async ({ store, headers, root }, _within, { id }: { id: string }) => {
      const whole = {
        id: 'a~',
        cwd: '/a:/b\\c',
        createdAt: 7,
        parentSession: 'root',
        origin: 'subagent',
        delegationDepth: 2,
        agentPreset: 'minimal',
      }
      const paths = [await store({ id, cwd: '/' }), await store({ id: '.' }), await store(whole)]
      const listed = await headers()
      const { version: _version, isSeeded: _isSeeded, ...header } = listed.find((one) => one.id === whole.id)
      return {
        places: paths.map((path) => path.slice(root.length, path.lastIndexOf('/'))),
        ids: listed.map((one) => one.id).toSorted(),
        header,
      }
    }),
    expected: {
      places: ['/--root--/~002E~002E', '/_no-cwd/~002E', '/--a-b-c--/a~007E'],
      ids: ['.', '..', 'a~'],
      header: {
        id: 'a~',
        cwd: '/a:/b\\c',
        createdAt: 7,
        parentSession: 'root',
        origin: 'subagent',
        delegationDepth: 2,
        agentPreset: 'minimal',
      },
    },
    control: { why: 'The id is plain.', given: { id: 'b' }, mustFail: ['places', 'ids'] },
  }),

  trial({
    id: 'session/list-skips-junk',
    claim:
      'The list of sessions passes over stray files and logs with no sound header, reads a long header, and refuses a moved log or the old flat layout.',
    source,
    given: { isSpoilt: true },
    act: actOnLogs(
      'none',
      async ({ store, headers, root }, { files, outcome }, { isSpoilt }: { isSpoilt: boolean }) => {
        await store({ id: 'long', cwd: '/a', agentPreset: 'x'.repeat(9000) })
        for (const [id, text] of Object.entries({
          empty: '',
          torn: '{"type":',
          garbage: '{\n',
          other: '{"type":"teapot"}\n',
        })) {
          const path = await store({ id, cwd: '/a' })
          if (isSpoilt) files.writeFileSync(path, text)
        }
        for (const name of ['stray', '--a--/stray']) files.writeFileSync(`${root}/${name}`, '')
        files.mkdirSync(`${root}/--a--/bare`)
        const listed = (await headers()).map(({ id, agentPreset }) => `${id} ${agentPreset?.length}`)
        files.renameSync(`${root}/--a--`, `${root}/--b--`)
        const moved = await outcome(headers, /corrupt/)
        files.renameSync(`${root}/--b--`, `${root}/--a--`)
        files.writeFileSync(`${root}/--a--/flat.jsonl`, '')
        return {
          listed,
          refused: [
            moved,
            await outcome(headers, /flat-file/),
            await outcome(() => store({ id: 'flat', cwd: '/a' }), /flat-file/),
          ],
        }
      },
    ),
    expected: { listed: ['long 9000'], refused: ['corrupt', 'flat-file', 'flat-file'] },
    control: { why: 'The logs are sound.', given: { isSpoilt: false }, mustFail: ['listed'] },
  }),

  trial({
    id: 'session/log-is-synced',
    claim:
      'Before a new log counts as stored, its file and each folder that leads to it are synced to the disk, and nothing else is left there.',
    source,
    given: { isEmpty: false },
    act: actOnLogs('zstd', async ({ store, service, root }, { files }, { isEmpty }: { isEmpty: boolean }) => {
      const sample = await files.promises.open('/dev/null')
      const handles: typeof sample = Object.getPrototypeOf(sample)
      await sample.close()
      const sync = Reflect.get(handles, 'sync')
      const places = { above: `${root}/..`, root, project: `${root}/--a--`, folder: `${root}/--a--/a` }
      const synced: string[] = []
      handles.sync = function (this: typeof sample) {
        const within = files.existsSync(places.folder) ? files.readdirSync(places.folder) : []
        for (const [name, path] of [
          ...Object.entries(places),
          ...within.map((one) => ['log', `${places.folder}/${one}`] as const),
        ])
          if (files.statSync(path, { throwIfNoEntry: false })?.ino === files.fstatSync(this.fd).ino) synced.push(name)
        return sync.call(this)
      }
      await store({ id: 'a', cwd: '/a' })
      const made = synced.splice(0)
      const log = await service.open?.('a', 'write')
      const events = isEmpty ? [] : [{ type: 'todo/write', seq: 1, time: 1, data: { todos: [] } }]
      await (log?.append(events) ?? service.append('a', events))
      await log?.close()
      handles.sync = sync
      return {
        made,
        appended: synced,
        litter: files.readdirSync(places.folder).filter((name) => name.endsWith('.tmp')),
        mode: files.statSync(root).mode.toString(8).slice(-3),
      }
    }),
    expected: { made: ['above', 'root', 'project', 'log', 'folder'], appended: ['log'], litter: [], mode: '700' },
    control: { why: 'Nothing is appended.', given: { isEmpty: true }, mustFail: ['appended'] },
  }),

  trial({
    id: 'session/log-round-trip',
    claim:
      'Events come back from a log as they went in, with the events that they cite in their order, in a frame of any size.',
    source,
    given: { last: [9, 0, 1, 2] },
    act: actOnLogs('zstd', async ({ store, events }, _within, { last }: { last: number[] }) => {
      const cited = [...Array(7).fill(undefined), [0, 1], [0, 1, 2], [0, 2, 3, 4, 6, 7], last]
      const text = 'é'.repeat(150_000)
      await store(
        { id: 'a' },
        cited.map((sourceEventSeqs, seq) => {
          const data = {
            id: `${seq}`,
            role: 'user',
            source: { kind: 'user' },
            content: [{ type: 'text', text: seq === 0 ? text : '\n\ud800' }],
          }
          return {
            type: 'user/message',
            seq,
            time: -seq - 1,
            data,
            surfaceOp: 'append',
            ...(sourceEventSeqs && { sourceEventSeqs }),
          }
        }),
      )
      const read = await events('a')
      return {
        cited: read.slice(7).map(({ sourceEventSeqs }) => sourceEventSeqs),
        texts: [read[0].data.content[0].text === text, read[1].data.content[0].text === '\n\ud800'],
        time: read[2].time,
      }
    }),
    expected: {
      cited: [
        [0, 1],
        [0, 1, 2],
        [0, 2, 3, 4, 6, 7],
        [9, 0, 1, 2],
      ],
      texts: [true, true],
      time: -3,
    },
    control: { why: 'The order is another.', given: { last: [0, 1, 2, 9] }, mustFail: ['cited'] },
  }),

  trial({
    id: 'session/damage-before-a-turn-ends',
    claim:
      'In a plain log, a bad line after the last finished turn drops only what follows it. Before the end of a turn, it refuses the log.',
    source,
    given: { kept: 2 },
    act: actOnLogs('none', async ({ store, events }, { files, outcome }, { kept }: { kept: number }) => {
      const all = [1, 2].flatMap((turn) => [
        { type: 'turn/start', data: { turn } },
        { type: 'todo/write', data: { todos: [] } },
        { type: 'turn/end', data: { turn, reason: { kind: 'completed' } } },
      ])
      const read: unknown[] = []
      for (const length of [3 + kept, 6])
        for (const bad of ['{', '{"type":"todo/write","seq":9,"time":1,"data":{"todos":[]}}']) {
          const id = `log-${read.length}`
          const path = await store(
            { id },
            all.slice(0, length).map((event, seq) => ({ ...event, seq, time: 1 })),
          )
          files.writeFileSync(path, files.readFileSync(path, 'utf8').split('\n').with(4, bad).join('\n'))
          const result = await outcome(async () => read.push((await events(id)).length), /corrupt/)
          if (result !== 'ok') read.push(result)
        }
      return { read }
    }),
    expected: { read: [3, 3, 'corrupt', 'corrupt'] },
    control: { why: 'Every turn has ended.', given: { kept: 3 }, mustFail: ['read'] },
  }),

  trial({
    id: 'session/newest-log-counts',
    claim:
      'An old log is read up to a torn end. A log of a later format beside it hides the session and refuses it, until it is gone.',
    source,
    needs: ['log-migration', 'log-handles'],
    given: { ending: '' },
    act: actOnLogs(
      'zstd',
      async ({ service, events, headers, root }, { files, outcome }, { ending }: { ending: string }) => {
        const { zstdCompressSync, constants } = process.getBuiltinModule('node:zlib')
        const frame = (text: string): Buffer =>
          zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
        const header = (version: number): Buffer =>
          frame(`${JSON.stringify({ type: 'session', version, id: 'a', createdAt: 1, delegationDepth: 0 })}\n`)
        const row = (seq: number): string => JSON.stringify({ type: 'plan/mode', seq, time: 1, data: { active: true } })
        const folder = `${root}/_no-cwd/a`
        files.mkdirSync(folder, { recursive: true })
        const write = (name: string, ...frames: Buffer[]): void =>
          files.writeFileSync(`${folder}/${name}.jsonl.zstd`, Buffer.concat(frames))
        write('session', header(0), frame(`${row(0)}\n`), frame(`${row(1)}\n${row(2)}${ending}`).subarray(0, -2))
        const torn = [(await events('a')).length, (await service.stat('a')).formatStatus]
        write('session.v99', header(99))
        const hidden = [(await headers()).length, await outcome(() => service.open('a', 'write'), /newer harness/)]
        files.rmSync(`${folder}/session.v99.jsonl.zstd`)
        write('session', header(0), frame(row(0)))
        const unfinished = await outcome(() => service.open('a', 'write'), /torn JSONL record/)
        write('session', header(1))
        return { torn, hidden, refused: [unfinished, await outcome(() => events('a'), /filename identifies/)] }
      },
    ),
    expected: {
      torn: [2, 'migration-required'],
      hidden: [0, 'newer harness'],
      refused: ['torn JSONL record', 'filename identifies'],
    },
    control: { why: 'The last line is whole.', given: { ending: '\n' }, mustFail: ['torn'] },
  }),

  trial({
    id: 'session/list-with-damaged-header',
    claim: {
      '0.2': 'A compressed log whose header is damaged is left out of the list, and the others stay.',
      '0.1': 'One compressed log whose header is damaged makes the whole list fail.',
    },
    hazard: { '0.2': undefined, '0.1': "Move that session's folder out of `$DSH_HOME/sessions`." },
    source,
    given: { isDamaged: true },
    act: actOnLogs('zstd', async ({ store, headers }, { files }, { isDamaged }: { isDamaged: boolean }) => {
      await store({ id: 'sound' })
      const path = await store({ id: 'damaged' })
      if (isDamaged) files.writeFileSync(path, 'This is no frame.')
      return {
        listed: await headers().then(
          (all) => all.map(({ id }) => id),
          ({ message }) => /corrupt/.exec(message)?.[0] ?? message,
        ),
      }
    }),
    expected: (line) => ({ listed: line.pick({ '0.2': ['sound'], '0.1': 'corrupt' }) }),
    control: { why: 'The log is sound.', given: { isDamaged: false }, mustFail: ['listed'] },
  }),
]
