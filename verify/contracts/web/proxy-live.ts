// What a page gets over the sockets of the API with methods such as `session.list`, and how it answers.
import { callTool, until } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { ofType, textOf } from '../../support/core/events.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { approvalOn, askToEscalate, outcomeIn, prompts } from './live.ts'
import { during, type Feed, follow } from './sockets.ts'

const source = 'packages/host/apiproxy/README.md'
const needs = ['web' as const, 'web-api-proxy' as const]
const OPTIONS = [{ label: 'North' }, { label: 'South' }]
const QUESTIONS = [
  { id: 'way', question: 'Which way?', options: OPTIONS },
  { id: 'ports', question: 'Which ports?', options: OPTIONS, multi_select: true },
]

/** `accepted`, or why not. */
async function respond(client: Client, rpcId: unknown, result: object): Promise<string> {
  const answer = await client.post('respond', { type: 'client-response', rpcId, result })
  return JSON.parse(await answer.text()).reason ?? 'accepted'
}

function framesOf({ sessionId }: Client, feed: Feed, type: string): Data[] {
  return feed.frames.filter((frame) => frame.type === type && frame.sessionId === sessionId)
}

function firstOf(client: Client, feed: Feed, type: string): Promise<Data> {
  return until(`a frame ${type}`, () => framesOf(client, feed, type)[0])
}

/** Has the model ask, and then opens a page. */
async function asked<Value>(client: Client, work: (rpcId: string, feed: Feed) => Promise<Value>): Promise<Value> {
  client.script(callTool('ask_user_question', { questions: QUESTIONS }))
  await client.open()
  await during(prompts(client), async (feed) => {
    await client.prompt('Word one.')
    await firstOf(client, feed, 'question/requested')
  })
  return during(prompts(client), async (feed) => work((await firstOf(client, feed, 'question/requested')).rpcId, feed))
}

