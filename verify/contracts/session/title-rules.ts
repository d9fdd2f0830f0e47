import type { Reply } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import { codeOf, type Data, inTurn, type Lab } from '../../support/trials/lab.ts'
import { sideTrial as trial } from './side-bench.ts'

const source = 'packages/session/session-title/README.md'

async function titleOf(lab: Lab): Promise<unknown[]> {
  const current: Data = await lab.ask('sessionTitle.get', lab.session)
  return [current?.title, current?.source.kind]
}

/** Asks for a new title, which the model answers with `title`. */
function refresh(lab: Lab, title: Reply): Promise<string> {
  lab.dsh.model.script({ replies: ['Done.'], side: { title } })
  return codeOf(lab.ask('sessionTitle.refresh', lab.session))
}

export default [
  trial({
    id: 'session/fallback-title',
    claim:
      "A first title has at most 40 bytes of whole characters, no hidden ones, and comes from the user's own first words.",
    source,
    needs: ['model-titles'],
    given: { kind: 'lab' },
    async act(lab, { kind }) {
      const tasks = ['x'.repeat(41), '海'.repeat(14), '\u001B]0;window\u0007a\u202Eb\u0000c\u200B\n d']
      const titles = await inTurn([...tasks.entries()], async ([index, task]) => {
        const own = lab.annex(`${index}`)
        await own.run(task)
        return (await titleOf(own))[0]
      })
      await lab.send([{ type: 'text', text: 'A notice.' }], { kind })
      await inTurn(['First.', 'Second.'], (task) => lab.run(task))
      return { titles, 'users-first': await titleOf(lab) }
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
    async act(lab, { name }) {
      await lab.mount('session-title-llm')
      const answer = Promise.withResolvers<string>()
      await lab.run('One.', { replies: ['Done.'], side: { title: () => answer.promise } })
      await lab.ask('sessionTitle.rename', lab.session, name)
      answer.resolve('Too late')
      const blank = await codeOf(lab.ask('sessionTitle.rename', lab.session, ' \u200B'))
      await inTurn(['Two.', 'Three.'], (task) => lab.run(task))
      await lab.reopen()
      const early = lab.annex('early')
      await early.open()
      await lab.ask('sessionTitle.rename', early.session, 'x'.repeat(81))
      const asked = ofType((await early.run('One.')).events, 'session/title-llm-request').length
      return { title: await titleOf(lab), blank, 'named-first': [asked, ...(await titleOf(early))] }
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
    async act(lab, { stop }) {
      await lab.run('First words.')
      await lab.mount('session-title-llm')
      const replies: Reply[] = [{ status: 401 }, { text: 'Cut', stop }, '\u001B[0m ', { text: 'Call', tool: 'look' }]
      const refreshes = await inTurn(replies, async (reply) => (await refresh(lab, reply)) === 'ok')
      const kept = await titleOf(lab)
      await refresh(lab, '\n**Tides**\nof Brest')
      return { refreshes, kept, sound: await titleOf(lab) }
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
    async act(lab, { bytes }) {
      const asked: { model: string; text: string }[] = []
      const record: Reply = ({ model, messages }) => (
        asked.push({ model, text: messages.map(({ text }) => text).join() }),
        'Title'
      )
      const titled = async (own: Lab, ...tasks: string[]): Promise<string> => {
        await lab.order('unmount', 'session-title-llm')
        await inTurn(tasks, (task) => own.run(task))
        await lab.mount('session-title-llm', { provider: lab.route.provider, model: 'cheap' })
        return refresh(own, record)
      }
      await titled(lab, 'FIRST', 'SECOND')
      const frame = (asked[0]?.text.length ?? 0) - 'FIRST'.length
      const sizes = await inTurn([4096, bytes], (size) =>
        titled(lab.annex(`${asked.length}`), 'é'.padEnd(size - frame - 1, 'x')),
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
    async act(lab, { last }) {
      await inTurn(['One.', 'Two.'], (task) => lab.run(task))
      const register = `const cited = [(seqs) => seqs, () => [], () => [9999], (seqs) => ${last}]
        ctx.sessionTitle.register({ id: 'mine', automatic: 'all-prompts', generate: async ({ messages }) => ({
          title: messages.map(({ text }) => text).join(' ') + cited.length,
          messageSeqs: cited.shift()(messages.map(({ seq }) => seq)),
        }) })`
      const mounts = await inTurn([register, register], (body) => codeOf(lab.plugin(['sessionTitle'], body)))
      const refreshes = await inTurn([1, 2, 3, 4], () => refresh(lab, 'Unused'))
      return { mounts, refreshes, title: await titleOf(lab) }
    },
    expected: {
      mounts: ['ok', 'error'],
      refreshes: ['ok', 'error', 'error', 'error'],
      title: ['One. Two.4', 'provider'],
    },
    control: { why: 'The last cites them in order.', given: { last: 'seqs' }, mustFail: ['refreshes', 'title'] },
  }),
]
