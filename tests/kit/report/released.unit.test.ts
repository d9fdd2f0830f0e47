// The fixtures were written by dsh-kit 0.1.0.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { compare } from '../../../kit/report/compare.ts'
import { renderHtml } from '../../../kit/report/html/page.ts'
import { renderJson } from '../../../kit/report/json.ts'
import { readResults } from '../../../kit/report/read-results.ts'
import { applyBaseline, readBaseline } from '../../../verify/baseline.ts'
import { CHECKOUT } from '../../support/cli.ts'

const fixture = (name) => join(CHECKOUT, 'tests', 'fixtures', 'released', name)

test.each(['verify.json', 'test.json', 'check.json', 'comparison.json'])('%s opens whole', (name) => {
  const runs = readResults(fixture(name))
  const comparison = compare(runs.map((run) => ({ name, run })))
  expect(JSON.parse(renderJson(comparison))).toMatchObject(JSON.parse(readFileSync(fixture(name), 'utf8')))
  expect(renderHtml(comparison).match(/class="row"/g)).toHaveLength(runs[0].results.length)
})

test('a baseline opens, names no DSH, and still fits its run', () => {
  const baseline = readBaseline(fixture('baseline.yaml'))
  expect([baseline.dsh, Object.keys(baseline.contracts).length]).toEqual([undefined, 3])
  expect(applyBaseline(readResults(fixture('verify.json'))[0], baseline, { wholeCatalogue: true }).changes).toEqual([])
})
