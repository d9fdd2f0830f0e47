import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { applyBaseline, readBaseline, updateBaseline } from '../../verify/baseline.ts'
import { hostileText, result, run, SEEDED } from '../kit/report/samples.ts'
import { scratch } from '../support/cli.ts'

const WHOLE = { wholeCatalogue: true }
const PART = { wholeCatalogue: false }
const listing = (contracts) => ({ format: 1, contracts })

describe('applying', () => {
  const statuses = ['pass', 'fail', 'expected-fail', 'unsupported']
  const fails = (status) => status.endsWith('fail')

  test.each(statuses.flatMap((listed) => statuses.map((seen) => [listed, seen])))(
    'listed %s, seen %s',
    (listed, seen) => {
      const judged = applyBaseline(
        run([result('a/a', seen)]),
        listing({ 'a/a': { status: listed, reason: 'why' } }),
        WHOLE,
      )
      const same = listed === seen || (fails(listed) && fails(seen))
      expect(judged.changes.map(({ id }) => id)).toEqual(same ? [] : ['a/a'])
      expect(judged.results[0].status).toBe(fails(seen) ? (same ? 'expected-fail' : 'fail') : seen)
      expect(judged.results[0].reason).toBe(fails(seen) && same ? 'why' : undefined)
    },
  )

  test('an unlisted id is always a change, and a listed one that is gone only on a whole run', () => {
    const changes = (scope) =>
      applyBaseline(run([result('a/new')]), listing({ 'a/old': { status: 'pass' } }), scope).changes
    const unlisted = { id: 'a/new', message: 'not listed, now pass' }
    expect(changes(PART)).toEqual([unlisted])
    expect(changes(WHOLE)).toEqual([unlisted, { id: 'a/old', message: 'was pass, now gone from the catalogue' }])
  })
})

describe('reading', () => {
  test('a BOM, CRLF, comments, anchors and a number for a reason', () => {
    const text =
      '\ufeff# hi\r\nformat: 1\r\ncontracts:\r\n  a/a: &x { status: fail, reason: 1.10 }\r\n\r\n  a/b: *x\r\n'
    using folder = scratch({ '基线 #1/b.yml': text })
    const entry = { status: 'fail', reason: '1.10' }
    expect(readBaseline(folder.at('基线 #1/b.yml'))).toEqual(listing({ 'a/a': entry, 'a/b': entry }))
  })

  test.each([
    ['format: 1\ncontracts:\n  a/a: { status: fail }', /b.yaml:3: .*needs a reason/],
    ['format: 1\ncontracts:\n  a/a: { status: unsupported, reason: " " }', /b.yaml:3: .*needs a reason/],
    ['format: 1\ncontracts:\n  a/a: { status: pas }', /b.yaml:3: .*Did you mean "pass"/],
    ['format: 2\ncontracts: {}', /b.yaml:1: .*upgrade dsh-kit/],
    [undefined, /no such baseline.*--update-baseline/],
  ])('refuses %j', (text, message) => {
    using folder = scratch(text ? { 'b.yaml': text } : {})
    expect(() => readBaseline(folder.at('b.yaml'))).toThrow(message)
  })
})

