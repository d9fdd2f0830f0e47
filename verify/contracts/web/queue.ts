import { callTool, type SessionEvent, until } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { ofType, textOf } from '../../support/core/events.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf, endingsIn, spelt, wordsIn, wordsSent } from './client.ts'

const source = 'packages/api/session-controller/README.md'

/** Does the work while the model is answering `Word one.`, and then lets the session come to rest. */
export async function midTurn(client: Client, work: () => Promise<unknown>): Promise<SessionEvent[]> {
  const held = hold('Held.')
  client.script(held.reply)
  await client.open()
  await client.prompt('Word one.')
  try {
    await until('the first request', () => client.requests.length)
    await work()
  } finally {
    held.release()
  }
  return client.idle()
}

export async function change(client: Client, word: string, action: object): Promise<string> {
  const queued = ofType(await client.events(), 'agent/inbox/spliced').flatMap(({ data }) => data.inserted)
  const itemId = queued.find(({ content }) => textOf(content).includes(word)).id
  return codeOf(client.session('updateQueue', { itemId, action }))
}

export const edit = (text: string): object => ({ kind: 'edit', content: [{ type: 'text', text }] })

export default [
  trial({
    id: 'web/queue',
    claim: 'Prompts that are sent during a turn wait, and then each gets a turn of its own, in order.',
    source,
    given: { mode: 'queue' },
    async act(client, { mode }) {
      const running = []
      const events = await midTurn(client, async () => {
        await client.prompt('Word two.', { mode })
        await client.prompt('Word three.', { mode })
        running.push((await client.summary())?.running)
      })
      running.push((await client.summary())?.running)
      return { sent: wordsSent(client), turns: endingsIn(events), running }
    },
    expected: { sent: ['one', 'one two', 'one two three'], turns: Array(3).fill('completed'), running: [true, false] },
    control: { why: 'They steer.', given: { mode: 'steer' }, mustFail: ['sent', 'turns'] },
  }),

  trial({
    id: 'web/steer',
    claim: 'A steering prompt joins the running turn at its next request, ahead of a prompt that was queued before it.',
    source,
    given: { mode: 'steer' },
    async act(client, { mode }) {
      const events = await midTurn(client, async () => {
        await client.prompt('Word two.')
        await client.prompt('Word three.', { mode })
      })
      return { sent: wordsSent(client), turns: endingsIn(events).length }
    },
    expected: { sent: ['one', 'one three', 'one three two'], turns: 2 },
    control: { why: 'It is queued.', given: { mode: 'queue' }, mustFail: ['sent', 'turns'] },
  }),

  trial({
    id: 'web/queue-changes',
    claim:
      'A waiting prompt can be edited in its place, removed, or made to steer, once. One that has started cannot be changed.',
    source,
    given: { unwanted: { kind: 'remove' } as object },
    async act(client, { unwanted }) {
      const answers: string[] = []
      const picture = { kind: 'edit', content: [{ type: 'image' }] }
      await midTurn(client, async () => {
        for (const word of ['two', 'three', 'four', 'five']) await client.prompt(`Word ${word}.`)
        answers.push(
          await change(client, 'two', edit('Word deux.')),
          await change(client, 'three', unwanted),
          await change(client, 'five', { kind: 'steer' }),
          await change(client, 'five', { kind: 'steer' }),
          await change(client, 'four', picture),
          await change(client, 'one', { kind: 'remove' }),
        )
      })
      return { answers, sent: wordsSent(client) }
    },
    expected: (line) => ({
      answers: [
        ...Array(3).fill('ok'),
        spelt(line, 'session/steer-unavailable', 'steer-unavailable'),
        spelt(line, 'gateway/input-invalid', 'attachment-error QUEUE_EDIT_NON_TEXT'),
        spelt(line, 'session/queue-item-not-found', 'queue-item-not-found'),
      ],
      sent: ['one', 'one five', 'one five deux', 'one five deux four'],
    }),
    control: { why: 'The unwanted one is kept.', given: { unwanted: edit('Word three.') }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/cancel',
    claim:
      'Cancelling ends the running turn as aborted by the user. A waiting prompt is kept, and runs only once another is sent.',
    source,
    given: { waiting: ['Word two.'] },
    async act(client, { waiting }) {
      client.script(callTool('ask_user_question', { questions: [{ id: 'way', question: 'Which way?' }] }))
      await client.open()
      await client.prompt('Word one.')
      await until('the question', async () => ofType(await client.events(), 'tool/call').length)
      for (const text of waiting) await client.prompt(text)
      await client.session('cancel')
      const stopped = await client.idle()
      return {
        ending: ofType(stopped, 'turn/end').map(({ data }) => data.reason),
        words: [wordsIn(stopped), wordsIn(await client.say('Word three.'))],
        unknown: await codeOf(client.neighbour('unknown').session('cancel')),
      }
    },
    expected: (line) => ({
      ending: [{ kind: 'aborted', reason: { kind: 'user' } }],
      words: [['one'], ['one', 'two', 'three']],
      unknown: spelt(line, 'session/not-found'),
    }),
    control: { why: 'No prompt waits.', given: { waiting: [] }, mustFail: ['words'] },
  }),

  trial({
    id: 'web/cancel-before-answer',
    claim: {
      '0.2': 'A turn that is cancelled before the model has begun to answer is logged as aborted, without the answer.',
      '0.1': 'A turn that is cancelled before the model has begun to answer stops, but its end is never logged.',
    },
    hazard: { '0.2': undefined, '0.1': 'After a cancel, wait for the session to stop running, not for `turn/end`.' },
    source,
    given: { cancels: true },
    async act(client, { cancels }) {
      await midTurn(client, async () => cancels && client.session('cancel').then(() => client.idle()))
      const events = await client.say('Word two.')
      return { turns: endingsIn(events), answered: JSON.stringify(events).includes('Held.') }
    },
    // 0.1 logs the very object that it aborts with, to which `fetch` has added a stack that the log refuses.
    expected: (line) => ({
      turns: line.pick({ '0.2': ['aborted', 'completed'], '0.1': ['completed'] }),
      answered: false,
    }),
    control: { why: 'Nothing is cancelled.', given: { cancels: false }, mustFail: ['turns', 'answered'] },
  }),

  trial({
    id: 'web/prompt-sent-twice',
    claim: {
      '0.2': 'A prompt that is sent again with the same `requestId` runs once, whether it still waits or has run.',
      '0.1': 'A prompt that is sent again runs again: a `requestId` does not make it safe to repeat.',
    },
    source,
    given: { again: ['Word two.', 'Word two.'], requestId: 'same' },
    async act(client, { again, requestId }) {
      await midTurn(client, async () => {
        await client.prompt('Word two.', { requestId: 'same' })
        await client.prompt(String(again[0]), { requestId })
      })
      await client.prompt(String(again[1]), { requestId })
      return { words: wordsIn(await client.idle()) }
    },
    expected: (line) => ({ words: line.pick({ '0.2': ['one', 'two'], '0.1': ['one', 'two', 'two', 'two'] }) }),
    control: {
      why: 'Other prompts are sent.',
      given: { again: ['Word six.', 'Word ten.'], requestId: 'other' },
      mustFail: ['words'],
    },
  }),

  trial({
    id: 'web/prompt-refusals',
    claim: {
      '0.2':
        'A blank prompt, one for an unknown session and one with a false time zone are refused. A true zone is logged in its standard form.',
      '0.1':
        'A prompt for an unknown session and one with a false time zone are refused, but a blank one is not. A true zone is logged in its standard form.',
    },
    source,
    given: { zones: ['Mars/Olympus', '+01:00'] },
    async act(client, { zones }) {
      await client.open()
      const refused = [await codeOf(client.neighbour('unknown').prompt('Word one.'))]
      for (const clientTimeZone of zones) refused.push(await codeOf(client.prompt('Word two.', { clientTimeZone })))
      await client.prompt('Word three.', { clientTimeZone: 'europe/paris' })
      const events = await client.idle()
      const blank = await codeOf(client.prompt(' \n'))
      await client.idle()
      const zone = ofType(events, 'user/message').flatMap(({ data }) => data.source.clientTimeZone ?? [])
      return { refused, blank, words: wordsIn(events), zone }
    },
    expected: (line) => ({
      refused: [
        spelt(line, 'session/not-found'),
        ...Array(2).fill(spelt(line, 'session/invalid-time-zone', 'invalid-time-zone')),
      ],
      blank: line.pick({ '0.2': 'gateway/bad-request', '0.1': 'ok' }),
      words: ['three'],
      zone: ['Europe/Paris'],
    }),
    control: { why: 'The zones are true.', given: { zones: ['UTC', 'UTC'] }, mustFail: ['refused', 'words', 'zone'] },
  }),
]
