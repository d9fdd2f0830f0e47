import { appendFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { sift } from '../../mutate/hunt.ts'
import { Journal } from '../../mutate/journal.ts'
import { scratch } from '../support/cli.ts'

const scene = { name: 'scene' }
const mutants = Array.from({ length: 20 }, (_, at) => ({ id: String(at) }))
const caughtIn = (journal) => mutants.filter((mutant) => journal.verdictOn(mutant)).map(({ id }) => Number(id))

/** `failing` gets the numbers of the mutants and the probe's name, and gives the ids of the contracts that fail. */
function huntWith(journal, failing, rank = (_probe, _failure, suspects) => suspects) {
  const runs = []
  async function trial(probe, planted) {
    const numbers = planted.map(({ id }) => Number(id))
    runs.push([probe.name, numbers])
    const ids = failing(numbers, probe.name).filter((id) => probe === scene || id === probe.name)
    return ids.map((what) => ({ what, probe: probe === scene ? { name: what } : probe }))
  }
  return { journal, verdict: 'caught', trial, rank, runs }
}

test('exactly the mutants that fail a contract alone are caught, in whatever order they are suspected', async () => {
  const findsThem = fc.asyncProperty(
    fc.subarray([...mutants.keys()]),
    fc.shuffledSubarray(mutants, { minLength: mutants.length }),
    async (fatal, order) => {
      using folder = scratch()
      const hunt = huntWith(
        new Journal(folder.path, 'a'),
        (planted) => [...new Set(planted.filter((at) => fatal.includes(at)).map((at) => `area/${at % 3}`))],
        (_probe, _failure, suspects) => order.filter((mutant) => suspects.includes(mutant)),
      )
      await sift(hunt, scene, mutants)
      expect(caughtIn(hunt.journal)).toEqual(fatal)
      expect(mutants.filter((mutant) => hunt.journal.hasPassed(scene, mutant))).toHaveLength(20 - fatal.length)
    },
  )
  await fc.assert(findsThem, { seed: 1, numRuns: 30 })
})

test('a right guess costs two runs of the failing contract, with the mutant and without', async () => {
  using folder = scratch()
  const hunt = huntWith(
    new Journal(folder.path, 'a'),
    (planted) => planted.filter((at) => at === 2 || at === 17).map((at) => `area/${at}`),
    (_probe, { what }, suspects) => suspects.toSorted((a, b) => what.endsWith(`/${b.id}`) - what.endsWith(`/${a.id}`)),
  )
  await sift(hunt, scene, mutants)
  expect(hunt.runs.map(([name, { length }]) => [name, length])).toEqual([
    ['scene', 20],
    ['area/2', 1],
    ['area/2', 0],
    ['area/17', 1],
    ['area/17', 0],
    ['scene', 18],
  ])
})

test('a failure that shows only in the whole scene is traced there', async () => {
  using folder = scratch()
  const hunt = huntWith(new Journal(folder.path, 'a'), (planted, name) =>
    name === 'scene' && planted.includes(5) ? ['area/claim'] : [],
  )
  await sift(hunt, scene, mutants)
  expect(caughtIn(hunt.journal)).toEqual([5])
})

test('a failure that takes two mutants, or does not repeat, catches none', async () => {
  using folder = scratch()
  const journal = new Journal(folder.path, 'a')
  const together = huntWith(journal, (planted) => (planted.includes(0) && planted.includes(1) ? ['area/claim'] : []))
  await sift(together, scene, mutants.slice(0, 4))
  const once = huntWith(journal, () => (once.runs.length === 1 ? ['area/claim'] : []))
  await sift(once, scene, [mutants[9]])
  expect(caughtIn(journal)).toEqual([])
  expect(journal.hasPassed(scene, mutants[9])).toBe(true)
})

test('a contract that fails by itself when it runs alone catches no bystander', async () => {
  using folder = scratch()
  const hunt = huntWith(new Journal(folder.path, 'a'), (planted, name) =>
    name !== 'scene' || planted.includes(5) ? ['area/claim'] : [],
  )
  await sift(hunt, scene, mutants)
  expect(caughtIn(hunt.journal)).toEqual([5])
})

test("a later run repeats nothing, with another shard's file and a line that was cut short", async () => {
  using folder = scratch({ 'a.jsonl': '{"probe":"scene","passedWi' })
  const first = huntWith(new Journal(folder.path, 'a'), (planted) => (planted.includes(3) ? ['area/claim'] : []))
  await sift(first, scene, mutants.slice(0, 10))
  appendFileSync(folder.at('a.jsonl'), '\n{"mutant":"4","verd')
  const later = huntWith(new Journal(folder.path, 'b'), () => [])
  await sift(later, scene, mutants.slice(0, 12))
  expect(later.runs).toEqual([['scene', [10, 11]]])
  expect(caughtIn(later.journal)).toEqual([3])
})
