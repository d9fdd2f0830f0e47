import { expect, test } from 'vitest'
import { mergeShards } from '../../../kit/report/merge.ts'
import { result, run } from './samples.ts'

const shard = (index, count, more = {}) => run([result(`a/${index}`)], { shard: { index, count }, ...more })
const merge = (...runs) => mergeShards(runs.map((one, position) => ({ name: `f${position}`, run: one })))
const other = { runtime: { version: '0.2.0' } }

test('the shards of each version become one run, with the changes of all', () => {
  const changes = [{ id: 'a/2', message: 'was fail' }]
  const merged = merge(shard(2, 2, { changes }), shard(1, 1, other), shard(1, 2), run([]))
  expect(merged.map((file) => file.run)).toEqual([
    run([result('a/1'), result('a/2')], { changes }),
    run([result('a/1')], other),
    run([]),
  ])
})

test.each([
  [[shard(2, 3)], 'missing shard 1/3, 3/3 of DSH 0.1.0-rc.8'],
  [[shard(1, 1e12)], 'and more'],
  [[shard(1, 2), shard(2, 2, other)], 'missing shard 2/2 of DSH 0.1.0-rc.8'],
  [[shard(1, 2), shard(1, 2)], 'shard 1/2 of DSH 0.1.0-rc.8 is repeated: f0 and f1'],
  [[shard(1, 2), shard(3, 2)], 'f1: there is no shard 3/2'],
  [[shard(1, 2), shard(2, 3)], 'differ in their number of shards (2 and 3)'],
  [[shard(1, 2), shard(2, 2, { filters: ['sdk'] })], 'differ in their filters'],
  [[shard(1, 2), shard(2, 2, { runtime: { version: '0.1.0-rc.8', addOns: { a: '1' } } })], 'differ in their add-ons'],
  [[shard(1, 2), shard(2, 2, { results: [result('a/1')] })], '"a/1" is in both f0 and f1'],
])('refusal %#', (runs, message) => {
  expect(() => merge(...runs)).toThrow(message)
})
