import { existsSync, readdirSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { readYaml } from '../../../files/yaml-file.ts'
import { readStockPatch } from '../../../kit/harness/home/stock-patch.ts'
import { scratch } from '../../support/cli.ts'

const PATCH = '- insert:\n    - id: a\n      disabled: !!js process.env.OFF\n    - id: b\n'

afterEach(() => vi.unstubAllEnvs())

test('stored data is as parsed data, knows its lines, and is not taken for an edited text', () => {
  using folder = scratch({ 'one.yml': PATCH, 'same.yml': PATCH, 'edited.yml': PATCH.replace('id: b', 'id: c') })
  vi.stubEnv('DSH_KIT_CACHE', folder.path)
  for (const name of ['one.yml', 'same.yml', 'edited.yml']) {
    expect(readStockPatch(folder.at(name)).data).toStrictEqual(readYaml(folder.at(name)).data)
    expect(readStockPatch(folder.at(name)).line([0, 'insert', 1])).toBe(4)
  }
  expect(readdirSync(folder.at('surveys'))).toHaveLength(2)
})

test('data that JSON cannot hold is not stored', () => {
  using folder = scratch({ 'patch.yml': '- config: { most: .inf }\n' })
  vi.stubEnv('DSH_KIT_CACHE', folder.path)
  expect(readStockPatch(folder.at('patch.yml')).data).toEqual([{ config: { most: Infinity } }])
  expect(existsSync(folder.at('surveys'))).toBe(false)
})
