import { expect, test } from 'vitest'
import { compareResults } from '../../../kit/diff/behaviour.ts'

const result = (id, more = {}) => ({
  id,
  claim: 'It holds.',
  status: 'pass',
  via: 'native',
  hazard: false,
  evidence: [],
  ...more,
})
const check = (expected, observed = expected, ok = true) => ({ evidence: [{ name: 'text', ok, expected, observed }] })

test('tells each way in which a contract can differ', () => {
  const pairs = {
    'a/stopped': [{}, { status: 'fail', ...check('1', '2', false) }],
    'b/started': [{ status: 'unsupported', reason: 'no flag' }, {}],
    'c/hazard-came': [{}, { hazard: true, advice: 'Beware.' }],
    'd/hazard-went': [{ hazard: true }, { claim: 'It is mended.' }],
    'e/claim': [check('64'), check('4096')],
    'f/observed': [check('has "no"', '"no entry"'), check('has "no"', '"no way"')],
    'g/started': [{ status: 'unsupported' }, { hazard: true }],
    'g/via': [{ via: 'kit' }, {}],
    'h/stopped': [{ hazard: true }, { status: 'fail', error: 'timed out' }],
  }
  const [before, after] = [0, 1].map((side) => Object.entries(pairs).map(([id, sides]) => result(id, sides[side])))
  const shifts = compareResults(before, after)
  expect(shifts.map(({ id, kind }) => `${id[0]}/${kind}`)).toEqual(Object.keys(pairs))
  expect(shifts[0].now.why).toBe('text: expected 1, observed 2')
  expect(shifts[4].values).toEqual([{ check: 'text', was: '64', now: '4096' }])
  expect(compareResults(before, after, { stableOnly: true }).map(({ id }) => id)).not.toContain('f/observed')
})

test('paths, ids, ports and times are no difference', () => {
  const seen = (folder, id, port) => [
    result(
      'a/b',
      check('has "log"', `"log /tmp/${folder}/a of session-${id} on ${port} in --tmp-dsh-kit-${folder}--"`),
    ),
  ]
  expect(compareResults(seen('xYz', crypto.randomUUID(), 4001), seen('Abc', crypto.randomUUID(), 52))).toEqual([])
})
