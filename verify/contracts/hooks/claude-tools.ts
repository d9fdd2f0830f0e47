import { callTool, type Contract, defineContract, defineScene, type DshOptions, type Run } from 'dsh-kit'
import { BLOCK, bridge, hook, hooksFile, prints, withShell } from '../../support/core/hooks.ts'
import { markersRow } from '../../support/core/rows.ts'
import { logged, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/hooks/hooks-claude-code/README.md'

const decides = (permissionDecision: string): string =>
  prints({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision,
      permissionDecisionReason: `I ${permissionDecision}`,
    },
  })

/** Each tool has hooks of its own. */
const TOOLS = [
  'blocked',
  'watched',
  'voted',
  'unsure',
  'reviewed',
  'crashing',
  'slow',
  'write',
  'halted',
  'unguarded',
] as const
type Tool = (typeof TOOLS)[number]

const files = hooksFile({
  PreToolUse: [
    hook('other|blocked', BLOCK),
    hook('watch.*', 'cat > payload.json'),
    hook('voted', decides('allow')),
    hook('voted', decides('deny')),
    hook('voted', decides('allow')),
    hook('unsure', decides('ask')),
    hook('crashing', 'echo not today >&2; exit 1'),
    hook('crashing', 'no-such-command-here'),
    hook('slow', `sleep 30; ${BLOCK}`, { timeout: 0.1 }),
    hook('Write', BLOCK),
    hook('halted', prints({ continue: false, stopReason: 'stop now' })),
  ],
  PostToolUse: [hook('reviewed', BLOCK)],
})

const scene = defineScene({
  setup: { ...withShell(bridge('claude-code'), bridge('claude-code', 'missing.json'), markersRow(...TOOLS)), files },
  async play({ dsh }) {
    const scripts = Object.fromEntries(TOOLS.map((tool) => [tool, thenDone(callTool(tool, { text: 'go' }))]))
    const runs = await sessionEach<Tool>(dsh, scripts as Record<Tool, ReturnType<typeof thenDone>>)
    return { ...runs, payload: JSON.parse(dsh.workspace.read('payload.json') ?? '{}'), cwd: dsh.workspace.path }
  },
})

const noHooks: DshOptions = { files: hooksFile({}) }
const exitCodes = (run: Run): unknown[] => logged(run, 'hook/result', 'exitCode')

/** A set-up that looks as if it would stop the tool, and does not. */
function failsOpen(
  words: { id: string; claim: string; hazard: string },
  tool: Tool,
  exits: unknown[],
  file?: string,
): Contract {
  return defineContract({
    ...words,
    source,
    needs: ['hooks'],
    scene,
    judge({ seen, check }) {
      check('bridge-at-work').equal(exitCodes(seen.blocked), [2])
      check('hook-exits').equal(exitCodes(seen[tool]), exits)
      check('tool-ran').equal(seen.notes(tool), ['go'])
      check('unnoticed').equal([...toldModel(seen[tool]), seen[tool].final], [`${tool} ran`, 'Done.'])
    },
    control: {
      why: 'A sound hook for the tool exits 2.',
      setup: { files: hooksFile({ PreToolUse: [hook(tool, BLOCK)] }, file) },
      mustFail: ['hook-exits', 'tool-ran', 'unnoticed'],
    },
  })
}

