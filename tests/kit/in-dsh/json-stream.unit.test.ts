import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { serialize } from '../../../kit/in-dsh/json-stream.ts'

const bytes = (text) => Buffer.byteLength(text)
const short = fc.string({ unit: 'grapheme', maxLength: 8 })
const long = fc
  .tuple(short, fc.constantFrom('a', 'é', '张', '🐍', '"', '\n', '\u0001'), fc.integer({ min: 1500, max: 9000 }))
  .map(([start, unit, count]) => start + unit.repeat(count))
const text = fc.oneof(short, long)
const input = fc.dictionary(text, fc.oneof(text, fc.array(text, { maxLength: 4 }), fc.integer()), { maxKeys: 3 })

function stringsIn(value) {
  if (typeof value === 'string') return [value]
  return value && typeof value === 'object' ? Object.entries(value).flat().flatMap(stringsIn) : []
}

test('a line keeps to every bound, and is marked exactly when something was lost', async () => {
  const property = fc.property(text, input, (tool, value) => {
    const event = { type: 'tool_call', tool, input: value }
    const line = serialize(event)
    const { truncated, ...kept } = JSON.parse(line)
    expect(line).not.toContain('\n')
    expect(bytes(`${line}\n`)).toBeLessThanOrEqual(32 * 1024)
    expect(kept.type).toBe('tool_call')
    expect(stringsIn(kept).filter((each) => bytes(each) > 8192 || !each.isWellFormed())).toEqual([])
    expect(truncated).toBe(JSON.stringify(kept) === JSON.stringify(event) ? undefined : true)
  })
  await fc.assert(property, { seed: 7, numRuns: 200 })
})

test('a cut string is the longest beginning that fits, and `final` is never cut', async () => {
  const property = fc.property(
    long.filter((whole) => !whole.includes('\u0001')),
    (whole) => {
      const kept = JSON.parse(serialize({ type: 'text', text: whole })).text
      const [next] = whole.slice(kept.length)
      expect(whole.startsWith(kept)).toBe(true)
      expect(next === undefined || bytes(kept + next) > 8192).toBe(true)
      expect(JSON.parse(serialize({ type: 'final', text: whole }))).toEqual({ type: 'final', text: whole })
    },
  )
  await fc.assert(property, { seed: 8, numRuns: 200 })
})

test('nesting stops at 64 levels, counting the event', () => {
  const nested = (levels, core) => (levels === 0 ? core : [nested(levels - 1, core)])
  const bounded = (levels) => JSON.parse(serialize({ type: 'tool_call', input: nested(levels, 1) }))
  expect(bounded(63)).toEqual({ type: 'tool_call', input: nested(63, 1) })
  expect(bounded(64)).toEqual({ type: 'tool_call', input: nested(63, '[truncated: depth]'), truncated: true })
})

test('a line that is too long loses its objects first, and then all but its type', () => {
  const wide = { type: 'tool_call', callId: 'c1', input: Array(5).fill('a'.repeat(8000)) }
  expect(serialize(wide)).toBe('{"type":"tool_call","callId":"c1","truncated":true}')
  expect(serialize({ type: 'text', text: '\u0001'.repeat(8000) })).toBe('{"type":"text","truncated":true}')
})
