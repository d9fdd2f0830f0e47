import { defineContract, fault, say } from 'dsh-kit'
import { disable } from '../../support/core/rows.ts'
import { stockRun } from '../../support/core/stock-run.ts'
import { offered } from '../../support/core/sessions.ts'

const source = 'packages/bundle/headless/README.md'

const STOCK_TOOLS = {
  '0.2':
    'bash create_goal edit exit_plan_mode get_goal glob grep interrupt_agent job_kill job_list job_output list_agents ' +
    'read read_image send_message skill subagent subagent_fork todo_write update_goal web_fetch web_search workflow ' +
    'working_directory write',
  '0.1':
    'bash create_goal edit exit_plan_mode get_goal glob grep interrupt_agent job_kill job_list job_output list_agents ' +
    'ralph read read_image send_message skill str_replace_editor subagent subagent_fork todo_write update_goal ' +
    'web_search workflow write',
}

export default [
  defineContract({
    id: 'headless/completed-turn',
    claim: 'A completed turn exits 0 by itself, with only the answer on stdout.',
    source,
    needs: ['headless'],
    scene: stockRun,
    judge({ seen: { run }, check }) {
      check('exit').equal(run.exit, 0)
      check('stdout').equal(run.stdout, 'Forty-two.\n')
      check('turn-end').equal(run.end?.kind, 'completed')
      check('no-error').excludes(run.stderr.replace('dsh: reasoning:', ''), 'dsh: ')
      check('hangs').equal(run.hangs, false)
    },
    control: {
      why: 'The provider refuses the key.',
      given: { answer: fault('auth_error') },
      mustFail: ['exit', 'stdout', 'turn-end'],
    },
  }),

  defineContract({
    id: 'headless/reasoning-off-stdout',
    claim: "The model's reasoning is logged in the session and stays off stdout.",
    source,
    needs: ['headless'],
    scene: stockRun,
    judge({ seen: { run }, check }) {
      const blocks = run.events.flatMap(({ type, data }) => (type === 'assistant/message' ? data.message.content : []))
      check('logged').equal(blocks.find(({ type }) => type === 'reasoning')?.text, 'Six sevens.')
      check('stdout').excludes(run.stdout, 'Six sevens.')
    },
    control: {
      why: 'The model sends the same words as text.',
      given: { answer: 'Six sevens. Forty-two.' },
      mustFail: ['logged', 'stdout'],
    },
  }),

  defineContract({
    id: 'headless/temporary-folder-stays',
    claim: 'Each run leaves a `dsh-spill-*` folder in the temporary folder, even if it stored nothing there.',
    source: 'packages/spill/spill-local/README.md',
    hazard: 'Set `TMPDIR` to a folder that you delete after the run. Long tool output is stored there too.',
    needs: ['headless'],
    scene: stockRun,
    judge({ seen: { run, leftInTemp }, check }) {
      check('exit').equal(run.exit, 0)
      check('left').equal(leftInTemp.filter((name) => name.startsWith('dsh-spill-')).length, 1)
    },
    control: {
      why: 'The row that stores long output is off.',
      setup: { patches: [disable('spill-local')] },
      mustFail: ['left'],
    },
  }),

  defineContract({
    id: 'headless/failed-turn',
    claim: 'A failed turn exits exactly 1, with `dsh: CODE: message` on stderr and not on stdout.',
    source,
    needs: ['headless'],
    setup: { profile: 'bare', model: [{ status: 401, message: 'no entry' }] },
    async run({ dsh, check }) {
      const run = await dsh.headless('Say hi.')
      check('exit').equal(run.exit, 1)
      check('stderr').matches(run.stderr, /^dsh: AUTH: .*no entry/m)
      check('stdout').equal(run.stdout.trim(), '')
    },
    control: { why: 'The model answers.', setup: { model: ['Hi.'] }, mustFail: ['exit', 'stderr', 'stdout'] },
  }),

  defineContract({
    id: 'headless/token-limit',
    claim: 'An answer cut off at the token limit exits 1, with the part on stdout and no reason on stderr.',
    source,
    hazard: 'Trust stdout only after exit 0. The reason, `max-tokens`, is in the `turn/end` event of the session log.',
    needs: ['headless'],
    setup: { profile: 'bare', model: [say('The first half', { stop: 'max_tokens' })] },
    async run({ dsh, check }) {
      const run = await dsh.headless('Write an essay.')
      check('exit').equal(run.exit, 1)
      check('stdout').equal(run.stdout, 'The first half\n')
      check('stderr').excludes(run.stderr, 'dsh: ')
      check('turn-end').equal(run.end?.kind, 'max-tokens')
    },
    control: { why: 'The model finishes.', setup: { model: ['The first half'] }, mustFail: ['exit', 'turn-end'] },
  }),

  defineContract({
    id: 'headless/stderr',
    claim: {
      '0.2': "The stderr of a sound run is the model's reasoning, under a heading, and nothing else.",
      '0.1': 'The stderr of a sound run is empty.',
    },
    source,
    needs: ['headless'],
    scene: stockRun,
    judge({ seen: { run }, check, line }) {
      check('stderr').equal(run.stderr, line.pick({ '0.2': 'dsh: reasoning:\nSix sevens.\n', '0.1': '' }))
    },
    control: { why: 'The provider refuses the key.', given: { answer: fault('auth_error') }, mustFail: ['stderr'] },
  }),

  defineContract({
    id: 'headless/stock-tools',
    claim: 'The stock profile offers the model exactly the tools of its line.',
    source: 'packages/bundle/base/README.md',
    needs: ['headless'],
    scene: stockRun,
    judge({ seen: { run }, check, line }) {
      check('tools').equal(offered(run.requests[0])?.join(' '), line.pick(STOCK_TOOLS))
    },
    control: { why: 'The row of one tool is off.', setup: { patches: [disable('tool-todo')] }, mustFail: ['tools'] },
  }),

  defineContract({
    id: 'headless/confined-by-default',
    claim: 'With nothing set, the stock profile refuses a write outside the workspace.',
    source,
    needs: ['headless'],
    scene: stockRun,
    judge({ seen: { run, wroteOutside }, check }) {
      check('written').equal(wroteOutside, false)
      check('told').includes(run.calls[0]?.result, 'denied under workspace-write mode')
    },
    control: {
      why: 'The preset is `danger-full-access`.',
      setup: { permission: 'danger-full-access' },
      mustFail: ['written', 'told'],
    },
  }),
]
