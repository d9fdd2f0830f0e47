import { readSessionLog } from 'dsh-kit'
import { actInside, inside } from '../../support/trials/inside.ts'
import { logTrial as trial } from './boot.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'

interface Handle {
  append(events: object[]): Promise<void>
  read(offset?: number, length?: number): Promise<{ events: { seq: number }[] }>
  flush(): Promise<void>
  close(): Promise<void>
}

/** Where `create` gives no handle, the service itself has `append`. */
interface Logs {
  create(header: object): Promise<Handle | undefined>
  append(id: string, events: object[]): Promise<void>
  open(id: string, access: 'read' | 'write'): Promise<Handle>
  stat(id: string): Promise<{ revision: string; sizeBytes?: number } | undefined>
  locate(header: object): { path: string }
}

export default [
  trial({
    id: 'session/append-refusals',
    claim: 'The log service stores no part of a batch that skips or repeats a number, or that is not plain JSON.',
    source,
    given: { batches: [[2], [0], [1, 3]] },
    async act(desk, { batches }) {
      const { path, ...seen } = await inside(
        desk,
        async ({ ctx, agent, outcome }, all) => {
          const logs = ctx.get('sessionPersistence') as unknown as Logs
          const header = { ...agent.session.header, id: `${agent.id}-own` }
          const log = await logs.create(header)
          const append = (seqs: number[], mode: unknown = 'read-only'): Promise<string> => {
            const events = seqs.map((seq) => ({ type: 'sandbox/mode', seq, time: 1, data: { mode } }))
            return outcome(() => log?.append(events) ?? logs.append(header.id, events), /seq mismatch|JSON/)
          }
          const numbered = [await append([0])]
          for (const seqs of all) numbered.push(await append(seqs))
          const after = [await append([1], Number.NaN), await append([1, 2])]
          await log?.close()
          const dated = await outcome(() => logs.create({ ...header, id: 'early', createdAt: -1 }), /createdAt/)
          return { numbered, after, dated, path: logs.locate(header).path }
        },
        batches,
      )
      return { ...seen, stored: readSessionLog(path).events.map(({ seq }) => seq) }
    },
    expected: {
      numbered: ['ok', 'seq mismatch', 'seq mismatch', 'seq mismatch'],
      after: ['JSON', 'ok'],
      dated: 'createdAt',
      stored: [0, 1, 2],
    },
    control: { why: 'The numbers follow on.', given: { batches: [[1], [2], [3]] }, mustFail: ['numbered', 'stored'] },
  }),

  trial({
    id: 'session/half-written-append',
    claim:
      'When the disk fills in the middle of an append, the half is taken back, and the next flush stores it whole.',
    source,
    given: { failures: 1 },
    async act(desk, { failures }) {
      await desk.turn()
      const { path, ...seen } = await inside(
        desk,
        async ({ ctx, services, agent: { session }, files, outcome }, left) => {
          const flush = (): Promise<string> => outcome(() => services.sessions.flush(session))
          await flush()
          const log = (ctx.get('sessionPersistence') as unknown as Logs).locate(session.header).path
          const { ino, size } = files.statSync(log)
          const sample = await files.promises.open(log)
          const handles: typeof sample = Object.getPrototypeOf(sample)
          await sample.close()
          // No portable way fills a real disk, so Node's write to this one file stops halfway.
          const writeFile = Reflect.get(handles, 'writeFile')
          handles.writeFile = async function (this: typeof sample, data: Buffer, options) {
            if (files.fstatSync(this.fd).ino !== ino || left-- <= 0) return writeFile.call(this, data, options)
            await writeFile.call(this, data.subarray(0, data.length >> 1))
            throw Object.assign(new Error('no space left'), { code: 'ENOSPC' })
          }
          session.append('sandbox/mode', { mode: 'read-only' })
          const first = await flush()
          const unchanged = files.statSync(log).size === size
          handles.writeFile = writeFile
          return { flushes: [first, await flush()], unchanged, path: log }
        },
        failures,
      )
      const stored = readSessionLog(path).events.flatMap(({ type, data }) => (type === 'sandbox/mode' ? data.mode : []))
      return { ...seen, stored }
    },
    expected: { flushes: ['ENOSPC', 'ok'], unchanged: true, stored: ['read-only'] },
    control: { why: 'There is room.', given: { failures: 0 }, mustFail: ['flushes', 'unchanged'] },
  }),

  trial({
    id: 'session/log-handles',
    claim:
      'A log has one writer at a time. A reader gets the window that it asks for and cannot write, and a closed handle does nothing.',
    source,
    needs: ['log-handles'],
    given: { offset: 1 },
    act: actInside(async ({ ctx, agent, files }, { offset }) => {
      const logs = ctx.get('sessionPersistence') as unknown as Logs
      const id = `${agent.id}-own`
      const header = { ...agent.session.header, id }
      const event = (seq: number): object => ({ type: 'sandbox/mode', seq, time: 1, data: { mode: 'read-only' } })
      const nameOf = (work: Promise<unknown>): Promise<string> => work.then(() => 'ok').catch(({ name }: Error) => name)
      const writer = (await logs.create(header)) as Handle
      const reader = await logs.open(id, 'read')
      const seqs = async (...window: number[]): Promise<number[]> =>
        (await reader.read(...window)).events.map(({ seq }) => seq)
      const { path } = logs.locate(header)
      const fresh = [await seqs(), files.existsSync(path), await nameOf(logs.create(header))]
      await writer.flush()
      const flushed = await logs.stat(id)
      await writer.append([0, 1, 2, 3].map(event))
      const grown = await logs.stat(id)
      const stats = [
        Boolean(flushed?.sizeBytes),
        grown?.sizeBytes === files.statSync(path).size,
        grown?.revision !== flushed?.revision,
        await logs.stat('none'),
      ]
      const windows = [await seqs(), await seqs(offset, 2), await seqs(0, 0), await seqs(4)]
      const refused = [
        await nameOf(reader.read(-1)),
        await nameOf(reader.read(0, -1)),
        await nameOf(reader.append([event(4)])),
        await nameOf(reader.flush()),
        await nameOf(logs.open(id, 'write')),
        await nameOf(logs.open('none', 'write')),
      ]
      await writer.close()
      const next = await logs.open(id, 'write')
      const closed = [await nameOf(writer.append([event(4)])), await nameOf(writer.read())]
      await next.append([event(4)])
      const followed = await seqs(4)
      await next.close()
      files.truncateSync(path, flushed?.sizeBytes)
      const shrunk = await nameOf(reader.read())
      await reader.close()
      return { fresh, stats, windows, refused, closed, followed, shrunk }
    }),
    expected: {
      fresh: [[], false, 'SessionAlreadyExistsError'],
      stats: [true, true, true, null],
      windows: [[0, 1, 2, 3], [1, 2], [], []],
      refused: [
        'TypeError',
        'TypeError',
        'SessionReadOnlyError',
        'SessionReadOnlyError',
        'SessionAlreadyOwnedError',
        'SessionPersistenceNotFoundError',
      ],
      closed: ['SessionHandleClosedError', 'SessionHandleClosedError'],
      followed: [4],
      shrunk: 'Error',
    },
    control: { why: 'The window starts later.', given: { offset: 2 }, mustFail: ['windows'] },
  }),
]