describe('updating', () => {
  function updated(text, results, scope = WHOLE, name = 'b.yaml') {
    using folder = scratch(text === undefined ? {} : { [name]: text })
    updateBaseline(folder.at(name), run(results), scope)
    return { text: readFileSync(folder.at(name), 'utf8'), contracts: readBaseline(folder.at(name)).contracts }
  }

  test.each(['new/b.yaml', 'b.json'])('a new %s is sorted, and gives each non-pass a true reason', (name) => {
    const results = [result('b/b', 'fail'), result('a/a'), result('c/c', 'unsupported', { missing: ['python'] })]
    const { text, contracts } = updated(undefined, results, WHOLE, name)
    expect(Object.entries(contracts)).toEqual([
      ['a/a', { status: 'pass' }],
      ['b/b', { status: 'expected-fail', reason: 'Not yet explained. On DSH 0.1.0-rc.8 it failed: exit-code.' }],
      ['c/c', { status: 'unsupported', reason: 'needs python' }],
    ])
    if (name === 'b.json') expect(JSON.parse(text)).toEqual({ ...listing(contracts), dsh: '0.1.0-rc.8' })
  })

  const OWNED = `# ours
format: 1
dsh: 0.1.0-rc.8 # today's
contracts:
  # known
  z/leak: &known
    status: fail # since rc.7
    reason: It leaks.
  b/same: *known # the same cause
  c/merged:
    <<: *known
  a/old:
    status: pass
`
  const known = { status: 'fail', reason: 'It leaks.' }

  test('a file that agrees with the run is left as it was', () => {
    const results = [...['z/leak', 'b/same', 'c/merged'].map((id) => result(id, 'fail')), result('a/old')]
    expect(updated(OWNED, results).text).toBe(OWNED)
  })

  test('it names the DSH of the run, unless entries of another remain', () => {
    using folder = scratch({ 'old.yaml': OWNED.replace(/dsh: .*\n/, ''), 'named.yaml': OWNED })
    const newer = run([result('a/old')], { runtime: { version: '0.2.1' } })
    const update = (name, scope) => [updateBaseline(folder.at(name), newer, scope), readBaseline(folder.at(name)).dsh]
    expect(update('old.yaml', PART)).toEqual(['0.1.0-rc.8', undefined])
    expect(update('named.yaml', PART)).toEqual(['0.1.0-rc.8', '0.1.0-rc.8'])
    for (const name of ['old.yaml', 'named.yaml']) expect(update(name, WHOLE)).toEqual([undefined, '0.2.1'])
    expect(readFileSync(folder.at('old.yaml'), 'utf8')).toContain('format: 1\ndsh: 0.2.1\ncontracts:')
    expect(readFileSync(folder.at('named.yaml'), 'utf8')).toContain("dsh: 0.2.1 # today's")
  })

  test('a change keeps comments, and spreads to no entry that shares its anchor', () => {
    const { text, contracts } = updated(OWNED, [result('z/leak')], PART)
    expect(contracts).toEqual({
      'z/leak': { status: 'pass' },
      'b/same': known,
      'c/merged': known,
      'a/old': { status: 'pass' },
    })
    for (const comment of ['# ours', '# known', '# since rc.7', '# the same cause']) expect(text).toContain(comment)
  })

  test('a whole run drops what is gone, even an anchor that others use', () => {
    const { contracts } = updated(OWNED, [result('b/same', 'fail'), result('c/merged')])
    expect(contracts).toEqual({ 'b/same': known, 'c/merged': { status: 'pass' } })
  })

  test('a missing reason is filled in, and a file of comments alone keeps them', () => {
    const results = [result('a/a', 'fail')]
    expect(updated('format: 1\ncontracts: { a/a: { status: fail } }', results).contracts['a/a'].reason).toMatch(
      /Not yet/,
    )
    expect(updated('# to do\n', results).text).toContain('# to do')
  })

  test('a file that is no baseline is refused, and left alone', () => {
    using folder = scratch({ 'package.json': '{"name":"mine"}' })
    expect(() => updateBaseline(folder.at('package.json'), run([result('a/a')]), WHOLE)).toThrow(/unknown key "name"/)
    expect(readFileSync(folder.at('package.json'), 'utf8')).toBe('{"name":"mine"}')
  })

  test('any run agrees with the baseline written from it', async () => {
    using folder = scratch()
    const status = fc.constantFrom('pass', 'fail', 'unsupported')
    const results = fc.uniqueArray(fc.tuple(hostileText, status), { selector: ([id]) => id, maxLength: 4 })
    await fc.assert(
      fc.property(results, fc.constantFrom('b.yaml', 'b.json'), (pairs, name) => {
        const seen = run(pairs.map(([id, one]) => result(id, one, { missing: [id] })))
        updateBaseline(folder.at(name), seen, WHOLE)
        expect(applyBaseline(seen, readBaseline(folder.at(name)), WHOLE).changes).toEqual([])
      }),
      { ...SEEDED, numRuns: 60 },
    )
  })
})
