import { defineContract } from 'dsh-kit'
import { desk, TITLES } from './desk.ts'
import { promptsOf, SOURCE as source } from './planner.ts'

export default [
  defineContract({
    id: 'schedule/create-list-delete',
    claim: 'Created tasks are listed in order. A deleted one leaves the list, and deleting it again says so.',
    source,
    needs: ['schedule'],
    scene: desk,
    judge({ seen: { first, second, both, deletion, left, again }, check }) {
      const { id } = first
      check('created').equal([first.prompt, first.state], ['Water the plants.', 'scheduled'])
      check('listed').equal(both, [first, second], 'both tasks, as they were created')
      check('deleted').equal(deletion, { id, deleted: true }, 'its id, and `deleted: true`')
      check('left').equal(promptsOf(left), ['Feed the cat.'])
      check('deleted-again').equal([again.deleted, again.code], [false, 'schedule_not_found'])
    },
    control: {
      why: 'The first deletion is left out.',
      given: { deletes: false },
      mustFail: ['deleted', 'left', 'deleted-again'],
    },
  }),

  defineContract({
    id: 'schedule/private-to-session',
    claim: "One session can neither list nor delete another's tasks.",
    source,
    needs: ['schedule'],
    scene: desk,
    judge({ seen: { visitor, afterVisit }, check }) {
      check('listed').equal(promptsOf(visitor.listed), [])
      check('deletion').equal(visitor.deletion.code, 'schedule_not_found')
      check('owner-keeps').equal(promptsOf(afterVisit), ['Feed the cat.'])
    },
    control: {
      why: 'The visitor is the owner.',
      given: { visitor: 'owner' },
      mustFail: ['listed', 'deletion', 'owner-keeps'],
    },
  }),

  defineContract({
    id: 'schedule/update',
    claim: '`schedule_update` changes the prompt and the time of a task in place, and keeps its id.',
    source,
    needs: ['schedule', 'schedule-update'],
    scene: desk,
    judge({
      seen: {
        update: { id, listed },
      },
      check,
    }) {
      check('ids').equal(
        listed.map((task) => task.id),
        [id],
        'the id that it was created with',
      )
      check('prompt').equal(listed[0]?.prompt, 'New.')
      check('time').equal(listed[0]?.scheduledAt, '2099-06-01T00:00:00.000Z')
    },
    control: {
      why: 'Only the title is changed.',
      given: { change: { title: 'Renamed' } },
      mustFail: ['prompt', 'time'],
    },
  }),

  defineContract({
    id: 'schedule/title-limit',
    claim: 'A title may have 120 characters and not one more, and may not be blank.',
    source,
    needs: ['schedule', 'schedule-host'],
    scene: desk,
    judge({ seen: { made }, check }) {
      for (const [name, [, outcome]] of Object.entries(TITLES))
        check(name).equal(made[name]?.code ?? made[name]?.state, outcome)
    },
    control: {
      why: 'The long title loses a character.',
      given: { replaced: { '121-characters': { title: 'x'.repeat(120), after_seconds: 600 } } },
      mustFail: ['121-characters'],
    },
  }),
]
