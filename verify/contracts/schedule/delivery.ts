import { defineContract } from 'dsh-kit'
import { fired, PROMPT } from './fired.ts'
import { promptsOf, SOURCE as source } from './planner.ts'

export default [
  defineContract({
    id: 'schedule/fires-once',
    claim: 'A due task fires once, not early, in its own session. Its turn completes, and it leaves the list.',
    source,
    needs: ['schedule'],
    scene: fired,
    judge({ seen: { task, reminders, left }, check, line }) {
      const own = reminders.filter(({ prompt }) => prompt === PROMPT)
      const lateness = (own[0]?.time ?? 0) - Date.parse(task.scheduledAt)
      check('fired-in').equal(
        own.map(({ sessionId }) => sessionId),
        ['owner'],
      )
      check('not-early').holds(lateness >= 0, 'at its time or later', `${lateness} ms after its time`)
      check('source').equal(own[0]?.source, line.automation.reminderSource)
      check('turn').equal([own[0]?.end, own[0]?.answer], ['completed', 'Noted.'])
      check('left').excludes(
        left.map(({ prompt }) => prompt),
        PROMPT,
      )
    },
    control: { why: 'The task is set twice.', given: { copies: 2 }, mustFail: ['fired-in'] },
  }),

  defineContract({
    id: 'schedule/deleted-never-fires',
    claim: 'A task that was deleted before its time does not fire, while those before and after it do.',
    source,
    needs: ['schedule'],
    scene: fired,
    judge({ seen: { reminders }, check }) {
      check('fired').equal(promptsOf(reminders.filter(({ sessionId }) => sessionId === 'owner')), [PROMPT, 'Fence.'])
    },
    control: { why: 'It is not deleted.', given: { deletes: false }, mustFail: ['fired'] },
  }),

  defineContract({
    id: 'schedule/prompt-stays-data',
    claim: "A reminder's message holds the prompt as one line of JSON, so its quotes and line breaks frame nothing.",
    source,
    needs: ['schedule'],
    scene: fired,
    judge({ seen: { reminders }, check }) {
      const lines = reminders.find(({ sessionId }) => sessionId === 'owner')?.text.split('\n')
      check('heading').equal(lines?.[0], '[SCHEDULE REMINDER]')
      check('prompt').equal(lines?.at(-1), 'reminder_prompt_json: "Say \\"tea\\".\\nThen rest."')
    },
    control: { why: 'The prompt is another.', given: { prompt: 'Rest.' }, mustFail: ['prompt'] },
  }),

  defineContract({
    id: 'schedule/repeats',
    claim: 'A `daily` task fires at its time, stays listed, and is next due one day later.',
    source,
    needs: ['schedule', 'schedule-calendar'],
    scene: fired,
    judge({ seen: { daily, reminders, dailyLeft }, check }) {
      const own = reminders.filter(({ prompt }) => prompt === daily.prompt)
      const next = dailyLeft.find(({ id }) => id === daily.id)
      check('fired').equal(
        own.map(({ end }) => end),
        ['completed'],
      )
      check('hours-to-next').equal((Date.parse(next?.scheduledAt) - Date.parse(daily.scheduledAt)) / 3_600_000, 24)
    },
    control: { why: 'It is set to fire once.', given: { repeats: false }, mustFail: ['hours-to-next'] },
  }),

  defineContract({
    id: 'schedule/plugin-creates',
    claim: "A plugin's `ctx.schedule.create()` sets a task for a session that has had no turn, and it fires there.",
    source,
    needs: ['schedule', 'schedule-host'],
    scene: fired,
    judge({ seen: { reminders }, check }) {
      const own = reminders.filter(({ prompt }) => prompt === 'From a plugin.')
      check('fired').equal(
        own.map(({ sessionId, end }) => [sessionId, end]),
        [['blank', 'completed']],
      )
    },
    control: { why: 'It names another session.', given: { pluginsSession: 'idle' }, mustFail: ['fired'] },
  }),

  defineContract({
    id: 'schedule/ended-cannot-change',
    claim: '`schedule_update` does not revive a task that has fired: it answers `schedule_ended`.',
    source,
    needs: ['schedule', 'schedule-update'],
    scene: fired,
    judge({ seen: { revival }, check }) {
      check('answer').equal([revival.updated, revival.code], [false, 'schedule_ended'])
    },
    control: { why: 'The task is not due yet.', given: { seconds: 600 }, mustFail: ['answer'] },
  }),
]
