import { callTool, defineContract, defineScene } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { GREET } from '../../support/automation/greet.ts'
import { dialogueOf } from '../../support/automation/model.ts'

const source = 'packages/bundle/headless/README.md'

const ANSWER = '  Greeted:\n\n- Zoë 张\n'
const greeting = callTool('greet', { who: 'Zoë' }, { text: 'Let me see.' })
const replies: Reply[] = [greeting, callTool('no_such_tool'), ANSWER]

const worked = defineScene({
  setup: { profile: 'bare', plugins: [GREET], files: { 'project/notes.txt': '' }, model: replies },
  given: { words: ['Greet', 'Zoë', '"张"'], cwd: 'project' },
  async play({ dsh, given }) {
    const run = await dsh.headless(undefined, { args: given.words, cwd: given.cwd })
    return { run, logs: dsh.sessions(), project: dsh.workspace.at('project') }
  },
})

export default [
  defineContract({
    id: 'headless/task-words',
    claim: 'The words of the command line, joined by spaces, reach the model as one message.',
    source,
    needs: ['headless'],
    scene: worked,
    judge({ seen: { run }, check }) {
      check('task').equal(dialogueOf(run.requests[0]), ['Greet Zoë "张"'])
    },
    control: { why: 'A word is left out.', given: { words: ['Greet', 'Zoë'] }, mustFail: ['task'] },
  }),

  defineContract({
    id: 'headless/last-answer',
    claim: 'After several steps, stdout is the last text alone, unchanged: no earlier remark and no tool output.',
    source,
    needs: ['headless'],
    scene: worked,
    judge({ seen: { run }, check }) {
      check('tool-ran').equal(run.calls[0]?.result, 'Hello, Zoë!')
      check('stdout').equal(run.stdout, '  Greeted:\n\n- Zoë 张\n\n')
    },
    control: {
      why: 'The last text repeats the earlier remark.',
      setup: { model: [greeting, `Let me see.${ANSWER}`] },
      mustFail: ['stdout'],
    },
  }),

  defineContract({
    id: 'headless/tool-failure-exits-0',
    claim: 'A turn in which a tool call failed still exits 0.',
    source,
    hazard: 'Exit 0 says only that the model stopped by itself. Check the result of the work, or the tool results.',
    needs: ['headless'],
    scene: worked,
    judge({ seen: { run }, check }) {
      const failed = run.calls.filter(({ error }) => error).map(({ tool }) => tool)
      check('failed-calls').equal(failed, ['no_such_tool'])
      check('exit').equal(run.exit, 0)
    },
    control: {
      why: 'The provider fails after the tool did.',
      setup: { model: [callTool('no_such_tool'), { status: 401 }] },
      mustFail: ['exit'],
    },
  }),

  defineContract({
    id: 'headless/stored-session',
    claim: "A run leaves one whole session log, under a new id and the process's folder.",
    source,
    needs: ['headless'],
    scene: worked,
    judge({ seen: { run, logs, project }, check }) {
      check('logs').equal(logs.length, 1)
      check('id').matches(logs[0]?.header.id, /^session-[\da-f-]{32,}$/)
      check('folder').equal(logs[0]?.header.cwd, project, "the process's folder")
      check('answer').equal(run.final, ANSWER)
      check('whole').equal({ end: run.end?.kind, cutOff: logs[0]?.cutOff }, { end: 'completed', cutOff: false })
    },
    control: { why: 'It runs in another folder.', given: { cwd: '.' }, mustFail: ['folder'] },
  }),

  defineContract({
    id: 'headless/silent-last-step',
    claim: 'When the last step has no text, stdout is the text before it.',
    source,
    needs: ['headless'],
    setup: { profile: 'bare', plugins: [GREET], model: [greeting, { reasoning: 'Nothing to add.' }] },
    async run({ dsh, check }) {
      const run = await dsh.headless('Greet Zoë.')
      check('exit').equal(run.exit, 0)
      check('stdout').equal(run.stdout, 'Let me see.\n')
    },
    control: { why: 'The last step has text.', setup: { model: [greeting, 'Done.'] }, mustFail: ['stdout'] },
  }),
]
