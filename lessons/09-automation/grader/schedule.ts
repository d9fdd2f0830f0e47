import { definePart, type Dsh, type Grader, type Part, say } from 'dsh-kit'
import type { Trial, Trials } from '../probes/try-wait.ts'
import { account, openOnMessages, printed, programMs, runProgram, witness } from './support.ts'

const STEPS = {
  mounted: 'with your patch, the model is offered the schedule tools',
  waits: 'waitFor gives what a look finds, and never gives up early',
  deadline: 'waitFor gives up by the clock, however slow the looks are',
  restarted: 'a second DSH process finds the tasks',
  fired: 'the due reminder fires once, and is printed',
  deleted: 'the repeating tasks are deleted',
}
export type ScheduleGrader = Grader<keyof typeof STEPS>

export const DUE_IN_SECONDS = 4

/** The part, given how to grade remind.ts, which differs between editions. */
export function scheduleWith(life: typeof gradeLife): Part {
  return definePart({
    name: 'schedule',
    title: 'Schedules',
    edit: ['4-schedule/remind.ts', '4-schedule/wait.ts', '4-schedule/schedule.patch.yml'],
    needs: ['web', 'schedule'],
    steps: STEPS,
    async grade(grader) {
      const dsh = await openOnMessages(grader, { model: [say('Hello.')] })
      if ((await gradePatch(grader, dsh)) && (await gradeWait(grader, dsh))) await life(grader, dsh)
    },
  })
}

async function gradePatch({ step, file }: ScheduleGrader, dsh: Dsh): Promise<boolean> {
  const web = await dsh.web({ patches: [file('4-schedule/schedule.patch.yml')] })
  const { requests } = await web.run('Hello?')
  await web.stop()
  return step(
    'mounted',
    'The tools are a package of their own. Use `insert`: an entry with only an id changes a row.',
  ).holds(
    requests[0]?.tools.some(({ name }) => name === 'schedule_create') === true,
    'schedule_create is among the tools',
    `${requests[0]?.tools.length ?? 0} tools, and it is not one of them`,
  )
}

async function gradeWait({ step, random, probe, file }: ScheduleGrader, dsh: Dsh): Promise<boolean> {
  const [timeoutMs, value] = [random.int(500, 800), random.token()]
  const args = [probe('try-wait'), file('4-schedule/wait.ts'), String(timeoutMs), value]
  const exit = await dsh.spawn({ command: process.execPath, args }).exited()
  if (exit.exit !== 0) throw new Error(`4-schedule/wait.ts could not run: ${account(exit)}`)
  const { found, zero, instant, slow, stuck }: Trials = JSON.parse(exit.stdout.split('\n').at(-1) ?? '')
  const told = ({ ending, ms, looks }: Trial): string => `${ending} after ${ms} ms and ${looks} looks`
  return (
    step('waits', 'Look again while a look gives undefined, and return anything else.').equal(found.value, value) &&
    step('waits', 'Only undefined means "nothing yet". 0, false and \'\' are answers.').holds(
      zero.value === 0,
      'it gives 0 when a look finds 0',
      told(zero),
    ) &&
    step('waits', 'A count of attempts runs out early when the looks are quick. Go by the clock.').holds(
      // Node rounds a timer to whole milliseconds.
      instant.ending === 'rejected' && instant.ms >= timeoutMs - 5,
      `with instant looks that find nothing, it rejects once ${timeoutMs} ms have passed`,
      told(instant),
    ) &&
    step('deadline', 'That is a count of attempts: it ignores the time that a look takes. Set one timer.').holds(
      slow.ending === 'rejected' && slow.looks <= 2,
      `when one look takes more than the whole ${timeoutMs} ms, it rejects with at most one more look`,
      told(slow),
    ) &&
    step('deadline', 'A check between looks never runs if a look hangs. Race each look against the deadline.').holds(
      stuck.ending === 'rejected',
      `when a look never answers, it rejects after ${timeoutMs} ms`,
      told(stuck),
    ) &&
    step('deadline', 'Losing a race does not stop a loop. End the loop itself at the deadline.').holds(
      instant.lateLooks <= 1,
      'it stops looking once it has rejected',
      `${instant.lateLooks} more looks`,
    )
  )
}

export async function gradeLife(grader: ScheduleGrader, dsh: Dsh): Promise<void> {
  const { step, random } = grader
  const { plugin, seen } = witness(grader, dsh)
  const note = random.token()
  const repeating = Array.from({ length: random.int(1, 3) }, () => ({ prompt: random.token(), every_seconds: 3600 }))
  const tasks = [...repeating, { prompt: note, after_seconds: DUE_IN_SECONDS }]
  const calls = tasks.map((task) => ({ tool: 'schedule_create', input: { title: 'Reminder', ...task } }))
  let hasSet = false
  dsh.model.script(() => (hasSet ? say('Noted.') : ((hasSet = true), { calls })))
  const exit = await runProgram(grader, dsh, '4-schedule/remind.ts', {
    shell: { plugins: [plugin] },
    timeoutMs: 2 * programMs(grader),
    ifStuck: 'Stop each DSH that you start, and clear the timer in waitFor.',
  })

  const [first, second] = seen('started')
  step('restarted', 'Await web.stop(), then set `web` to a new startWeb(patch), before you ask for the tasks.').holds(
    first !== undefined && second !== undefined && seen('closed')[0]?.pid === first.pid,
    'one process creates the tasks and ends, and another takes over',
    `DSH started ${seen('started').length} times | ${account(exit)}`,
  )
  step('restarted', 'The host keeps the tasks in its home.').holds(
    tasks.every(({ prompt }) => printed(exit, 'found').some((line) => line.includes(prompt))),
    `a "found:" line for each of ${tasks.map(({ prompt }) => prompt).join(', ')}`,
    account(exit),
  )
  const stored = dsh.home.read('storages/schedule.json') ?? ''
  step('fired', "Give undefined until the task's history has a record, and then that record's prompt.").holds(
    printed(exit, 'fired').join() === note && stored.includes('deliveredAt'),
    `the host has delivered the reminder, and "fired: ${note}" is printed`,
    account(exit),
  )
  step('deleted', 'Call schedule(\'delete\', { id }) for each task whose kind is "every", and for no other.').equal(
    { exit: exit.exit, left: tasks.map(({ prompt }) => prompt).filter((prompt) => stored.includes(prompt)) },
    { exit: 0, left: [note] },
  )
}
