// On 0.1 a task lives in its session's log, and only the model can list or delete one.
import { callTool, type Dsh, say } from 'dsh-kit'
import { DUE_IN_SECONDS, type ScheduleGrader } from '../../../09-automation/grader/schedule.ts'
import { account, ofType, printed, programMs, runProgram, witness } from '../../../09-automation/grader/support.ts'

export async function gradeLife(grader: ScheduleGrader, dsh: Dsh): Promise<void> {
  const { step, random } = grader
  const { plugin, seen } = witness(grader, dsh)
  const note = random.token()
  const repeating = Array.from({ length: random.int(1, 3) }, () => ({ prompt: random.token(), every_seconds: 3600 }))
  const tasks = [...repeating, { prompt: note, after_seconds: DUE_IN_SECONDS }]
  const processAt: { created?: number; listed?: number } = {}
  dsh.model.script((request) => {
    if (request.results.length > 0) return say('Done.')
    const newest = request.messages.findLast(({ text }) => text === request.user || text.startsWith('[SCHEDULE'))
    const [, verb, object] = /^(Set|List|Delete) (\S+?)\.?(?: |$)/.exec(newest?.text ?? '') ?? []
    if (verb === 'Set') processAt.created = seen('started').at(-1)?.pid
    if (verb === 'List') processAt.listed = seen('started').at(-1)?.pid
    if (verb === 'Set') return { calls: tasks.map((task) => ({ tool: 'schedule_create', input: task })) }
    if (verb === 'List') return callTool('schedule_list')
    return verb === 'Delete' ? callTool('schedule_delete', { id: object }) : say('Noted.')
  })
  const exit = await runProgram(grader, dsh, '4-schedule/remind.ts', {
    shell: { plugins: [plugin] },
    timeoutMs: 2 * programMs(grader),
    ifStuck: 'Stop each DSH that you start, and clear the timer in waitFor.',
  })

  const events = dsh.sessions().flatMap((log) => log.events)
  step('restarted', 'Await web.stop(), then set `web` to a new startWeb(patch), before you list.').holds(
    processAt.listed !== processAt.created,
    'one process creates the tasks, and another lists them',
    processAt.created ? 'one process did both' : account(exit),
  )
  step('restarted', 'Tasks belong to a session: use the same id after the restart.').holds(
    repeating.every(({ prompt }) => printed(exit, 'found').some((line) => line.includes(prompt))),
    `a "found:" line for each of ${repeating.map(({ prompt }) => prompt).join(', ')}`,
    account(exit),
  )
  const reminders = ofType(events, 'user/message').filter(({ data }) => JSON.stringify(data.content).includes(note))
  step(
    'fired',
    'Give undefined until the history has the reminder, and then its text. Your prompts are there too.',
  ).holds(
    reminders.length === 1 &&
      printed(exit, 'fired').length === 1 &&
      exit.stdout.split('fired: ')[1]?.includes(note) === true,
    `one reminder in the session, and after "fired:" its text, which holds "${note}"`,
    `${reminders.length} in the session | ${account(exit)}`,
  )
  const deletions = ofType(events, 'tool/result').filter(({ data }) => JSON.stringify(data).includes('deleted\\":true'))
  step('deleted', 'Ask `Delete ${id}.` for each listed task whose kind is "every".').holds(
    exit.exit === 0 && deletions.length === repeating.length,
    `exit 0, and ${repeating.length} deleted`,
    `${deletions.length} deleted | ${account(exit)}`,
  )
}
