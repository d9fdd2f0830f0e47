// What the host keeps of tasks and their deliveries, and how plugins and the web app's RPC read it.
import { defineContract } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { fired, PROMPT } from './fired.ts'
import { promptsOf, SOURCE as source } from './planner.ts'

const notDueYet = { why: 'The task is not due yet.', given: { seconds: 600 } }

export default [
  defineContract({
    id: 'schedule/history',
    claim: '`ctx.schedule.history()` has one record for each delivery, and deleting the task erases them.',
    source,
    needs: ['schedule', 'schedule-history'],
    scene: fired,
    judge({ seen: { task, reminders, history, erased }, check }) {
      const [record] = history.records ?? []
      const message = reminders.find(({ prompt }) => prompt === PROMPT)
      check('records').equal(promptsOf(history.records ?? history), [PROMPT])
      check('occurrence').equal(record?.scheduledAt, task.scheduledAt, "the task's due time")
      check('message').equal(record?.messageId, message?.messageId ?? null, "the id of the reminder's message")
      check('delivered').holds(record?.deliveredAt >= task.scheduledAt, 'at its time or later', record)
      check('after-deletion').equal(erased.code, 'schedule_not_found')
    },
    control: { why: 'The task is not deleted.', given: { erases: false }, mustFail: ['after-deletion'] },
  }),

  defineContract({
    id: 'schedule/host-storage',
    claim: "Tasks and their receipts are kept in the home's `storages/schedule.json`, each with its session's id.",
    source,
    needs: ['schedule', 'schedule-host'],
    scene: fired,
    judge({ seen: { task, stored }, check }) {
      const { sessionId, record, deliveryHistory } = stored[task.id] ?? {}
      check('task').equal([sessionId, record?.prompt], ['owner', PROMPT])
      check('receipts').equal(deliveryHistory?.records.length, 1)
    },
    control: { ...notDueYet, mustFail: ['receipts'] },
  }),

  defineContract({
    id: 'schedule/web-catalog',
    claim:
      'A task that has fired leaves `schedule/list`, and stays in `schedule/catalog` as `inactive`, with its delivery.',
    source,
    needs: ['schedule', 'schedule-host'],
    scene: fired,
    judge({ seen: { task, later, web }, check }) {
      const entryOf = ({ id }: JsonObject): JsonObject => [web.catalog].flat().find((entry) => entry.id === id) ?? {}
      check('list').equal(promptsOf(web.listed), ['Later.'])
      check('fired').equal([entryOf(task).sessionId, entryOf(task).status], ['owner', 'inactive'])
      check('delivery').equal(entryOf(task).lastDelivery?.scheduledAt, task.scheduledAt, "the task's due time")
      check('waiting').equal([entryOf(later).status, entryOf(later).lastDelivery], ['active', undefined])
    },
    control: { ...notDueYet, mustFail: ['list', 'fired', 'delivery'] },
  }),

  defineContract({
    id: 'schedule/web-history',
    claim: "`schedule/history` takes a `limit` from 1 to 100, and gives a task's records only for its own session.",
    source,
    needs: ['schedule', 'schedule-history'],
    scene: fired,
    judge({ seen: { web }, check }) {
      const { least, most, tooFew, tooMany } = web.pages
      check('limit-1').equal(promptsOf(least?.records ?? least), [PROMPT])
      check('limit-100').equal(promptsOf(most?.records ?? most), [PROMPT])
      check('limit-0').includes(tooFew?.failure, 'from 1 through 100')
      check('limit-101').includes(tooMany?.failure, 'from 1 through 100')
      check('other-session').equal(web.strangers.code, 'schedule_not_found')
    },
    control: {
      why: 'Every limit is in range.',
      given: { limits: { least: 1, most: 100, tooFew: 1, tooMany: 100 } },
      mustFail: ['limit-0', 'limit-101'],
    },
  }),

  defineContract({
    id: 'schedule/web-delete',
    claim:
      "The web app's RPC can delete a task, which the model then no longer lists, but has no method to create one.",
    source,
    needs: ['schedule', 'schedule-host'],
    scene: fired,
    judge({ seen: { later, web, left }, check }) {
      check('answer').equal(web.deleted, { id: later.id, deleted: true }, 'its id, and `deleted: true`')
      check('left').equal(promptsOf(left), [])
      check('create').includes(web.created.failure, 'status 404')
    },
    control: { why: 'It is not deleted.', given: { erases: false }, mustFail: ['answer', 'left'] },
  }),
]
