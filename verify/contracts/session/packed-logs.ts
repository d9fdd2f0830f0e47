// The log service of a DSH that writes format 0, as a plugin calls it.
import { rmSync } from 'node:fs'
import { zstdCompressSync } from 'node:zlib'
import type { Desk } from '../../support/trials/desk.ts'
import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { logTrial as trial } from './boot.ts'
import { AT, FAILURE, ROUTE, text } from './old-payloads.ts'
import { type Entry, FORMATS_SOURCE as source, rowsOf } from './restore.ts'

const needs = ['log-format-0' as const]
const USER = { kind: 'user' }
const PACKED = { type: 'text-chunks', seq0: 0, time0: 1, data: { ...AT, index: 0, dt: [1], texts: ['a', 'b'] } }

/** The events that DSH reads from a log with these rows, or `refused`. The log is then removed. */
async function reread(desk: Desk, [header, ...rows]: object[]): Promise<Data[] | string> {
  const frames = [[{ ...header, cwd: '/packed' }], rows].map((all) => all.map((row) => `${JSON.stringify(row)}\n`))
  const bytes = Buffer.concat(frames.map((lines) => zstdCompressSync(lines.join(''))))
  desk.dsh.home.write('sessions/--packed--/old/session.jsonl.zstd', bytes)
  const events = await inside(desk, ({ ctx }) =>
    (ctx.get('sessionPersistence') as Data).readFrom('old', 0).then(
      (log: Data) => log.events,
      () => 'refused',
    ),
  )
  rmSync(desk.dsh.home.at('sessions/--packed--'), { recursive: true })
  return events
}