export default [
  trial({
    id: 'web/question-answers',
    claim:
      'A question waits for a page that opens later. An answer counts once, and only if it names the session, each question in order, and options that are on offer, as many as allowed.',
    source,
    needs,
    given: { first: ['North', 'South'] },
    act: (client, { first }) =>
      asked(client, async (rpcId, feed) => {
        const way = { id: 'way', selected: ['North'] }
        const ports = { id: 'ports', selected: ['North', 'South'], custom: 'Cork' }
        const answer = (answers: object[], sessionId = client.sessionId): Promise<string> =>
          respond(client, rpcId, { ok: true, value: { sessionId, answer: { answers } } })
        const unsound = [
          [{ ...way, selected: first }, ports],
          [way],
          [{ ...way, id: 'other' }, ports],
          [{ ...way, selected: ['East'] }, ports],
          [{ ...way, custom: 'East' }, ports],
          [way, { ...ports, selected: ['North', 'North'] }],
          [way, { ...ports, custom: ' ' }],
        ]
        const refused = [...(await inTurn(unsound, (answers) => answer(answers))), await answer([way, ports], 'other')]
        const sound = [await answer([way, ports]), await answer([way, ports])]
        const { outcome } = await firstOf(client, feed, 'question/resolved')
        await client.idle()
        return { refused, sound: [...sound, outcome], told: JSON.parse(client.requests[1]?.results[0]?.text ?? '') }
      }),
    expected: {
      refused: Array(8).fill('bad-response'),
      sound: ['accepted', 'not-pending', 'answered'],
      told: {
        answers: [
          { id: 'way', selected: ['North'] },
          { id: 'ports', selected: ['North', 'South'], custom: 'Cork' },
        ],
      },
    },
    control: { why: 'The first answer is sound.', given: { first: ['South'] }, mustFail: ['refused', 'sound', 'told'] },
  }),

  trial({
    id: 'web/question-dismissed',
    claim: 'A page can dismiss a question, and the model is told so. Any other error from the page leaves it open.',
    source,
    needs,
    given: { first: 'internal' },
    act: (client, { first }) =>
      asked(client, async (rpcId, feed) => {
        const answers = await inTurn([first, 'cancelled'], (code) =>
          respond(client, rpcId, { ok: false, error: { code, message: 'No.', details: {} } }),
        )
        const { outcome } = await firstOf(client, feed, 'question/resolved')
        const [result] = ofType(await client.idle(), 'tool/result')
        return { answers, ended: [outcome, result?.data.error?.code] }
      }),
    expected: { answers: ['bad-response', 'accepted'], ended: ['cancelled', 'ASK_CANCELLED'] },
    control: { why: 'It is dismissed at once.', given: { first: 'cancelled' }, mustFail: ['answers'] },
  }),

  trial({
    id: 'web/approval-is-addressed',
    claim: 'An approval names its call, and an answer that names another session or another approval allows nothing.',
    source,
    needs,
    given: { changes: [{ sessionId: 'other' }, { approvalId: 'other' }] as object[] },
    act: (client, { changes }) =>
      during(prompts(client), async (feed) => {
        await askToEscalate(client)
        const { rpcId, sessionId, approvalId, callId } = await approvalOn(client, feed)
        const answers = await inTurn([...changes, { outcome: 'rejected' }], (change) =>
          respond(client, rpcId, { ok: true, value: { sessionId, approvalId, outcome: 'allowed-once', ...change } }),
        )
        const outcome = await outcomeIn(client)
        return { answers, outcome, named: ofType(await client.events(), 'tool/call')[0]?.data.callId === callId }
      }),
    expected: { answers: ['bad-response', 'bad-response', 'accepted'], outcome: ['rejected', false], named: true },
    control: { why: 'The first answer is sound.', given: { changes: [{}] }, mustFail: ['answers', 'outcome'] },
  }),

  trial({
    id: 'web/queue-and-jobs-shown',
    claim:
      "A page is shown a session's waiting prompts and its jobs as they change, and one that opens later is shown them at once, with the number of the last event.",
    source,
    needs: [...needs, 'sandbox'],
    given: { mode: 'steer' },
    act: (client, { mode }) =>
      during(prompts(client), async (feed) => {
        const held = hold(({ messages }) =>
          callTool('job_kill', { job_id: JSON.stringify(messages).match(/bash-\d+/)?.[0] }),
        )
        client.script(
          callTool('bash', { command: 'sleep 600', description: 'Wait', run_in_background: true }),
          held.reply,
        )
        await client.open()
        await client.prompt('Word one.')
        await until('the second request', () => client.requests.length > 1)
        await client.prompt('Word two.')
        await client.prompt('Word three.', { mode })
        const queues = (one: Feed): string[] =>
          framesOf(client, one, 'session/queue').map(({ items }) =>
            items.map(({ placement, message }: Data) => `${placement} ${textOf(message.content)}`).join(' '),
          )
        const jobs = (one: Feed): string[] =>
          framesOf(client, one, 'session/jobs').map(
            ({ jobs: [job] }) => `${job.label} ${job.status} ${'finishedAt' in job}`,
          )
        const late = await during(prompts(client), async (page) => {
          await firstOf(client, page, 'session/jobs')
          const { lastSeq } = await firstOf(client, page, 'session/subscribed')
          const last = (await client.events())[lastSeq]
          return [queues(page), jobs(page), textOf(last?.data.inserted?.[0]?.content)]
        }).finally(held.release)
        await client.idle()
        await until('the job to end', () => jobs(feed).some((job) => job.endsWith('true')))
        return { late, queues: queues(feed).slice(0, 5), jobs: jobs(feed) }
      }),
    expected: {
      late: [['queued Word two. steering Word three.'], ['sleep 600 running false'], 'Word three.'],
      queues: ['queued Word one.', '', 'queued Word two.', 'queued Word two. steering Word three.', 'queued Word two.'],
      jobs: ['sleep 600 running false', 'sleep 600 stopping false', 'sleep 600 killed true'],
    },
    control: { why: 'No prompt steers.', given: { mode: 'queue' }, mustFail: ['late', 'queues'] },
  }),

  trial({
    id: 'web/cards-sent',
    claim: "Each call and result comes with its tool's card, the same live as in the history.",
    source,
    needs,
    given: { tool: 'write' },
    act: (client, { tool }) =>
      during(prompts(client), async (feed) => {
        const calls = [
          { tool, input: { file_path: 'a', content: 'Tide' } },
          { tool: 'teapot', input: {} },
          { tool: 'read', input: { file_path: 'a' } },
        ]
        client.script({ calls })
        await (await client.open()).say('Word one.')
        const { events } = await client.session<Data>('history')
        const live = (): Data[] => framesOf(client, feed, 'session/event')
        await until('the end of the turn', () => live().some(({ event }) => event.type === 'turn/end'))
        const views = (entries: Data[]): Data[] => entries.flatMap(({ view }) => view ?? [])
        return {
          cards: views(events).map((one) => `${one.for} ${one.view.card}`),
          same: JSON.stringify(views(live())) === JSON.stringify(views(events)),
        }
      }),
    expected: { cards: ['call diff', 'result diff', 'call generic', 'result read'], same: true },
    control: { why: 'The first tool is unknown.', given: { tool: 'kettle' }, mustFail: ['cards'] },
  }),

  trial({
    id: 'web/changes-announced',
    claim: "Every page is told when a credential or a setting is saved, and when a session's preset is chosen.",
    source: 'packages/api/remotes/README.md',
    needs,
    given: { agentPreset: 'minimal' },
    act: (client, { agentPreset }) =>
      during(follow(client, '$events', {}, 'events.host'), async (feed) => {
        await client.open()
        await client.ask(['credentials.set', { ref: 'EBB_KEY', value: 'hush' }])
        await client.ask(['credentials.unset', { ref: 'EBB_KEY' }])
        for (const section of [{ maxParallelToolCalls: 3 }, {}])
          await client.ask(['settings.replace', { ns: 'agent-loop', section }])
        await codeOf(client.ask(['agentPreset.select', { sessionId: client.sessionId, agentPreset }]))
        const marker = await client.neighbour('marker').open()
        await feed.first('the marker', ({ sessionId }) => sessionId === marker.sessionId)
        const told = feed.frames.flatMap(({ event, args }: Data) => (event ? `${event} ${args[0]}` : []))
        return { told: told.filter((news) => /EBB_KEY|agent-/.test(news)) }
      }),
    expected: {
      told: [
        ...Array(2).fill('credentials/updated EBB_KEY'),
        ...Array(2).fill('settings/document-updated agent-loop'),
        'agent-preset/selected session-web-changes-announced',
      ],
    },
    control: { why: 'The preset is unknown.', given: { agentPreset: 'teapot' }, mustFail: ['told'] },
  }),
]
