import { defineContract } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { DAY_SECONDS, promptsOf, SOURCE as source } from './planner.ts'
import type { Reminder } from './reminders.ts'
import { HOUR_MS, restarted } from './restarted.ts'

const keptIn = (tasks: JsonObject[]): JsonObject[] => tasks.filter(({ prompt }) => !prompt?.startsWith('Dropped'))

/** The session, the end and the answer of each turn that a task has opened. */
const turnsOf = (reminders: Reminder[], task: string): unknown[] =>
  reminders.filter(({ prompt }) => prompt === task).map(({ sessionId, end, answer }) => [sessionId, end, answer])

const ONCE = [['owner', 'completed', 'Noted.']]

export default [
  defineContract({
    id: 'schedule/survives-sigterm',
    claim: 'On SIGTERM DSH exits 0, and a fresh process lists the same task with the same due time.',
    source,
    needs: ['schedule'],
    scene: restarted,
    judge({ seen: { created, afterTerm }, check }) {
      check('exit').equal(afterTerm.exit, 0)
      check('prompts').equal(promptsOf(keptIn(afterTerm.listed)), ['Kept early.'])
      check('same-task').equal(
        keptIn(afterTerm.listed),
        created.slice(0, 1),
        'the id and due time that it was created with',
      )
    },
    control: {
      why: 'The task is deleted first.',
      given: { deletes: ['Kept early.'] },
      mustFail: ['prompts', 'same-task'],
    },
  }),

  defineContract({
    id: 'schedule/survives-sigkill',
    claim: 'A task is on disk once it is confirmed: after SIGKILL, a fresh process lists it with the same due time.',
    source,
    needs: ['schedule'],
    scene: restarted,
    judge({ seen: { created, afterKill }, check }) {
      check('prompts').equal(promptsOf(keptIn(afterKill.listed)), ['Kept early.', 'Kept late.'])
      check('same-tasks').equal(keptIn(afterKill.listed), created, 'the ids and due times that they were created with')
    },
    control: {
      why: 'The task is deleted first.',
      given: { deletes: ['Kept late.'] },
      mustFail: ['prompts', 'same-tasks'],
    },
  }),

  defineContract({
    id: 'schedule/stays-deleted',
    claim: 'A deleted task does not come back with a restart, after SIGTERM or SIGKILL.',
    source,
    needs: ['schedule'],
    scene: restarted,
    judge({ seen: { afterTerm, afterKill }, check }) {
      check('after-sigterm').equal(promptsOf(afterTerm.listed), ['Kept early.'])
      check('after-sigkill').equal(promptsOf(afterKill.listed), ['Kept early.', 'Kept late.'])
    },
    control: { why: 'Nothing is deleted.', given: { deletes: [] }, mustFail: ['after-sigterm', 'after-sigkill'] },
  }),

  defineContract({
    id: 'schedule/due-while-down',
    claim: {
      '0.2':
        'A task that fell due after SIGTERM or SIGKILL fires once at the next boot, which opens its session by itself.',
      '0.1':
        'A task that fell due after SIGTERM or SIGKILL fires once after the restart, as soon as its session is open.',
    },
    source,
    hazard: {
      '0.2': undefined,
      '0.1': 'DSH 0.1 opens no session for a due task. After each restart, resume every session that has one.',
    },
    needs: ['schedule'],
    scene: restarted,
    judge({ seen: { afterTerm, afterKill }, check, line }) {
      for (const [signal, { missed, unopened, fired }] of Object.entries({ sigterm: afterTerm, sigkill: afterKill })) {
        check(`${signal}-unopened`).equal(turnsOf(unopened, missed), line.automation.remindersWakeSessions ? ONCE : [])
        check(`${signal}-fired`).equal(turnsOf(fired, missed), ONCE)
      }
    },
    control: {
      why: 'The tasks are not due yet.',
      given: { seconds: DAY_SECONDS },
      mustFail: ['sigterm-fired', 'sigkill-fired'],
    },
  }),

  defineContract({
    id: 'schedule/not-repeated-by-restart',
    claim: 'A task that has fired does not fire again after SIGKILL and one more boot.',
    source,
    needs: ['schedule'],
    scene: restarted,
    judge({ seen: { afterTerm, afterKill }, check }) {
      check('turns').equal(turnsOf(afterKill.fired, afterTerm.missed), ONCE)
    },
    control: { why: 'It is set a second time.', given: { setsFirstAgain: true }, mustFail: ['turns'] },
  }),

  defineContract({
    id: 'schedule/missed-repeats',
    claim:
      'Repeating tasks that missed many turns fire once, in one message, for the latest, and then keep their rhythm.',
    source,
    hazard: 'The other occurrences are dropped. Have the prompt cover all that has happened since the last run.',
    needs: ['schedule', 'schedule-host'],
    scene: restarted,
    judge({ seen: { afterKill, firstMissedAt, busy }, check }) {
      const own = afterKill.fired.filter(({ sessionId }) => sessionId === 'repeater')
      const hoursIn = (time: string): number => (Date.parse(time) - firstMissedAt) / HOUR_MS
      check('fired').equal(promptsOf(own), ['Hourly and busy.', 'Hourly and old.'])
      check('messages').equal(new Set(own.map(({ messageId }) => messageId)).size, 1)
      check('occurrence').equal(hoursIn(busy?.lastDelivery?.scheduledAt), 10)
      check('next').equal(hoursIn(busy?.record.scheduledAt), 11)
    },
    control: {
      why: 'None is missed.',
      given: { hoursDown: -0.5 },
      mustFail: ['fired', 'messages', 'occurrence', 'next'],
    },
  }),

  defineContract({
    id: 'schedule/history-retention',
    claim: "A delivery leaves the task's newest 200 records, and none that is more than 30 days old.",
    source,
    needs: ['schedule', 'schedule-history'],
    scene: restarted,
    judge({ seen: { busy, old }, check }) {
      const idsOf = (task: JsonObject = {}): string[] =>
        task.deliveryHistory?.records.map((record: JsonObject) => record.messageId) ?? []
      check('count').equal(idsOf(busy).length, 200)
      check('oldest-of-201').equal(idsOf(busy)[0], '299-hours-ago')
      check('of-31-and-29-days').equal(idsOf(old).slice(0, -1), [`${29 * 24}-hours-ago`])
    },
    control: {
      why: 'There are 200 records in all, and none is that old.',
      given: { earlierRecords: 199, daysOld: [29.5, 29] },
      mustFail: ['oldest-of-201', 'of-31-and-29-days'],
    },
  }),
]
