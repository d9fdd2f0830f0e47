import { randomBytes } from 'node:crypto'
import { constants, zstdCompressSync } from 'node:zlib'
import { readSessionLog } from 'dsh-kit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { finalText, toolCalls } from '../../../kit/harness/session/events.ts'
import { LIMITS, MIB } from '../../../files/limits.ts'
import { scratch } from '../../support/cli.ts'

const HEADER = { type: 'session', version: 0, id: 's', createdAt: 1 }
const lineOf = (record) => `${JSON.stringify(record)}\n`
const eventsOf = (texts) => texts.map((text, seq) => ({ type: 'note', seq, time: seq, data: { text } }))
const texts = fc.array(
  fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.nat(200_000).map((size) => 'x'.repeat(size)),
  ),
  { maxLength: 8 },
)
const compress = (bytes, checksum = false) =>
  zstdCompressSync(bytes, { params: { [constants.ZSTD_c_checksumFlag]: Number(checksum) } })

test('every frame is read, wherever the frames divide the text', async () => {
  using folder = scratch()
  const property = fc.property(texts, fc.array(fc.nat()), fc.boolean(), (written, cuts, checksum) => {
    const bytes = Buffer.from([HEADER, ...eventsOf(written)].map(lineOf).join(''))
    const edges = [0, ...cuts.map((cut) => cut % bytes.length).toSorted((a, b) => a - b), bytes.length]
    const frames = edges.slice(1).map((end, at) => compress(bytes.subarray(edges[at], end), checksum))
    const log = readSessionLog(folder.write('log', Buffer.concat(frames)))
    expect(log).toMatchObject({ header: HEADER, events: eventsOf(written), cutOff: false })
  })
  await fc.assert(property, { seed: 2, numRuns: 100 })
})

test('a log cut anywhere in its last frame or line keeps all before it, and says so', async () => {
  using folder = scratch()
  const property = fc.property(texts, fc.nat(), fc.boolean(), (written, cut, isZstd) => {
    const encode = (record) => (isZstd ? compress(lineOf(record)) : Buffer.from(lineOf(record)))
    const last = encode({ type: 'last', seq: 99, time: 0, data: {} })
    const bytes = Buffer.concat([
      ...[HEADER, ...eventsOf(written)].map(encode),
      last.subarray(0, 1 + (cut % (last.length - 2))),
    ])
    expect(readSessionLog(folder.write('log', bytes))).toMatchObject({ events: eventsOf(written), cutOff: true })
  })
  await fc.assert(property, { seed: 3, numRuns: 100 })
})

test('a plain log saved with a BOM, CRLF and blank lines reads the same', () => {
  const events = eventsOf(['a', 'b'])
  using folder = scratch({ log: `\uFEFF${[HEADER, ...events].map(lineOf).join('\n').replaceAll('\n', '\r\n')}` })
  expect(readSessionLog(folder.at('log'))).toMatchObject({ events, cutOff: false })
})

test('what is not a log, is damaged, or expands past the limit is refused', () => {
  const header = compress(lineOf(HEADER))
  const blank = compress(Buffer.alloc(32 * MIB, ' '))
  using folder = scratch({
    prose: 'hello\n',
    middle: `${lineOf(HEADER)}{oops\n${lineOf(eventsOf(['a'])[0])}`,
    damaged: Buffer.concat([header, randomBytes(64)]),
    bomb: Buffer.concat([header, ...Array(LIMITS.logBytes / MIB).fill(blank)]),
  })
  expect(() => readSessionLog(folder.at('prose'))).toThrow('prose:1: this line is not a session event')
  expect(() => readSessionLog(folder.at('middle'))).toThrow('middle:2:')
  expect(() => readSessionLog(folder.at('damaged'))).toThrow('the log is damaged')
  expect(() => readSessionLog(folder.at('bomb'))).toThrow('over the limit of 256 MiB once decompressed')
})

test("0.2's log format gives the same calls and final text", () => {
  const content = (text) => [{ type: 'text', text }]
  const records = [
    { type: 'session', version: 4, id: 's', createdAt: 1 },
    { type: 'tool/call', seq: 0, time: 1, data: { turn: 1, step: 1, callId: 'c1', name: 'add', arguments: '{"a":2}' } },
    {
      type: 'tool/result',
      seq: 1,
      time: 2,
      surfaceOp: 'append',
      data: {
        message: { role: 'tool', toolCallId: 'c1', content: content('Error: no b'), isError: true },
        error: { code: 'INVALID_ARGS' },
      },
    },
    { type: 'assistant/message', seq: 2, time: 3, data: { message: { content: content('Sorry.') }, stream: [] } },
  ]
  using folder = scratch({ 'session.v4.jsonl': records.map(lineOf).join('') })
  const { events } = readSessionLog(folder.at('session.v4.jsonl'))
  expect(toolCalls(events)).toEqual([
    { id: 'c1', tool: 'add', input: { a: 2 }, result: 'Error: no b', error: true, code: 'INVALID_ARGS' },
  ])
  expect(finalText(events)).toBe('Sorry.')
})
