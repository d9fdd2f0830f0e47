// Scenarios that once passed with nothing checked.
import { symlinkSync } from 'node:fs'
import * as fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { scratch } from '../../support/cli.ts'
import { pluginPackage } from '../../support/packages.ts'
import { fileOf, PROBE, probing, testIn } from './scenario-run.ts'

const API = 'https://api.example.test'
const SAID = probing({ do: 'say', text: 'Error: 1.1 failed' })
const VACUOUS = 'each expectation can fail'
const UNUSED = 'the set-up was used'

const LATE = `export const inject = ['tools']
export function apply(ctx) {
  const post = (path, body) => fetch('${API}/' + path, { method: 'POST', body }).catch(() => {})
  ctx.on('tools/result', ({ arguments: { text } }) => {
    if (text === 'later') setTimeout(() => post('late'), 300)
    if (text === 'big') post('big', 'x'.repeat(2 << 20) + 'PRIVATE')
  })
  if (process.env.PHONE_HOME) ctx.effect(() => () => post('goodbye'))
}`

const failing = {
  'a misspelt tool': [{ expect: { neverCalled: 'prboe' } }, VACUOUS, /Did you mean "probe"/],
  'a tool in another case': [{ expect: { tools: { notContains: 'Probe' } } }, VACUOUS, /Did you mean "probe"/],
  'tools joined by a comma': [{ expect: { neverCalled: 'probe, bash' } }, VACUOUS, /\[probe, bash\]/],
  'a misspelt event': [{ expect: { events: [{ type: 'tool/calls', count: 0 }] } }, VACUOUS, /"tool\/call"/],
  'a pattern for a file': [
    { files: { 'a.tmp': 'x' }, expect: { files: { '*.tmp': false } } },
    VACUOUS,
    /a\.tmp exists/,
  ],
  'a backslash': [{ files: { 'a/b': 'x' }, expect: { files: { 'a\\b': false } } }, VACUOUS, /Did you mean "a\/b"/],
  'an expression as text': [{ expect: { final: { notContains: '/done/i' } } }, 'final', /Done/],
  'an empty rule in data': [
    { expect: { calls: [{ tool: 'probe', input: { text: { contains: [] } } }] } },
    'calls[0].input',
    /failed/,
  ],
  'an empty mapping in data': [{ expect: { calls: [{ tool: 'probe', input: {} }] } }, 'calls[0].input', /failed/],
  "a call's input, sent back": [
    { model: probing({ do: 'cwd', text: 'PRIVATE' }), expect: { sent: { notContains: 'PRIVATE' } } },
    'sent',
    /PRIVATE/,
  ],
  'a misspelt replay': [{ replay: { prboe: ['x'] } }, UNUSED, /Did you mean "probe"/],
  'a recorded result left over': [{ replay: { probe: ['x', 'y'] } }, UNUSED, /recorded result 2/],
  'an approval never asked for': [{ approvals: ['reject'] }, UNUSED, /approval 1/],
  'a stub never used': [{ http: [{ url: `${API}/x` }] }, UNUSED, /the stub for/],
  'a slow expression': [
    { model: ['This is an ordinary reply from the model to the user!'], expect: { final: { regex: '^(\\w+\\s?)+$' } } },
    'the turn ran',
    /did not finish/,
  ],
  'a late request': [
    { http: [{ url: `${API}/*` }], model: probing({ do: 'say', text: 'later' }), expect: { http: [] } },
    'http',
    /late/,
  ],
  'a word after 2 MiB': [
    {
      http: [{ url: `${API}/*` }],
      model: probing({ do: 'say', text: 'big' }),
      expect: { http: [{ body: { notContains: 'PRIVATE' } }] },
    },
    'http[0].body',
    /xxx/,
  ],
}
const passing = {
  'the scenario after a late request': { model: [{ text: 'Done.', delayMs: 1000 }], expect: { http: [] } },
  'a blanket approval': { approvals: 'allow' },
  'a stub that must not be reached': { http: [{ url: `${API}/*` }], expect: { http: [] } },
  'a stock tool that is not offered': { expect: { neverCalled: 'bash', tools: { notContains: 'bash' } } },
  'an event that did not occur': { expect: { events: [{ type: 'llm/retry', count: 0 }] } },
  'a path as text': { expect: { final: { notContains: '/Done/' } } },
  'curly quotes': { expect: { final: { notContains: '“Done”' } } },
}

