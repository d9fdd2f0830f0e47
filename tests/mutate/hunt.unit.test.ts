import { appendFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { sift } from '../../mutate/hunt.ts'
import { Journal } from '../../mutate/journal.ts'
import { scratch } from '../support/cli.ts'

const probe = { name: 'area/claim' }
const mutants = Array.from({ length: 20 }, (_, index) => ({ index }))
const caughtIn = (journal) => mutants.filter((mutant) => journal.verdictOn(mutant)).map(({ index }) => index)
const failingWith = (isFatal) => async (_probe, planted) =>
  isFatal(planted.map(({ index }) => index)) ? 'area/claim' : undefined

test('exactly the mutants that fail a scene alone are caught', async () => {
  const findsThem = fc.asyncProperty(fc.subarray([...mutants.keys()]), async (fatal) => {
    using folder = scratch()
    const journal = new Journal(folder.path, 'a')
    await sift(
      journal,
      failingWith((planted) => planted.some((index) => fatal.includes(index))),
      probe,
      mutants,
      'caught',
    )
    expect(caughtIn(journal)).toEqual(fatal)
  })
  await fc.assert(findsThem, { seed: 1, numRuns: 30 })
})

test('a failure in a scene of many contracts is halved with the failing contract alone', async () => {
  using folder = scratch()
  const journal = new Journal(folder.path, 'a')
  const scene = { name: 'whole', narrowedTo: (failure) => ({ name: failure }) }
  const fatal = { 'area/a': 2, 'area/b': 17 }
  let wholeRuns = 0
  const trial = async ({ name }, planted) => {
    if (name === 'whole') wholeRuns++
    const ids = name === 'whole' ? Object.keys(fatal) : [name]
    return ids.find((id) => planted.some(({ index }) => index === fatal[id]))
  }
  await sift(journal, trial, scene, mutants, 'caught')
  expect([caughtIn(journal), wholeRuns]).toEqual([[2, 17], 3])
})

test('a failure that takes two mutants, or does not repeat, catches none', async () => {
  using folder = scratch()
  const journal = new Journal(folder.path, 'a')
  await sift(
    journal,
    failingWith((planted) => planted.includes(0) && planted.includes(1)),
    probe,
    mutants.slice(0, 4),
    'caught',
  )
  let runs = 0
  await sift(
    journal,
    failingWith(() => ++runs === 1),
    probe,
    [mutants[9]],
    'caught',
  )
  expect(caughtIn(journal)).toEqual([])
  expect(runs).toBe(2)
})

test("a later run repeats nothing, with another shard's file and a line that was cut short", async () => {
  using folder = scratch({ 'a.jsonl': '{"probe":"area/claim","passedWi' })
  await sift(
    new Journal(folder.path, 'a'),
    failingWith((planted) => planted.includes(3)),
    probe,
    mutants.slice(0, 10),
    'caught',
  )
  appendFileSync(folder.at('a.jsonl'), '\n{"mutant":4,"verd')
  const later = new Journal(folder.path, 'b')
  const tried = []
  await sift(
    later,
    failingWith((planted) => void tried.push(planted)),
    probe,
    mutants.slice(0, 12),
    'caught',
  )
  expect(tried).toEqual([[10, 11]])
  expect(caughtIn(later)).toEqual([3])
})
