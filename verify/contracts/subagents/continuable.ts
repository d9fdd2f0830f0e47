import { callTool, defineContract, defineScene, type SessionEvent } from 'dsh-kit'
import { textOf } from '../../support/core/events.ts'
import { notesOf } from '../../support/core/notes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { historyText } from '../../support/core/sessions.ts'
import type { Plan } from './plugins/family.ts'

const source = 'packages/subagent/subagent/README.md'

const plan: Plan = {
  lists: 'parent',
  message: ['parent', 'child'],
  deepMessage: ['parent', 'grandchild'],
  upwardInterrupt: ['grandchild', 'child'],
  interrupt: ['parent', 'grandchild'],
  wakes: 'child',
  parks: 'parent',
}

/** DSH may put words of its own around a task. */
const tasksIn = (text = ''): string[] => text.match(/Hold\.|\w+ task\./g) ?? []

/** The turns of a session, and the tasks that opened them. */
function storyOf(events: SessionEvent[] = []): string[] {
  return events.flatMap(({ type, data }) => {
    if (type === 'turn/end') return data.reason.kind
    return type === 'user/message' ? tasksIn(textOf(data.content)) : []
  })
}

const scene = defineScene({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.subagents, ...line.providersOf('sessionQuery')],
    patches: [insert(pluginRow('subagents/family'))],
  }),
  given: plan,
  async play({ dsh, given }) {
    dsh.model.script(({ messages }) => {
      if (messages.some(({ role }) => role === 'assistant')) return 'Done.'
      return messages[0]?.text.startsWith('Hold.')
        ? callTool('hold')
        : callTool('raise_family', { text: JSON.stringify(given) })
    })
    const run = await dsh.headless('Raise a family.')
    if (run.calls[0]?.result !== 'raised')
      throw new Error(`The family was not raised: ${run.calls[0]?.result ?? run.stderr}`)
    const notes = notesOf(dsh)
    const logs = dsh.sessions()
    const story = (who: string): string[] => storyOf(logs.find(({ header }) => header.id === notes(who)[0])?.events)
    return { run, notes, child: story('child'), grandchild: story('grandchild'), sibling: story('sibling') }
  },
})

/** These fields of each entry of a listing, on one line. */
const rows = (listings: Record<string, unknown>[][], fields: string[]): string[] | undefined =>
  listings[0]?.map((entry) => fields.map((field) => entry[field]).join(' '))

