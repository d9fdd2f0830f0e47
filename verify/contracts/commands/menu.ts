import { logged } from '../../support/core/sessions.ts'
import { agentTrial as trial } from '../agent/boot.ts'

const source = 'packages/interaction/commands/README.md'

export default [
  trial({
    id: 'commands/session-own',
    claim:
      "A session's own commands shadow the global ones there and nowhere else. The list is sorted, and has each hint.",
    source,
    given: { name: 'menu-b' },
    async act(desk, { name }) {
      for (const own of [name, 'menu-a']) await desk.query(`/own-command ${own}`)
      return {
        lists: [await desk.query('/list-menu'), await desk.neighbour().query('/list-menu')],
        answers: [(await desk.command('/menu-b')).final, (await desk.neighbour().command('/menu-b')).final],
      }
    },
    expected: {
      lists: [
        ['menu-a own <dish>', 'menu-b own <dish>', 'menu-c global'],
        ['menu-b global', 'menu-c global'],
      ],
      answers: ['own', 'global'],
    },
    control: { why: 'Another command is shadowed.', given: { name: 'menu-c' }, mustFail: ['lists', 'answers'] },
  }),

  trial({
    id: 'commands/abort',
    claim: 'An abort ends a command whose handler hangs, and is logged as its error. After it, no handler starts.',
    source,
    given: { when: 'meanwhile' },
    async act(desk, { when }) {
      const run = await desk.command(`/give-up ${when}`)
      return { seen: JSON.parse(run.final), logged: logged(run, 'command/done', 'text').slice(0, -1) }
    },
    expected: { seen: { outcomes: ['error', 'error'], runs: 1 }, logged: ['gave up'] },
    control: { why: 'Nothing aborts.', given: { when: 'never' }, mustFail: ['seen', 'logged'] },
  }),

  trial({
    id: 'commands/undeclared-attachment',
    claim: 'A command that does not declare attachments is refused one, so that none is dropped in silence.',
    source,
    given: { pictures: 1 },
    async act(desk, { pictures }) {
      const { kind, text } = await desk.query<{ kind: string; text: string }>(`/with-picture ${pictures}`)
      return { refusal: [kind, text.includes('does not accept')] }
    },
    expected: { refusal: ['error', true] },
    control: { why: 'Nothing is attached.', given: { pictures: 0 }, mustFail: ['refusal'] },
  }),
]
