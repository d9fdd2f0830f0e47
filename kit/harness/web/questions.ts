import { ask, postTo, type Server } from './server.ts'

export interface Question {
  id: string
  question: string
  options?: { label: string }[]
}

/** The label of an option, several labels, or free text. `undefined` dismisses the question. */
export type Answerer = (question: Question) => string | string[] | undefined

type Frame = Record<string, unknown> & { type?: string }

const DISMISSED = { name: 'Error', code: 'cancelled', message: 'The question was dismissed.', details: {} }

/** Answers as the page would, until the server ends. */
export async function answerQuestions(server: Server, answerer: Answerer): Promise<void> {
  const streams = await connect(server, 'remote.mux')
  if (streams) return server.process.during('the stream of questions', answerOnStream(server, streams, answerer))
  const broadcast = await connect(server, 'events.mux')
  if (!broadcast) throw new Error('This DSH has no stream of questions that the kit knows.')
  answerOnBroadcast(server, broadcast, answerer)
}

function answerOnStream(server: Server, socket: WebSocket, answerer: Answerer): Promise<void> {
  const ready = Promise.withResolvers<void>()
  let clientId: unknown
  socket.addEventListener('message', ({ data }) => {
    const frame: Frame = JSON.parse(data).value ?? {}
    if (frame.type === 'ready') ready.resolve(void (clientId = frame.clientId))
    if (frame.type !== 'waterfall') return
    const { questions } = frame.request as { questions?: Question[] }
    const isQuestion = frame.event === 'user-questions/request'
    const value = isQuestion && answersTo(questions ?? [], answerer)
    const declined = isQuestion ? { kind: 'rejected', error: DISMISSED } : { kind: 'next' }
    const outcome = value ? { kind: 'result', value } : declined
    // A server that has gone is reported by whoever waits on it.
    ask(server, ['$events/result', { clientId, eventId: frame.eventId, outcome }]).catch(() => {})
  })
  socket.send(JSON.stringify({ type: 'open', streamId: 'questions', endpoint: '$events', payload: { args: {} } }))
  return ready.promise
}

function answerOnBroadcast(server: Server, socket: WebSocket, answerer: Answerer): void {
  socket.addEventListener('message', ({ data }) => {
    const { rpcId, payload } = JSON.parse(data)
    if (payload?.type !== 'question/requested') return
    const answer = answersTo(payload.questions, answerer)
    const result = answer
      ? { ok: true, value: { sessionId: payload.sessionId, answer } }
      : { ok: false, error: DISMISSED }
    postTo(server, 'respond', { type: 'client-response', rpcId, result }).catch(() => {})
  })
}

function answersTo(questions: Question[], answerer: Answerer): { answers: object[] } | undefined {
  const answers = questions.map((question) => {
    const given = answerer(question)
    if (given === undefined) return undefined
    const isOption = (text: string): boolean => question.options?.some(({ label }) => label === text) ?? false
    const custom = [given]
      .flat()
      .filter((text) => !isOption(text))
      .join('\n')
    return { id: question.id, selected: [given].flat().filter(isOption), ...(custom && { custom }) }
  })
  return answers.every((answer) => answer !== undefined) ? { answers } : undefined
}

/** `undefined` if the server has no such socket. */
function connect({ url, cookie, process }: Server, name: string): Promise<WebSocket | undefined> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/${name}`, { headers: { cookie } })
  const opened = new Promise<WebSocket | undefined>((resolve) => {
    socket.addEventListener('open', () => resolve(socket))
    socket.addEventListener('error', () => resolve(undefined))
  })
  return process.during(`the socket ${name}`, opened)
}