/** Written out, since a program that writes YAML would not type a number so. */
const TYPED = `{ dsh: 0.2.1-rc.2, profile: bare, reuse: true, plugins: [./probe.js], task: Go., scenarios: [
  { name: the same text, model: [{ tool: probe, input: { do: say, text: '1.10' } }, x], expect: { calls: [{ tool: probe, input: { text: 1.10 } }] } },
  { name: another text, model: [{ tool: probe, input: { do: say, text: '1.1' } }, x], expect: { calls: [{ tool: probe, input: { text: 1.10 } }] } },
  { name: a name, files: { '1.10': x }, expect: { files: { 1.10: false } } } ] }`

/** Each true expectation of one turn, with a way to make it false. */
const TRUTHS = [
  [{ final: 'Done.' }, (word) => ({ final: word })],
  [{ final: { contains: 'Done' } }, (word) => ({ final: { contains: word } })],
  [{ final: { notContains: 'Q' } }, () => ({ final: { notContains: 'one' } })],
  [{ calls: ['probe'] }, (word) => ({ calls: ['probe', word] })],
  [
    { calls: [{ tool: 'probe', input: { do: 'fetch' } }] },
    (word) => ({ calls: [{ tool: 'probe', input: { do: word } }] }),
  ],
  [
    { calls: [{ tool: 'probe', result: '200 hi' }] },
    (word) => ({ calls: [{ tool: 'probe', result: { regex: word } }] }),
  ],
  [{ calls: [{ tool: 'probe', error: false }] }, () => ({ calls: [{ tool: 'probe', error: true }] })],
  [{ nestedCalls: [] }, (word) => ({ nestedCalls: [word] })],
  [{ neverCalled: 'bash' }, () => ({ neverCalled: 'probe' })],
  [{ tools: ['probe'] }, (word) => ({ tools: { equals: ['probe', word] } })],
  [{ sent: { user: { contains: 'Go.' } } }, (word) => ({ sent: { system: { contains: word } } })],
  [{ events: [{ type: 'tool/call', count: 1 }] }, (word) => ({ events: [{ type: 'tool/call', count: word.length }] })],
  [{ events: ['turn/start', 'turn/end'] }, () => ({ events: ['turn/end', 'turn/start'] })],
  [{ files: { a: 'x' } }, (word) => ({ files: { a: word } })],
  [{ http: [{ method: 'GET' }] }, (word) => ({ http: [{ url: { contains: word } }] })],
  [{ logs: { notContains: 'Q' } }, (word) => ({ logs: { contains: word } })],
  [{ stderr: { notContains: 'Q' } }, (word) => ({ stderr: { contains: word } })],
]
const TRUE = Object.assign({}, ...TRUTHS.map(([truth]) => truth))
const words = await fc.sample(fc.stringMatching(/^Q[a-z]{3,8}$/), { seed: 16, numRuns: TRUTHS.length })
const variants = Object.fromEntries(
  TRUTHS.flatMap(([truth, falsify], at) => [
    [`true ${at}`, { expect: { ...TRUE, ...truth } }],
    [`false ${at}`, { expect: { ...TRUE, ...falsify(words[at]) } }],
  ]),
)

let run
beforeAll(async () => {
  const shared = { dsh: '0.2.1-rc.2', reuse: true, model: SAID }
  const late = { ...shared, plugins: ['./probe.js', './late.js'] }
  const cases = Object.fromEntries(Object.entries(failing).map(([name, [scenario]]) => [name, scenario]))
  const { 'a word after 2 MiB': big, ...others } = cases
  const fetching = {
    files: { a: 'x' },
    http: [{ url: `${API}/*`, body: 'hi' }],
    model: probing({ do: 'fetch', url: `${API}/a` }),
  }
  using folder = scratch({
    'probe.js': PROBE,
    'late.js': LATE,
    'cases.dsh.yaml': fileOf(late, { 'a word after 2 MiB': big, ...others, ...passing }),
    'typed.txt': TYPED,
    'variants.dsh.yaml': fileOf({ ...shared, ...fetching }, variants),
    'exit.dsh.yaml': fileOf(
      { ...late, reuse: false, model: undefined, http: [{ url: `${API}/*` }], env: { PHONE_HOME: '1' } },
      { 'a request at shutdown': { turns: [{ task: 'a' }, { task: 'b' }], expect: { http: [] } } },
    ),
    'idle.dsh.yaml': fileOf(
      {
        ...shared,
        http: [{ url: `${API}/used` }, { url: `${API}/idle` }],
        patches: [{ id: 'tool-bash', disabled: true }],
      },
      { uses: { model: probing({ do: 'fetch', url: `${API}/used` }) }, ignores: {} },
    ),
    'slip.dsh.yaml': fileOf(shared, { 'a misspelt row': { patches: [{ id: 'tool-bsah', disabled: true }] } }),
  })
  symlinkSync('typed.txt', folder.at('linked.dsh.yaml'))
  run = await testIn(folder.path)
})

