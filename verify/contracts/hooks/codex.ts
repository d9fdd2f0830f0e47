import { callTool, defineContract, defineScene } from 'dsh-kit'
import { BLOCK, bridge, hook, hooksFile, prints, withShell } from '../../support/core/hooks.ts'
import { markersRow, pluginRow } from '../../support/core/rows.ts'
import { logged, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/hooks/hooks-codex/README.md'
const ASK = prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask' } })
const preToolUse = (...hooks: object[]): { files: Record<string, string> } => ({
  files: hooksFile({ PreToolUse: hooks }),
})

const scene = defineScene({
  setup: (line) => ({
    ...withShell(
      bridge('codex'),
      ...line.pick({ '0.2': [], '0.1': [pluginRow('hooks/bash-alias')] }),
      markersRow('blocked', 'watched', 'unsure'),
    ),
    ...preToolUse(
      hook('lock', BLOCK),
      hook('watched', 'cat >> payloads; echo >> payloads'),
      hook('unsure', 'exit 1'),
      hook('unsure', ASK),
      hook('unsure', BLOCK, { async: true }),
    ),
  }),
  given: {
    blocked: thenDone(callTool('blocked')),
    watched: thenDone(callTool('watched', { command: 'ls', text: 'a' }), callTool('watched', { text: 'b' })),
    unsure: thenDone(callTool('unsure')),
  },
  async play({ dsh, given }) {
    const runs = await sessionEach(dsh, given)
    const lines = dsh.workspace.read('payloads')?.split('\n').filter(Boolean) ?? []
    return { ...runs, payloads: lines.map((line) => JSON.parse(line)) }
  },
})

export default [
  defineContract({
    id: 'hooks/codex-exit-2-blocks',
    claim: {
      '0.2': 'A Codex `PreToolUse` hook whose pattern occurs in the name blocks a tool by exit 2.',
      '0.1':
        'With `shell` also offered as `bash`, a Codex `PreToolUse` hook whose pattern occurs in the name blocks a tool by exit 2.',
    },
    source,
    needs: ['hooks-codex'],
    scene,
    judge({ seen: { blocked, notes }, check }) {
      check('not-run').equal(notes('blocked'), [])
      check('told').equal(toldModel(blocked), ['Error: not today'])
      check('logged').equal(logged(blocked, 'hook/invoked', 'dialect'), ['codex'])
    },
    control: { why: 'The hook exits 0.', setup: preToolUse(hook('lock', 'true')), mustFail: ['not-run', 'told'] },
  }),

  defineContract({
    id: 'hooks/codex-sees-only-command',
    claim: "A Codex hook gets the tool's name and its `command` argument, and none of its other arguments.",
    source,
    hazard:
      'It cannot see which file `write` or `edit` touches. Use the Claude Code bridge or a `tools/pre-execute` plugin.',
    needs: ['hooks-codex'],
    scene,
    judge({ seen: { payloads }, check }) {
      check('names').equal(
        payloads.map((payload) => payload.tool_name),
        ['watched', 'watched'],
      )
      check('inputs').equal(
        payloads.map((payload) => payload.tool_input),
        [{ command: 'ls' }, { command: '' }],
      )
    },
    control: { why: 'There is no hook.', setup: preToolUse(), mustFail: ['names', 'inputs'] },
  }),

  defineContract({
    id: 'hooks/codex-fails-open',
    claim: 'The tool runs when a Codex hook exits 1 or answers `ask`, and an `async` hook is never run.',
    source,
    hazard: 'Only a synchronous hook that exits 2 or denies will block. End the command with `|| exit 2`.',
    needs: ['hooks-codex'],
    scene,
    judge({ seen: { unsure }, check }) {
      check('hook-exits').equal(logged(unsure, 'hook/result', 'exitCode'), [1, 0])
      check('tool-ran').equal(toldModel(unsure), ['unsure ran'])
    },
    control: {
      why: 'The hook exits 2.',
      setup: preToolUse(hook('unsure', BLOCK)),
      mustFail: ['hook-exits', 'tool-ran'],
    },
  }),
]
