import { expect, test } from 'vitest'
import { readResults } from '../../../kit/report/read-results.ts'
import { scratch } from '../../support/cli.ts'
import { mixedRun } from './samples.ts'

function read(content) {
  using folder = scratch({ 'r.json': content })
  return readResults(folder.at('r.json'))[0]
}

const holding = (...results) => ({ format: 1, runtime: { version: '1', path: '/x' }, shard: null, results })

test("the kit's own file reads back whole, also with a BOM and CRLF", () => {
  expect(read(`\ufeff${JSON.stringify(mixedRun(), null, 2).replaceAll('\n', '\r\n')}`)).toEqual(mixedRun())
})

test('only id and status are needed, and null is the same as absent', () => {
  const [one] = read(holding({ id: 'a/a', status: 'pass', control: null, flaky: null, hazard: 'Beware.' })).results
  expect(one).toMatchObject({ claim: '', ms: 0, evidence: [], flaky: false, hazard: true, advice: 'Beware.' })
})

test.each([
  ['exit 7', [{ name: 'evidence', ok: false, expected: '', observed: 'exit 7' }]],
  [{ exit: 7, signal: null }, [{ name: 'evidence', ok: false, expected: '', observed: '{"exit":7,"signal":null}' }]],
  [[{ name: 'n', ok: true, expected: 0, observed: null }], [{ name: 'n', ok: true, expected: '0', observed: 'null' }]],
  [null, []],
  [{}, []],
])('evidence %j', (evidence, checks) => {
  expect(read(holding({ id: 'a/a', status: 'fail', evidence })).results[0].evidence).toEqual(checks)
})

const deep = `{"format":1,"results":[{"evidence":${'['.repeat(1e5)}${']'.repeat(1e5)}}]}`
test.each([
  ['a newer format', { format: 2 }, /r.json: this is results format 2.*Upgrade dsh-kit/],
  ['another file', { name: 'x' }, /r.json: not a results file/],
  ['half a file', '{"format":1,', /r.json: cannot read it as JSON/],
  ['deep nesting', deep, /r.json: .*nested too deeply/],
  ['an unknown status', holding({ id: 'a', status: 'passd' }), /results\[0\].status: .*Did you mean "pass"/],
  ['an id twice', holding({ id: 'a', status: 'pass' }, { id: 'a', status: 'fail' }), /"a" has two results/],
])('refuses %s', (_name, content, message) => {
  expect(() => read(content)).toThrow(message)
})
