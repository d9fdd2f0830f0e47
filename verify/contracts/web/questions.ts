import { callTool, until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { approvalOn, askToEscalate, decide, outcomeIn, prompts } from './live.ts'
import { connect, during, type Feed, type Frame, openOn } from './sockets.ts'

const source = 'packages/api/gateway/README.md'
const proxy = 'packages/host/apiproxy/README.md'
const options = [{ label: 'North' }, { label: 'South' }]
const QUESTIONS = [
  { id: 'one', question: 'Which way?', options },
  { id: 'many', question: 'Which winds?', options, multi_select: true },
]
const ONE = { id: 'one', selected: ['South'] }
const MANY = { id: 'many', selected: ['North', 'South'], custom: 'Trade' }

/** Has the model ask, and gives the work a page that opens only then. */
async function whileAsked<Value>(client: Client, work: (feed: Feed, asked: Frame) => Promise<Value>): Promise<Value> {
  client.script(callTool('ask_user_question', { questions: QUESTIONS }))
  await client.prompt('Word one.')
  await until('the call', async () => ofType(await client.events(), 'tool/call').length)
  return during(prompts(client), async (feed) => {
    const isQuestion = ({ type, event, agentId, sessionId }: Frame): boolean =>
      (type === 'question/requested' || event === 'user-questions/request') &&
      (agentId ?? sessionId) === client.sessionId
    return work(feed, await feed.first('the question', isQuestion))
  })
}

/** `ok`, or why the server did not take the result. */
async function respond(client: Client, { rpcId }: Frame, result: object): Promise<string> {
  const response = await client.post('respond', { type: 'client-response', rpcId, result })
  return ((await response.json()) as { reason?: string }).reason ?? 'ok'
}

function settle(client: Client, feed: Feed, { eventId }: Frame, outcome: object): Promise<string> {
  return codeOf(client.ask(['$events/result', { clientId: feed.frames[0]?.clientId, eventId, outcome }]))
}

const withdrawal = (feed: Feed): Promise<Frame> =>
  feed.first('the withdrawal', ({ type }) => type === 'cancel' || type === 'question/resolved')

export default [
  trial({
    id: 'web/question-dismissed',
    claim:
      "A question waits for a page that opens later. If the user dismisses it, the other pages are told, and the model's call fails as cancelled.",
    source,
    given: { dismisses: true },
    async act(client, { dismisses }) {
      await client.open()
      const ids = await whileAsked(client, (feed, asked) =>
        during(prompts(client), async (other) => {
          await other.first('the question', (frame) => JSON.stringify(frame).includes('Which winds?'))
          const error = { name: 'UserQuestionError', message: 'The user cancelled.', code: 'ASK_CANCELLED' }
          if (!dismisses) await client.session('cancel')
          else if (asked.eventId) await settle(client, feed, asked, { kind: 'rejected', error })
          else await respond(client, asked, { ok: false, error: { code: 'cancelled', message: '', details: {} } })
          await withdrawal(other)
          return ((asked.request ?? asked) as { questions: Frame[] }).questions.map(({ id }) => id)
        }),
      )
      const [result] = ofType(await client.idle(), 'tool/result')
      return { ids, failure: result?.data.error?.code }
    },
    expected: { ids: ['one', 'many'], failure: 'ASK_CANCELLED' },
    control: { why: 'The turn is cancelled in its place.', given: { dismisses: false }, mustFail: ['failure'] },
  }),

  trial({
    id: 'web/question-answers',
    claim:
      'An answer is taken once, and only if it is for that session, answers each question in order, and picks what is on offer: one option or own words, or several where allowed.',
    source: proxy,
    needs: ['web', 'web-proxy'],
    given: { odd: 'West' },
    async act(client, { odd }) {
      await client.open()
      const wrong = [
        [ONE],
        [MANY, ONE],
        [{ ...ONE, selected: ['North', 'South'] }, MANY],
        [{ ...ONE, custom: 'East' }, MANY],
        [ONE, { ...MANY, selected: ['North', 'North'] }],
        [ONE, { ...MANY, custom: ' ' }],
        [{ ...ONE, selected: [odd] }, MANY],
      ]
      const seen = await whileAsked(client, async (feed, asked) => {
        const answer = (answers: object[], sessionId = client.sessionId): Promise<string> =>
          respond(client, asked, { ok: true, value: { sessionId, answer: { answers } } })
        return {
          refused: [await answer([ONE, MANY], 'other'), ...(await inTurn(wrong, (answers) => answer(answers)))],
          taken: [await answer([ONE, MANY]), await answer([ONE, MANY]), (await withdrawal(feed)).outcome],
        }
      })
      await client.idle()
      return { ...seen, told: JSON.parse(client.requests.at(-1)?.results[0]?.text ?? '') }
    },
    expected: {
      refused: Array(8).fill('bad-response'),
      taken: ['ok', 'not-pending', 'answered'],
      told: { answers: [ONE, MANY] },
    },
    control: { why: 'One of them is sound.', given: { odd: 'North' }, mustFail: ['refused', 'taken', 'told'] },
  }),

  trial({
    id: 'web/approval-names-its-request',
    claim: "An approval names the model's call, and an answer that names another session or approval runs nothing.",
    source: proxy,
    needs: ['web', 'web-proxy'],
    given: { changes: [{ sessionId: 'other' }, { approvalId: 'other' }] as object[] },
    act: (client, { changes }) =>
      during(prompts(client), async (feed) => {
        await askToEscalate(client)
        const asked = await approvalOn(client, feed)
        for (const change of changes) await decide(client, feed, { ...asked, ...change }, 'allowed-once')
        await decide(client, feed, asked, 'rejected')
        const outcome = await outcomeIn(client)
        return { outcome, call: asked.callId === ofType(await client.events(), 'tool/call')[0]?.data.callId }
      }),
    expected: { outcome: ['rejected', false], call: true },
    control: { why: 'The first answer is sound.', given: { changes: [{}] }, mustFail: ['outcome'] },
  }),

  trial({
    id: 'web/approval-passed-on',
    claim:
      "An approval that one page passes on waits for the others, and is unavailable once all have. That page can no longer answer it, and no page can in a program's name.",
    source,
    needs: ['web', 'web-connect'],
    given: { last: { kind: 'next' } as object },
    async act(client, { last }) {
      const { headers } = await client.knock({ path: `/connect${client.entrance.search}&interactions=answer` })
      const program = (await connect(client, 'remote.mux', headers['set-cookie']?.[0]?.split(';')[0])) as Feed
      const allow = { kind: 'result', value: 'allowed-once' }
      return during(openOn(program, '$events'), () =>
        during(prompts(client), async (page) => {
          await askToEscalate(client)
          const asked = await approvalOn(client, page)
          const answers = [await settle(client, page, asked, { kind: 'next' })]
          answers.push(await settle(client, page, asked, allow), await settle(client, program, asked, allow))
          await during(prompts(client), async (late) => {
            await approvalOn(client, late)
            program.close()
            // The program's cookie ends with its socket.
            const cookie = String(headers['set-cookie']?.[0]?.split(';')[0])
            const knock = { path: '/api/file', headers: { cookie } }
            await until('the program to be gone', async () => (await client.knock(knock)).status === 401)
            await settle(client, late, asked, last)
          })
          return { answers, outcome: await outcomeIn(client) }
        }),
      )
    },
    expected: { answers: ['ok', 'ok', 'gateway/interactions-forbidden'], outcome: ['unavailable', false] },
    control: {
      why: 'The last page allows it.',
      given: { last: { kind: 'result', value: 'allowed-once' } },
      mustFail: ['outcome'],
    },
  }),
]
