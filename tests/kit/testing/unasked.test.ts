import { beforeAll, expect, test } from 'vitest'
import { fileOf, probing, testFiles } from './scenario-run.ts'

const LONG = `first ${'word '.repeat(500)}last`
const ENDED = 'the process ended by itself'

const SPOILS = `import { writeFileSync } from 'node:fs'
export const apply = (_ctx, { text }) => void process.on('exit', () => writeFileSync(process.env.DSH_HOME + '/cordis.patch.yml', text))`
const spoiling = (text) => ({ plugins: [{ use: './spoils.js', config: { text } }] })

const inOneProcess = {
  'a misspelt tool': [
    { model: [{ tool: 'prob' }, 'Done.'], expect: { calls: [{ tool: 'prob', error: true }] } },
    'each scripted tool was offered',
    /Did you mean "probe"\? \[tool-not-offered\]\nOffered: probe/,
  ],
  'a tool error': [{ model: probing({ do: 'throw', text: LONG }) }, 'no unexpected tool error', LONG],
  'a second tool error': [
    {
      model: probing({ do: 'throw', text: 'a' }, { do: 'throw', text: 'b' }),
      expect: { calls: [{ tool: 'probe', error: true }] },
    },
    'no unexpected tool error',
    'Error: b',
  ],
  'a key outside the schema': [
    { model: probing({ do: 'say', text: '', extra: { stray: 1 } }) },
    'no unexpected tool error',
    /"value\.stray", which its closed output schema/,
  ],
  'a reply left over': [{ model: ['Done.', 'More.'] }, 'the script was used up', 'replies[1]: say "More."'],
  "a named rule's reply left over": [
    { model: { rules: [{ name: 'go', when: { user: 'Go' }, replies: ['Done.', 'Spare.'] }] } },
    'the script was used up',
    'rule "go" replies[1]: say "Spare."',
  ],
  'a failed turn': [{ model: [{ status: 401 }] }, 'exit', 'AUTH'],
  'a new event type': [{ model: probing({ do: 'event' }) }, 'the session can be reopened', '"probe/note"'],
  'process.exit in a shared process': [{ model: probing({ do: 'exit' }) }, ENDED, /probe\.js:\d+: .*process\.exit/],
}
const alone = {
  'a throwing plugin': [
    { plugins: [{ use: './probe.js', config: { broken: true } }] },
    'every row activated',
    'the config is broken',
  ],
  'a broken boot of several turns': [
    { plugins: [{ use: './probe.js', config: { broken: true } }], turns: [{ task: 'a' }, { task: 'b' }] },
    'every row activated',
    'the config is broken',
  ],
  'a broken boot in place of a failed turn': [
    { plugins: [{ use: './probe.js', config: { broken: true } }], expect: { exit: 1 } },
    'every row activated',
    'the config is broken',
  ],
  'a home that no longer boots': [
    spoiling('- insert: [{ id: gone, name: left-behind }]'),
    'the session can be reopened',
    'left-behind',
  ],
  'a home whose patch is no YAML': [spoiling('- insert: ['), 'the session can be reopened', 'cordis.patch.yml'],
  'a timer': [{ model: probing({ do: 'timer' }) }, ENDED, 'A timer is left open'],
  'a watcher': [{ model: probing({ do: 'watcher' }) }, ENDED, 'A watcher is left open'],
  'a child': [{ model: probing({ do: 'child' }) }, ENDED, 'sleep 600'],
  'a hang': [{ model: probing({ do: 'hang' }), timeout: 3 }, ENDED, 'timed out after 3 s'],
}
const passing = {
  'an expected error': {
    model: probing({ do: 'throw', text: 'no' }),
    expect: { calls: [{ tool: 'probe', error: 'Error: no' }] },
  },
  'a tool that is meant to be hidden': {
    model: [{ tool: 'bash' }, 'Done.'],
    expect: { tools: { notContains: 'bash' }, calls: [{ tool: 'bash', error: true }] },
  },
  'an expected failed turn': { model: [{ status: 401 }], expect: { exit: 1, stderr: { contains: 'dsh: AUTH' } } },
  'an expected failed boot': {
    plugins: [{ use: './probe.js', config: { broken: true } }],
    expect: { exit: 1, stderr: { contains: 'config is broken' } },
  },
}
const scenariosOf = (cases) => Object.fromEntries(Object.entries(cases).map(([name, [scenario]]) => [name, scenario]))
const SHARED = fileOf({ reuse: true }, { ...scenariosOf(inOneProcess), ...passing })

let run
beforeAll(async () => {
  run = await testFiles({
    'spoils.js': SPOILS,
    'shared.dsh.yaml': SHARED,
    'alone.dsh.yaml': fileOf({}, scenariosOf(alone)),
    'leak.dsh.yaml': fileOf(
      { reuse: true },
      {
        leaks: { model: probing({ do: 'timer' }) },
        'runs out': { model: [{ tool: 'probe', input: { do: 'count' } }] },
      },
    ),
  })
})

test.for(Object.entries({ ...inOneProcess, ...alone }))(
  '%s is caught, and its cause named',
  ([name, [, check, cause]]) => {
    expect(run.exitCode).toBe(1)
    expect(Object.keys(run.failures(name))).toEqual([check])
    expect(run.failures(name)[check].observed).toMatch(cause)
  },
)

test.for(Object.keys(passing))('%s passes', (name) => {
  expect(run.failures(name)).toEqual({})
})

test("a reply left over is placed at its own line, also a named rule's", () => {
  const lines = SHARED.split('\n')
  for (const [name, text] of [
    ['a reply left over', 'More.'],
    ["a named rule's reply left over", 'Spare.'],
  ]) {
    const line = lines.findIndex((one) => one.endsWith(text)) + 1
    expect(JSON.stringify(run.failures(name))).toContain(`shared.dsh.yaml:${line}`)
  }
})

test('a request with no reply left fails', () => {
  expect(run.failures('runs out')['the script was used up'].observed).toContain('no step left')
})

test('a leak of a shared process fails the file, once', () => {
  const [file, ...others] = run.results.filter(({ id }) => id.includes('(shared process'))
  expect(others).toEqual([])
  expect(file).toMatchObject({ id: expect.stringMatching(/^leak\.dsh\.yaml\//), status: 'fail' })
  expect(run.failures(file.claim)[ENDED].observed).toContain('A timer is left open')
})
