import type { Reply } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { sideTrial as trial } from './boot.ts'

const source = 'packages/session/session-title/README.md'

async function titleOf(desk: PluginDesk): Promise<unknown[]> {
  const current: Data = await desk.ask('sessionTitle.get', desk.session)
  return [current?.title, current?.source.kind]
}

/** Asks for a new title, which the model answers with `title`. */
function refresh(desk: PluginDesk, title: Reply): Promise<string> {
  desk.dsh.model.script({ replies: ['Done.'], side: { title } })
  return codeOf(desk.ask('sessionTitle.refresh', desk.session))
}

export default [
  trial({
    id: 'session/fallback-title',
    claim:
      "A first title has at most 40 bytes of whole characters, no hidden ones, and comes from the user's own first words.",
    source,
    needs: ['model-titles'],
    given: { kind: 'lab' },
    async act(desk, { kind }) {
      const tasks = ['x'.repeat(41), '海'.repeat(14), '\u001B]0;window\u0007a\u202Eb\u0000c\u200B\n d']
      const titles = await inTurn([...tasks.entries()], async ([index, task]) => {
        const own = desk.another(`${index}`)
        await own.run(task)
        return (await titleOf(own))[0]
      })
      await desk.send([{ type: 'text', text: 'A notice.' }], { kind })
      await inTurn(['First.', 'Second.'], (task) => desk.run(task))
      return { titles, 'users-first': await titleOf(desk) }
    },
    expected: { titles: ['x'.repeat(40), '海'.repeat(13), 'abc d'], 'users-first': ['First.', 'fallback'] },
    control: { why: 'The notice is from the user.', given: { kind: 'user' }, mustFail: ['users-first'] },
  }),

  trial({
    id: 'session/renamed-title-stays',
    claim:
      "A user's title is cleaned, and outlasts a model's answer that was on its way, later tasks and a reopening. A blank one is refused.",
    source,
    needs: ['model-titles'],
    given: { name: ' My\n\u001B[1mtitle ' },
    async act(desk, { name }) {
      await desk.mount('session-title-llm')
      const answer = Promise.withResolvers<string>()
      await desk.run('One.', { replies: ['Done.'], side: { title: () => answer.promise } })
      await desk.ask('sessionTitle.rename', desk.session, name)
      answer.resolve('Too late')
      const blank = await codeOf(desk.ask('sessionTitle.rename', desk.session, ' \u200B'))
      await inTurn(['Two.', 'Three.'], (task) => desk.run(task))
      await desk.reopen()
      const early = desk.another('early')
      await early.open()
      await desk.ask('sessionTitle.rename', early.session, 'x'.repeat(81))
      const asked = ofType((await early.run('One.')).events, 'session/title-llm-request').length
      return { title: await titleOf(desk), blank, 'named-first': [asked, ...(await titleOf(early))] }
    },
    expected: { title: ['My title', 'user'], blank: 'error', 'named-first': [0, 'x'.repeat(80), 'user'] },
    control: { why: 'The name is another.', given: { name: 'Other' }, mustFail: ['title'] },
  }),

  trial({
    id: 'session/bad-title-refused',
    claim: "A model's title that fails, is cut off, is blank or calls a tool leaves the title as it was.",
    source,
    needs: ['model-titles'],
    given: { stop: 'max_tokens' as 'max_tokens' | 'end_turn' },
    async act(desk, { stop }) {
      await desk.run('First words.')
      await desk.mount('session-title-llm')
      const replies: Reply[] = [{ status: 401 }, { text: 'Cut', stop }, '\u001B[0m ', { text: 'Call', tool: 'look' }]
      const refreshes = await inTurn(replies, async (reply) => (await refresh(desk, reply)) === 'ok')
      const kept = await titleOf(desk)
      await refresh(desk, '\n**Tides**\nof Brest')
      return { refreshes, kept, sound: await titleOf(desk) }
    },
    expected: (line) => ({
      refreshes: [false, false, false, false],
      kept: ['First words.', 'fallback'],
      sound: [line.pick({ '0.2': 'Tides', '0.1': '**Tides** of Brest' }), 'provider'],
    }),
    control: { why: 'One title is complete.', given: { stop: 'end_turn' }, mustFail: ['refreshes', 'kept'] },
  }),

  trial({
    id: 'session/title-input',
    claim:
      'A request for a title holds the first task alone, goes to the configured model if there is one, and is not made for over 4,096 bytes.',
    source: 'packages/session/session-title-llm/README.md',
    needs: ['model-titles'],
    given: { bytes: 4097 },
    async act(desk, { bytes }) {
      const asked: { model: string; text: string }[] = []
      const record: Reply = ({ model, messages }) => (
        asked.push({ model, text: messages.map(({ text }) => text).join() }),
        'Title'
      )
      const titled = async (own: PluginDesk, ...tasks: string[]): Promise<string> => {
        await desk.order('unmount', 'session-title-llm')
        await inTurn(tasks, (task) => own.run(task))
        await desk.mount('session-title-llm', { provider: desk.route.provider, model: 'cheap' })
        return refresh(own, record)
      }
      await titled(desk, 'FIRST', 'SECOND')
      const frame = (asked[0]?.text.length ?? 0) - 'FIRST'.length
      const sizes = await inTurn([4096, bytes], (size) =>
        titled(desk.another(`${asked.length}`), 'é'.padEnd(size - frame - 1, 'x')),
      )
      return { request: [asked[0]?.model, asked[0]?.text.match(/FIRST|SECOND/g)], sizes, requests: asked.length }
    },
    expected: { request: ['cheap', ['FIRST']], sizes: ['ok', 'error'], requests: 2 },
    control: { why: 'The task is a byte shorter.', given: { bytes: 4096 }, mustFail: ['sizes', 'requests'] },
  }),

  trial({
    id: 'session/title-provider',
    claim:
      'One plugin at a time may give titles. It gets each task so far, and its title counts only if it cites some of them, in order.',
    source,
    needs: ['model-titles'],
    given: { last: 'seqs.toReversed()' },
    async act(desk, { last }) {
      await inTurn(['One.', 'Two.'], (task) => desk.run(task))
      const register = `const cited = [(seqs) => seqs, () => [], () => [9999], (seqs) => ${last}]
        ctx.sessionTitle.register({ id: 'mine', automatic: 'all-prompts', generate: async ({ messages }) => ({
          title: messages.map(({ text }) => text).join(' ') + cited.length,
          messageSeqs: cited.shift()(messages.map(({ seq }) => seq)),
        }) })`
      const mounts = await inTurn([register, register], (body) => codeOf(desk.plugin(['sessionTitle'], body)))
      const refreshes = await inTurn([1, 2, 3, 4], () => refresh(desk, 'Unused'))
      return { mounts, refreshes, title: await titleOf(desk) }
    },
    expected: {
      mounts: ['ok', 'error'],
      refreshes: ['ok', 'error', 'error', 'error'],
      title: ['One. Two.4', 'provider'],
    },
    control: { why: 'The last cites them in order.', given: { last: 'seqs' }, mustFail: ['refreshes', 'title'] },
  }),
]
