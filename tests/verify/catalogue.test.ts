import { globSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { contractsIn, loadContracts } from '../../verify/catalogue.ts'
import { CHECKOUT } from '../support/cli.ts'

test("each of the kit's own contracts meets the rules for a user's", async () => {
  const valid = await Promise.all(globSync(join(CHECKOUT, 'verify/contracts/*/*.ts')).map(contractsIn))
  const ids = valid.flat().map(({ id }) => id)
  expect(ids.length).toBeGreaterThan(1000)
  expect((await loadContracts({ files: [] })).map(({ contract }) => contract.id).toSorted()).toEqual(ids.toSorted())
})

test('a contract stands in the folder of its area, which is all that a filter loads', async () => {
  const strays = []
  for (const file of globSync(join(CHECKOUT, 'verify/contracts/*/*.ts')))
    for (const { id } of await contractsIn(file)) if (!id.startsWith(`${basename(dirname(file))}/`)) strays.push(id)
  expect(strays).toEqual([])
})
