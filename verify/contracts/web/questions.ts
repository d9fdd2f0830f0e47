import { callTool, until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { approvalOn, askToEscalate, outcomeIn, prompts } from './live.ts'
import { connect, during, type Feed, type Frame, openOn } from './sockets.ts'

const source = 'packages/api/gateway/README.md'
const options = [{ label: 'North' }, { label: 'South' }]
const QUESTIONS = [
  { id: 'one', question: 'Which way?', options },
  { id: 'many', question: 'Which winds?', options, multi_select: true },
]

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

function settle(client: Client, feed: Feed, { eventId }: Frame, outcome: object): Promise<string> {
  return codeOf(client.ask(['$events/result', { clientId: feed.frames[0]?.clientId, eventId, outcome }]))
}

const withdrawal = (feed: Feed): Promise<Frame> =>
  feed.first('the withdrawal', ({ type }) => type === 'cancel' || type === 'question/resolved')

export default [
  trial({
    id: 'web/question-withdrawn',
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
          const result = { ok: false, error: { code: 'cancelled', message: '', details: {} } }
          if (!dismisses) await client.session('cancel')
          else if (asked.eventId) await settle(client, feed, asked, { kind: 'rejected', error })
          else await (await client.post('respond', { type: 'client-response', rpcId: asked.rpcId, result })).text()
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