export default [
  defineContract({
    id: 'subagents/continuable',
    claim: 'A background child that has finished is woken by a later message, and still has its history.',
    source,
    scene,
    judge({ seen: { run, child }, check }) {
      const late = run.requests.find(({ messages }) => messages.some(({ text }) => text.endsWith('Late task.')))
      check('history').equal(tasksIn(historyText(late)), ['Hold.', 'Queued task.', 'Late task.'])
      check('own-turn').equal(child.slice(-2), ['Late task.', 'completed'])
    },
    control: {
      why: 'The message is sent to another agent.',
      given: { wakes: 'grandchild' },
      mustFail: ['history', 'own-turn'],
    },
  }),

  defineContract({
    id: 'subagents/list-children',
    claim: {
      '0.2': '`listChildren` gives direct children only, with label and mode, also after they have finished.',
      '0.1': '`listChildren` gives direct children only, with label, mode and activity, also after they have finished.',
    },
    source,
    scene,
    judge({ seen: { notes }, check, line }) {
      const fields = line.pick({ '0.2': ['label', 'mode'], '0.1': ['label', 'mode', 'activity', 'hasChildren'] })
      check('while-busy').equal(
        rows(notes('listed'), fields),
        line.pick({ '0.2': ['child continuable'], '0.1': ['child continuable running true'] }),
      )
      check('afterwards').equal(
        rows(notes('listed later'), fields),
        line.pick({
          '0.2': ['child continuable', 'sibling continuable'],
          '0.1': ['child continuable inactive true', 'sibling continuable inactive false'],
        }),
      )
    },
    control: { why: "The child's children are listed.", given: { lists: 'child' }, mustFail: ['while-busy'] },
  }),

  defineContract({
    id: 'subagents/list-descendants',
    claim:
      '`listDescendants` gives the whole tree, each agent before its children, with its depth and whether it runs.',
    source,
    scene,
    judge({ seen: { notes }, check }) {
      const fields = ['label', 'depth', 'activity', 'hasChildren']
      check('while-busy').equal(rows(notes('descendants'), fields), [
        'child 1 running true',
        'grandchild 2 running false',
      ])
      check('afterwards').equal(rows(notes('descendants later'), fields), [
        'child 1 inactive true',
        'grandchild 2 inactive false',
        'sibling 1 inactive false',
      ])
    },
    control: { why: "The child's descendants are listed.", given: { lists: 'child' }, mustFail: ['while-busy'] },
  }),

  defineContract({
    id: 'subagents/message-waits-its-turn',
    claim: {
      '0.2': '`send_message` to a busy child is accepted, and joins its current turn at the next step.',
      '0.1':
        '`send_message` to a busy child is accepted, and becomes its next turn once the current one has completed.',
    },
    source: 'packages/subagent/tool-subagent-control/README.md',
    scene,
    judge({ seen: { notes, child }, check, line }) {
      const turns = line.pick({
        '0.2': ['Hold.', 'Queued task.', 'completed'],
        '0.1': ['Hold.', 'completed', 'Queued task.', 'completed'],
      })
      check('accepted').equal(notes('message'), ['accepted'])
      check('turns').equal(child.slice(0, turns.length), turns)
    },
    control: {
      why: 'The message is sent to another agent.',
      given: { message: ['parent', 'grandchild'] },
      mustFail: ['accepted', 'turns'],
    },
  }),

  defineContract({
    id: 'subagents/messages-reach-direct-children',
    claim: '`send_message` to a grandchild is refused, and the grandchild never sees it.',
    source,
    scene,
    judge({ seen: { notes, grandchild }, check }) {
      check('refused').equal(notes('deep message'), ['UNAUTHORIZED'])
      check('its-tasks').equal(
        grandchild.filter((step) => step.endsWith('.')),
        ['Hold.'],
      )
    },
    control: {
      why: 'Its own parent sends it.',
      given: { deepMessage: ['child', 'grandchild'], interrupt: ['child', 'parent'] },
      mustFail: ['refused', 'its-tasks'],
    },
  }),

  defineContract({
    id: 'subagents/interrupt-reaches-deeper',
    claim: "An ancestor's interrupt stops a grandchild's turn, and leaves the child between them running.",
    source,
    scene,
    judge({ seen: { notes, grandchild }, check }) {
      check('stopped').equal(notes('interrupt'), [{ outcome: 'accepted', stopped: ['grandchild'] }])
      check('turn-end').equal(grandchild[1], 'aborted')
      check('stop-reasons').equal(notes('ends'), [['completed', 'aborted']])
    },
    control: {
      why: 'The interrupt is aimed at another agent.',
      given: { interrupt: ['grandchild', 'child'] },
      mustFail: ['stopped', 'turn-end', 'stop-reasons'],
    },
  }),

  defineContract({
    id: 'subagents/interrupt-needs-ancestor',
    claim: 'An agent cannot interrupt its own parent: the call is refused, and no turn stops.',
    source,
    scene,
    judge({ seen: { notes }, check }) {
      check('refused').equal(notes('upward interrupt'), [{ outcome: 'UNAUTHORIZED', stopped: [] }])
    },
    control: {
      why: 'The interrupt goes downwards.',
      given: { upwardInterrupt: ['child', 'grandchild'] },
      mustFail: ['refused'],
    },
  }),

  defineContract({
    id: 'subagents/interrupt-keeps-queue',
    claim: {
      '0.2':
        'An interrupt stops only the current turn: a message that was waiting is kept, and shares a turn with the next one.',
      '0.1':
        'An interrupt stops only the current turn: a message that was waiting is kept, and runs before the next one.',
    },
    source,
    scene,
    judge({ seen: { sibling }, check, line }) {
      check('turns').equal(
        sibling,
        line.pick({
          '0.2': ['Hold.', 'aborted', 'Parked task.', 'Waking task.', 'completed'],
          '0.1': ['Hold.', 'aborted', 'Parked task.', 'completed', 'Waking task.', 'completed'],
        }),
      )
    },
    control: {
      why: 'The waiting message comes from an agent that may not send it.',
      given: { parks: 'child' },
      mustFail: ['turns'],
    },
  }),
]