export default [
  trial({
    id: 'session/packed-pieces',
    claim:
      "Three or more streamed pieces of one block are stored as one row, and are read back as they were, times included. So are the header's fields.",
    source,
    needs,
    given: { count: 3 },
    act: actInside(async ({ ctx }, { count, folder }) => {
      const logs = ctx.get('sessionPersistence') as Data
      const piece = (chunk: object, times = count, step = 1): object[] =>
        Array.from({ length: times }, () => ({ turn: 1, step, chunk }))
      const call = { type: 'tool-call-delta', index: 3, id: 'a', argumentsDelta: '{' }
      const events = [
        ...piece({ type: 'reasoning-delta', index: 0, text: 'Hm' }),
        ...[1, 2].flatMap((index) => piece({ type: 'text-delta', index, text: `Hi ${index}` })),
        ...piece({ type: 'text-delta', index: 2, text: 'Next' }, 2, 2),
        ...[{ name: 'look' }, {}, { id: 'b' }].flatMap((more) => piece({ ...call, ...more })),
        ...piece({ type: 'text-delta', index: 4, text: 'Odd', more: 1 }),
      ].map((data, seq) => ({ type: 'assistant/chunk', seq, time: 1000 + ((seq * seq) % 7), data }))
      const lineage = { parentSession: 'before', seedLength: 2, origin: 'subagent', delegationDepth: 2 }
      const header = { version: 0, id: 'packed', createdAt: 7, cwd: folder, ...lineage, agentPreset: 'mine' }
      await logs.create(header)
      await logs.append(header.id, events)
      const { content } = await logs.readRaw(header.id)
      const [whole, tail] = [await logs.readFrom(header.id, 0), await logs.readFrom(header.id, 4)]
      const same = process.getBuiltinModule('node:util').isDeepStrictEqual
      return {
        rows: content.match(/(?<=^\{"type":")[\w/-]+/gm).join(' '),
        same: [same(whole.events, events), same(tail.events, events.slice(4)), same(whole.meta, header)],
      }
    }),
    expected: {
      rows: [
        'session reasoning-chunks text-chunks text-chunks assistant/chunk assistant/chunk',
        'tool-call-chunks tool-call-chunks tool-call-chunks assistant/chunk assistant/chunk assistant/chunk',
      ].join(' '),
      same: [true, true, true],
    },
    control: { why: 'The pieces come in pairs.', given: { count: 2 }, mustFail: ['rows'] },
  }),

  trial({
    id: 'session/format-0-rows',
    claim:
      'A log in format 0 is refused if its header has a retired or impossible field, if a packed row does not add up, or if it holds a retired event.',
    source,
    needs,
    given: { dt: [] as number[] },
    async act(desk, { dt }) {
      const headers = [{ sandboxMode: 'read-only' }, { approvalPolicy: 'never' }, { delegationDepth: -1 }]
      const odd = [{ createdAt: 1.5 }, { origin: 'teapot' }, { agentPreset: 1 }, { version: -1 }]
      const packed = [{ dt }, { dt: [0.5] }, { texts: ['a', 1] }, { teapot: 1 }]
      const retired: Entry[] = [
        ['mode/set', {}, { ignorable: true }],
        ['request/header-delta', {}, { ignorable: true }],
        ['request/header', { header: { config: ROUTE }, reason: 'fallback' }],
        ['turn/start', { turn: 1, trigger: {} }],
        ['turn/end', { turn: 0, reason: { kind: 'completed' } }],
      ]
      const logs = [
        [...rowsOf(0, []), PACKED],
        ...[...headers, ...odd].map((header) => [...rowsOf(0, [], header), PACKED]),
        ...packed.map((change) => [...rowsOf(0, []), { ...PACKED, data: { ...PACKED.data, ...change } }]),
        ...retired.map((entry) => rowsOf(0, [entry])),
      ]
      const [sound, ...unsound] = await inTurn(logs, (rows) => reread(desk, rows))
      return { sound: sound?.length, unsound }
    },
    expected: { sound: 2, unsound: Array(16).fill('refused') },
    control: { why: 'One packed row adds up.', given: { dt: [1] }, mustFail: ['unsound'] },
  }),

  trial({
    id: 'session/earliest-shapes-read',
    claim:
      'Messages, steering and endings in the shapes of the earliest releases are read as those of today, with nothing lost.',
    source,
    needs,
    given: { isError: true },
    async act(desk, { isError }) {
      const endings = [
        { kind: 'aborted' },
        { kind: 'disposed' },
        { kind: 'error', step: 1, failure: FAILURE },
        { kind: 'error', step: 1, message: 'Fog.' },
        { kind: 'error', step: 1, message: 'Fog.', code: 'FOG' },
      ]
      const events = await reread(
        desk,
        rowsOf(0, [
          ['turn/start', { turn: 1, trigger: { kind: 'message' } }],
          ['user/message', { content: text('Look.'), source: USER }],
          ['steering/message', { turn: 1, content: text('Left.'), source: USER }],
          ['assistant/message', { ...AT, content: text('Yes.'), provenance: ROUTE }],
          ['tool/result', { ...AT, callId: 'call', content: text('Fog.'), isError }],
          ...endings.map((reason): Entry => ['turn/end', { turn: 1, reason }]),
        ]),
      )
      const all = typeof events === 'string' ? [] : events
      return {
        start: all[0]?.data,
        messages: all.slice(1, 5).map(({ type, data }) => [type, data.message ?? data]),
        endings: all.slice(5).map(({ data }) => data.reason),
      }
    },
    expected: {
      start: { turn: 1 },
      messages: [
        ['user/message', 'user', text('Look.'), USER],
        ['user/message', 'user', text('Left.'), USER],
        ['assistant/message', 'assistant', text('Yes.'), { kind: 'model', ...ROUTE }],
        [
          'tool/result',
          'user',
          [{ type: 'tool-result', toolCallId: 'call', content: text('Fog.'), isError: true }],
          { kind: 'tool', callId: 'call' },
        ],
      ].map(([type, role, content, from], at) => [
        type,
        { id: `legacy-message:old:${at + 1}`, role, content, source: from },
      ]),
      endings: [
        ...['legacy', 'disposed'].map((kind) => ({ kind: 'aborted', reason: { kind } })),
        ...[FAILURE, { message: 'Fog.', code: 'UNKNOWN' }, { message: 'Fog.', code: 'FOG' }].map((error) => ({
          kind: 'error',
          error,
        })),
      ],
    },
    control: { why: 'The call did not fail.', given: { isError: false }, mustFail: ['messages'] },
  }),

  trial({
    id: 'session/inspect-and-load',
    claim:
      'Inspecting a log that was cut short closes its turn in memory alone, and sees what another process adds. Loading it stores the repair. A long event comes back whole.',
    source: 'packages/session/session-persistence/README.md',
    needs,
    given: { first: 'inspect' },
    act: actInside(async ({ ctx, files, outcome }, { first, folder }) => {
      const logs = ctx.get('sessionPersistence') as Data
      const header = { version: 0, id: 'inspected', createdAt: 1, cwd: folder }
      const { path } = logs.locate(header)
      const event = (seq: number, type: string, data: object): object => ({ type, seq, time: 1, data })
      const typesIn = ({ events }: Data): string => events.map(({ type }: Data) => type).join(' ')
      await logs.create(header)
      const early = files.existsSync(path)
      await logs.append(header.id, [event(0, 'turn/start', { turn: 1 })])
      const seen = [typesIn(await logs[first](header.id)), typesIn(await logs.readFrom(header.id, 0))]
      // The decoder's buffer holds 1 MiB.
      const long = `${'ab'.repeat(600_000)}c`
      const line = `${JSON.stringify(event(seen[1]?.split(' ').length ?? 0, 'feedback/record', { text: long }))}\n`
      files.appendFileSync(path, process.getBuiltinModule('node:zlib').zstdCompressSync(line))
      seen.push(typesIn(await logs.inspect(header.id)))
      await logs.load(header.id)
      const stored = await logs.readFrom(header.id, 0)
      return {
        seen: [...seen, typesIn(stored)],
        whole: stored.events.some(({ data }: Data) => data.text === long),
        files: [early, files.readdirSync(path.replace(/[^/]+$/, ''))],
        refused: [
          await outcome(() => logs.create(header), /already/),
          await outcome(() => logs.readFrom(header.id, -1), /non-negative/),
        ],
      }
    }),
    expected: {
      seen: ['turn/start turn/end', 'turn/start', ...Array(2).fill('turn/start feedback/record turn/end')],
      whole: true,
      files: [false, ['session.jsonl.zstd']],
      refused: ['already', 'non-negative'],
    },
    control: { why: 'It is loaded at once.', given: { first: 'load' }, mustFail: ['seen'] },
  }),

  trial({
    id: 'session/log-places',
    claim:
      "The ids `.` and `..` name folders of their own, and no two ids share one. A log's place follows from its folder, and one that lies elsewhere is refused.",
    source,
    needs,
    given: { cwd: '/elsewhere' },
    act: actInside(async ({ ctx, files, outcome }, { cwd, home }) => {
      const logs = ctx.get('sessionPersistence') as Data
      const placeOf = (id: string, folder?: string): string =>
        logs.locate({ id, cwd: folder }).path.slice(`${home}/sessions/`.length, -'/session.jsonl.zstd'.length)
      const header = { type: 'session', version: 0, id: 'stray', createdAt: 1, cwd, delegationDepth: 0 }
      const project = `${home}/sessions/--astray--`
      const frame = process.getBuiltinModule('node:zlib').zstdCompressSync(`${JSON.stringify(header)}\n`)
      files.mkdirSync(`${project}/stray`, { recursive: true })
      files.writeFileSync(`${project}/stray/session.jsonl.zstd`, frame)
      files.writeFileSync(`${project}/flat.jsonl`, '')
      const read = (id: string): Promise<string> => outcome(() => logs.readFrom(id, 0), /cwd identify|flat-file/)
      const refused = [await read('stray'), await read('flat')]
      files.rmSync(project, { recursive: true })
      return { places: [placeOf('.', '/'), placeOf('..', '/a//b:c'), placeOf('~002E')], refused }
    }),
    expected: {
      places: ['--root--/~002E', '--a-b-c--/~002E~002E', '_no-cwd/~007E002E'],
      refused: ['cwd identify', 'flat-file'],
    },
    control: { why: 'The log is in its place.', given: { cwd: '/astray' }, mustFail: ['refused'] },
  }),
]
