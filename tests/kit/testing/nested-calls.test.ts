import { openDsh } from 'dsh-kit'
import { beforeAll, expect, test } from 'vitest'
import { lineOf } from '../../../kit/harness/survey/line.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'
import { programCalls } from '../../../kit/harness/session/nested-calls.ts'
import { scratch } from '../../support/cli.ts'
import { fileOf, PROBE, probing, testFiles } from './scenario-run.ts'

const ERRORS = 'no unexpected tool error'
const FAILING = { do: 'throw', text: 'deep trouble' }
const SAYING = { do: 'say', text: 'fine' }

const setUp = {
  rows: [
    ...(await lineOf(await resolveRuntime('0.1.0-rc.8'))).core.rows.subagents,
    'tool-subagent-fork',
    'code-runtime',
  ],
  patches: [{ id: 'tools', config: { mode: 'both' } }],
}
const hire = (prompt, tool = 'subagent') => ({
  tool,
  input: { description: 'Help', prompt, run_in_background: false },
})
const delegating = (...inputs) => ({
  rules: [
    { when: { user: '/^Child/' }, replies: [hire('Grandchild'), 'Done.'] },
    { when: { user: '/^Grandchild/' }, replies: probing(...inputs) },
  ],
  replies: [hire('Child'), 'Done.'],
})
const forking = (...replies) => ({
  rules: [{ when: { user: '/^Copy/' }, replies }],
  replies: [hire('Copy', 'subagent_fork'), 'Done.'],
})
const programming = (input) => [
  {
    tool: 'run_code',
    input: { description: 'Try', code: `await tools.probe(${JSON.stringify(input)}).catch(() => {})` },
  },
  'Done.',
]

const failing = {
  "a grandchild's tool error": [
    { model: delegating(FAILING) },
    ERRORS,
    /probe failed in a.*deep trouble \[tool-error\]\n.*"nestedCalls"/,
  ],
  'a tool error that a program catches': [{ model: programming(FAILING) }, ERRORS, 'deep trouble'],
  "a subagent's call of a banned tool": [
    { model: delegating(SAYING), expect: { neverCalled: 'probe' } },
    'neverCalled',
    'called: subagent, probe',
  ],
  "a program's call of a banned tool": [
    { model: programming(SAYING), expect: { neverCalled: 'probe' } },
    'neverCalled',
    'called: run_code, probe',
  ],
  'one call for two entries': [
    { model: delegating(SAYING), expect: { nestedCalls: ['probe', 'probe'] } },
    'nestedCalls[1]',
    'subagent, probe',
  ],
}
const passing = {
  'expected calls in another order': {
    model: delegating(FAILING, SAYING),
    expect: { nestedCalls: ['probe', { tool: 'probe', error: 'Error: deep trouble' }, 'subagent'] },
  },
  "a program's expected call": {
    model: programming(SAYING),
    expect: { calls: ['run_code'], nestedCalls: [{ tool: 'probe', input: SAYING, result: 'fine' }] },
  },
  "a fork, which is not blamed for its parent's calls": {
    task: undefined,
    turns: [
      { task: 'Fail.', model: probing(FAILING), expect: { calls: [{ tool: 'probe', error: true }] } },
      { task: 'Fork.', model: forking('Hi.') },
    ],
    expect: { nestedCalls: [] },
  },
}

let run
beforeAll(async () => {
  const scenarios = Object.fromEntries(Object.entries(failing).map(([name, [scenario]]) => [name, scenario]))
  run = await testFiles({ 'nested.dsh.yaml': fileOf({ ...setUp, reuse: true }, { ...scenarios, ...passing }) })
})

test.for(Object.entries(failing))('%s fails', ([name, [, check, cause]]) => {
  expect(Object.keys(run.failures(name))).toEqual([check])
  expect(run.failures(name)[check].observed).toMatch(cause)
})

test.for(Object.keys(passing))('%s passes', (name) => {
  expect(run.failures(name)).toEqual({})
})

const SMALL = { profile: 'bare', rows: setUp.rows }
const drivers = {
  headless: (dsh) => dsh.headless('Go.', SMALL),
  web: async (dsh) => (await dsh.web()).run('Go.'),
  sdk: async (dsh) => (await dsh.sdk(SMALL)).run('Go.'),
}

test.concurrent.for(Object.keys(drivers))("a Run of %s holds its subagents' calls", async (driver) => {
  using folder = scratch({ 'probe.js': PROBE })
  await using dsh = await openDsh({ plugins: [folder.at('probe.js')], model: delegating(FAILING) })
  const delegated = await drivers[driver](dsh)
  expect(delegated.nestedCalls).toMatchObject([
    { tool: 'subagent', error: false },
    { tool: 'probe', input: FAILING, error: true },
  ])
  await expect(dsh.assert(delegated)).rejects.toThrow('probe failed in a subagent')
})

test("a stored fork's copy of its parent's calls is not its own, nor are an earlier run's", async () => {
  using folder = scratch({ 'probe.js': PROBE })
  await using dsh = await openDsh({ ...SMALL, plugins: [folder.at('probe.js')], model: delegating(FAILING) })
  const { sessionId } = await dsh.headless('Go.')
  dsh.model.script(forking(...probing(SAYING)))
  const { nestedCalls } = await dsh.headless('Fork.', { sessionId })
  expect(nestedCalls).toMatchObject([{ tool: 'probe', input: SAYING }])
})

test("0.2's events of a program are read, and a call that never ended has no result", () => {
  const [first, second] = ['p:1', 'p:2'].map((subCallId) => ({ subCallId, name: 'read', arguments: { path: 'a' } }))
  const failure = { isError: true, error: { code: 'ABORTED' }, content: [{ type: 'text', text: 'No.' }] }
  const events = [
    { type: 'tool/ptc-dispatch-start', data: first },
    { type: 'tool/ptc-dispatch-start', data: second },
    { type: 'tool/ptc-dispatch', data: { ...first, ...failure } },
  ]
  expect(programCalls(events)).toEqual([
    { id: 'p:1', tool: 'read', input: { path: 'a' }, result: 'No.', error: true, code: 'ABORTED' },
    { id: 'p:2', tool: 'read', input: { path: 'a' }, result: undefined, error: false },
  ])
})