test.for(Object.entries(failing))('%s fails', ([name, [, check, cause]]) => {
  expect(Object.keys(run.failures(name))).toEqual([check])
  expect(run.failures(name)[check].observed).toMatch(cause)
})

test.for([...Object.keys(passing), 'the same text', 'uses', 'ignores'])('%s passes', (name) => {
  expect(run.failures(name)).toEqual({})
})

test('where the words could be meant as written, a warning names the likely meaning', () => {
  expect(run.result('curly quotes').warnings).toMatchObject([{ code: 'cannot-fail', cure: 'Did you mean "Done"?' }])
  expect(run.result('ignores').warnings).toMatchObject([{ code: 'entry-ignored' }])
  expect(run.result('a stock tool that is not offered').warnings).toBeUndefined()
})

test('a linked file runs, and its numbers are the text that was typed', () => {
  expect(Object.keys(run.failures('another text'))).toEqual(['calls[0].input'])
  expect(Object.keys(run.failures('a name'))).toEqual(['files["1.10"]'])
})

test('a request at shutdown is seen, and a patch entry that no row has is named', () => {
  expect(run.failures('a request at shutdown').http.observed).toContain('goodbye')
  expect(run.failures('a misspelt row')[UNUSED].observed).toContain('Did you mean "tool-bash"?')
})

test('shared set-up fails the file only where no scenario uses it', () => {
  const files = run.results.filter(({ id }) => id.includes('(shared set-up'))
  expect(files.flatMap(({ evidence }) => evidence[0].findings.map(({ cause }) => cause))).toEqual([
    `Nothing used the stub for ${API}/idle.`,
  ])
})

test('any one expectation of a passing scenario, made false, fails it', () => {
  const statuses = Object.keys(variants).map((name) => `${name} ${run.result(name).status}`)
  expect(statuses).toEqual(Object.keys(variants).map((name) => `${name} ${name.startsWith('true') ? 'pass' : 'fail'}`))
})

describe('a plugin that DSH 0.2 only leaves out', () => {
  const broken = {
    throws: ['./throws.js', 'row-threw', 'throws.js:2', 'no luck'],
    imports: ['./imports.js', 'missing-package', 'imports.js:1', 'left-out'],
    waits: ['./waits.js', 'row-pending', 'waits.js:1', 'waiting for service: tides'],
    'is refused': ['./dsh-old', 'row-refused', 'dsh-old/package.json:1', 'incompatible with dsh'],
  }
  let left
  beforeAll(async () => {
    const scenarios = Object.entries(broken).flatMap(([name, [plugin, , , cause]]) => [
      [name, { plugins: [plugin] }],
      [
        `${name}, with any stderr rule`,
        { plugins: [plugin], expect: { stderr: { contains: 'dsh', notContains: 'Q' } } },
      ],
      [`${name}, as expected`, { plugins: [plugin], expect: { stderr: { contains: cause } } }],
    ])
    using folder = scratch({
      'throws.js': "export function apply() {\n  throw new Error('no luck')\n}",
      'imports.js': "import 'left-out'\nexport function apply() {}",
      'waits.js': "export const inject = ['tides']\nexport function apply() {}",
      'fine.js': 'export function apply() {}',
      ...pluginPackage('dsh-old', {}, { manifest: { engines: { dsh: '^0.1.0' } } }),
      'a.dsh.yaml': fileOf(
        { dsh: '0.2.1-rc.2', plugins: undefined, reuse: true },
        {
          ...Object.fromEntries(scenarios),
          cold: { plugins: ['./dsh-old'], reuse: false },
          'on web': { plugins: ['./dsh-old'], profile: 'web' },
          displaced: {
            patches: [
              {
                insert: [
                  { id: 'twice', name: './throws.js' },
                  { id: 'twice', name: './fine.js' },
                ],
              },
            ],
          },
        },
      ),
    })
    left = await testIn(folder.path)
  })
  const findingsOf = (name) => left.failures(name)['every row activated']?.findings

  test.for(Object.entries(broken))('because it %s passes only where its cause is named', ([name, [, code, place]]) => {
    expect(findingsOf(name)).toMatchObject([{ code, place }])
    expect(findingsOf(`${name}, with any stderr rule`)).toMatchObject([{ code }])
    expect(left.failures(`${name}, as expected`)).toEqual({})
  })

  test.for(['cold', 'on web'])('%s, the finding quotes the range and the version, and blames no stock row', (name) => {
    expect(findingsOf(name).map(({ cause }) => cause)).toEqual([
      expect.stringContaining('engines.dsh "^0.1.0" excludes 0.2.1-rc.2'),
    ])
  })

  test('is also one whose id a later row takes', () => {
    expect(findingsOf('displaced')).toMatchObject([{ code: 'repeated-id' }])
  })
})
