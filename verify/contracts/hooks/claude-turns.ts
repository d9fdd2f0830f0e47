import { defineContract, defineScene } from 'dsh-kit'
import { BLOCK, bridge, hook, hooksFile, prints, withShell } from '../../support/core/hooks.ts'
import { historyText, logged, sessionEach } from '../../support/core/sessions.ts'

const source = 'packages/hooks/hooks-claude-code/README.md'

const onTask = (task: string, command: string): object =>
  hook('', `if grep -q '"prompt":"${task}"'; then ${command}; fi`)
const addContext = prints({
  hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: 'It is raining.' },
})

const files = hooksFile({
  UserPromptSubmit: [onTask('refused', BLOCK), onTask('informed', addContext), onTask('hasty', 'touch unfinished')],
  Stop: [hook('', `if rm unfinished; then echo Run the tests first. >&2; exit 2; fi`)],
})

const scene = defineScene({
  setup: { ...withShell(bridge('claude-code')), files },
  play: ({ dsh }) => sessionEach(dsh, { refused: ['Hi.'], informed: ['Hi.'], hasty: () => 'Finished.' }),
})

const noHooks = { why: 'There is no hook.', setup: { files: hooksFile({}) } }

export default [
  defineContract({
    id: 'hooks/prompt-blocked',
    claim: 'A `UserPromptSubmit` hook that exits 2 keeps the task from the model, and the turn ends as `blocked`.',
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { refused }, check }) {
      check('requests').equal(refused.requests.length, 0)
      check('turn-end').equal(refused.end?.kind, 'blocked')
    },
    control: { ...noHooks, mustFail: ['requests', 'turn-end'] },
  }),

  defineContract({
    id: 'hooks/prompt-context',
    claim:
      "A `UserPromptSubmit` hook's `additionalContext` follows the task, and is logged as the bridge's words, not the user's.",
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { informed }, check, line }) {
      check('sent').equal(historyText(informed.requests[0]), 'informed\nIt is raining.')
      check('sources').equal(logged(informed, 'user/message', 'source'), [
        { kind: 'user' },
        line.pick({ '0.2': { kind: 'hooks-claude-code' }, '0.1': { kind: 'plugin', plugin: 'hooks-claude-code' } }),
      ])
    },
    control: { ...noHooks, mustFail: ['sent', 'sources'] },
  }),

  defineContract({
    id: 'hooks/stop-continues-turn',
    claim: 'A `Stop` hook that exits 2 sends its stderr to the model, which takes another step in the same turn.',
    source,
    needs: ['hooks'],
    scene,
    judge({ seen: { hasty }, check }) {
      check('last-messages').equal(
        hasty.requests.map(({ messages }) => messages.at(-1)?.text),
        ['hasty', 'Run the tests first.'],
      )
      check('turns').equal(logged(hasty, 'turn/end', 'reason'), [{ kind: 'completed' }])
    },
    control: { ...noHooks, mustFail: ['last-messages'] },
  }),
]
