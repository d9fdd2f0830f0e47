import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/interaction/commands/README.md'

export default [
  trial({
    id: 'commands/definition-checked',
    claim:
      'A command needs a description, a handler and, if it takes input, a hint. Each one that comes or goes is announced, also past a listener that throws.',
    source,
    given: { blank: ' ' },
    act: actInside<Data, { blank: string }>(async ({ ctx, services, outcome }, { blank }) => {
      let changes = 0
      const listeners = [() => JSON.parse('{'), () => void changes++]
      const stops = listeners.map((listener) => (ctx as Data).on('commands/change', listener))
      const faults = [
        {},
        { name: '1st' },
        { description: blank },
        { description: 1 },
        { handler: 'run' },
        { input: {} },
        { input: { hint: blank } },
        { input: { hint: 'Text', images: 1, attachments: 1 } },
      ]
      const accepted = []
      for (const fault of faults) {
        const definition = { name: 'kit', description: 'Does.', handler() {}, ...fault }
        accepted.push((await outcome(() => services.commands.register(definition as never)())) === 'ok')
      }
      for (const stop of stops) stop()
      return { accepted, changes }
    }),
    expected: { accepted: [true, ...Array(7).fill(false)], changes: 2 },
    control: { why: 'The texts say something.', given: { blank: 'Text' }, mustFail: ['accepted', 'changes'] },
  }),

  trial({
    id: 'commands/result-checked',
    claim:
      'Each run of a command has an id of its own, shared by its handler and its two events. A result may point at an event; one of an unknown kind, or an error with no text, is logged as an error.',
    source,
    given: { seq: -1 },
    act: actInside<Data, { seq: number }>(async ({ services, agent, eventsOf, outcome }, { seq }) => {
      const results = [
        { kind: 'success', text: 'Done.', sourceEventSeq: 0, more: 1 },
        { kind: 'success', sourceEventSeq: seq },
        { kind: 'success', sourceEventSeq: 0.5 },
        { kind: 'success', text: 1 },
        { kind: 'error', text: ' ' },
        { kind: 'other' },
      ]
      const ids: string[] = []
      const handler = ({ commandId }: Data): unknown => results[ids.push(commandId) - 1]
      const leave = services.commands.register({ name: 'kit', description: 'Does.', handler } as never)
      const answered = []
      for (const _result of results)
        answered.push(
          (await outcome(() => services.commands.execute(agent, '/kit', [], new AbortController().signal))) === 'ok',
        )
      leave()
      const events = (eventsOf(agent.session) as Data[]).filter(({ data }) => ids.includes(data.commandId))
      const { commandId: _id, ...first } = events[1]?.data ?? {}
      return {
        answered,
        first,
        logged: events.map(({ data }) => `${ids.indexOf(data.commandId)} ${data.kind ?? data.source.kind}`),
      }
    }),
    expected: {
      answered: [true, ...Array(5).fill(false)],
      first: { kind: 'success', text: 'Done.', sourceEventSeq: 0 },
      logged: ['success', ...Array(5).fill('error')].flatMap((kind, at) => [`${at} user`, `${at} ${kind}`]),
    },
    control: { why: 'The second result is sound.', given: { seq: 0 }, mustFail: ['answered', 'logged'] },
  }),
]