export default [
  defineContract({
    id: 'hooks/exit-2-blocks',
    claim:
      'A Claude Code `PreToolUse` hook that exits 2 stops the tool; the model gets its stderr, and the log its decision.',
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { blocked, notes }, check }) {
      check('not-run').equal(notes('blocked'), [])
      check('told').equal(toldModel(blocked), ['Error: not today'])
      check('invoked').equal(logged(blocked, 'hook/invoked', 'point'), ['PreToolUse'])
      check('decision').equal([...logged(blocked, 'hook/result', 'decision'), ...exitCodes(blocked)], ['block', 2])
    },
    control: { why: 'There is no hook.', setup: noHooks, mustFail: ['not-run', 'told', 'invoked', 'decision'] },
  }),

  defineContract({
    id: 'hooks/payload',
    claim:
      'A Claude Code hook runs in the workspace, with the event, the session, the tool and its arguments as JSON on stdin.',
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { watched, payload, cwd }, check }) {
      check('call').equal(
        [payload.hook_event_name, payload.tool_name, payload.tool_input],
        ['PreToolUse', 'watched', { text: 'go' }],
      )
      check('place').equal(
        [payload.session_id, payload.tool_use_id, payload.cwd],
        [watched.sessionId, watched.calls[0]?.id, cwd],
        'the session, the call and the workspace',
      )
      check('exit-0-allows').equal(toldModel(watched), ['watched ran'])
    },
    control: { why: 'There is no hook.', setup: noHooks, mustFail: ['call', 'place'] },
  }),

  defineContract({
    id: 'hooks/deny-outranks-allow',
    claim: 'A hook can deny by JSON on stdout, and its denial stands though hooks before and after it allow.',
    source: 'packages/hooks/hook-protocol/README.md',
    needs: ['hooks'],
    scene,
    judge({ seen: { voted, notes }, check }) {
      check('votes').equal(logged(voted, 'hook/result', 'decision'), ['allow', 'deny', 'allow'])
      check('not-run').equal(notes('voted'), [])
      check('told').equal(toldModel(voted), ['Error: I deny'])
    },
    control: {
      why: 'The only hook allows.',
      setup: { files: hooksFile({ PreToolUse: [hook('voted', decides('allow'))] }) },
      mustFail: ['votes', 'not-run', 'told'],
    },
  }),

  defineContract({
    id: 'hooks/ask-needs-approval',
    claim:
      'When a Claude Code hook answers `ask`, the call needs an approval, and with nobody to give one it does not run.',
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { unsure, notes }, check }) {
      check('not-run').equal(notes('unsure'), [])
      check('told').equal(toldModel(unsure), ['Error: I ask'])
    },
    control: {
      why: 'The call is approved.',
      setup: { rows: ['subprocess', 'approval'], approvals: 'allow' },
      mustFail: ['not-run', 'told'],
    },
  }),

  defineContract({
    id: 'hooks/post-tool-feedback',
    claim: 'A `PostToolUse` hook that exits 2 replaces the result with its stderr, after the tool has run.',
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { reviewed, notes }, check }) {
      check('tool-ran').equal(notes('reviewed'), ['go'])
      check('told').equal([...toldModel(reviewed), reviewed.calls[0]?.error], ['not today', true])
    },
    control: { why: 'There is no hook.', setup: noHooks, mustFail: ['told'] },
  }),

  failsOpen(
    {
      id: 'hooks/crash-fails-open',
      claim: 'A hook that exits 1, or whose command is not found, lets the tool run.',
      hazard: 'Only exit 2 blocks. End the command with `|| exit 2`.',
    },
    'crashing',
    [1, 127],
  ),
  failsOpen(
    {
      id: 'hooks/timeout-fails-open',
      claim: 'A hook that runs past its `timeout` is stopped, and the tool runs.',
      hazard: 'Limit the time inside the command, as in `timeout 5 check.sh || exit 2`.',
    },
    'slow',
    [undefined],
  ),
  failsOpen(
    {
      id: 'hooks/matcher-is-case-sensitive',
      claim: "Matchers are case-sensitive, so Claude Code's `Write` misses DSH's `write` and never runs.",
      hazard: "DSH's tool names are lower case. Write matchers as `Write|write`.",
    },
    'write',
    [],
  ),
  failsOpen(
    {
      id: 'hooks/continue-false-ignored',
      claim: 'A hook that prints `{"continue": false}` stops neither the tool nor the turn.',
      hazard: 'Block with exit 2 instead.',
    },
    'halted',
    [0],
  ),
  failsOpen(
    {
      id: 'hooks/missing-config-fails-open',
      claim: 'When `configPath` names no file, DSH boots and runs its tools with none of those hooks.',
      hazard: 'Give an absolute path, and test that a call which should be blocked is.',
    },
    'unguarded',
    [],
    'missing.json',
  ),
]
