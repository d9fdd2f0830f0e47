import { randomUUID } from 'node:crypto'

type WebCall = [method: string, payload: object]

/** The web app's RPC, as far as the kit uses it. */
export interface WebCalls {
  create(request: { sessionId: string; cwd: string }): WebCall
  prompt(request: { sessionId: string; mode: 'queue'; content: object[] }): WebCall
  list: WebCall
  /** Any call that loads a stored session. `create` may answer the id of a started one with a new, blank session. */
  resume?(request: { sessionId: string }): WebCall
  /** Where there is no such call, the stored log is read. */
  history?(request: { sessionId: string }): WebCall
}

const SLASHED: WebCalls = {
  create: (request) => ['session/create', { args: { request } }],
  prompt: (request) => ['session/prompt', { args: { request: { ...request, requestId: randomUUID() } } }],
  list: ['session/list', { args: { _request: {} } }],
  resume: ({ sessionId }) => ['commands/list', { args: { agentId: sessionId } }],
}

const DOTTED: WebCalls = {
  create: (request) => ['session.create', request],
  prompt: (request) => ['session.prompt', request],
  list: ['session.list', {}],
  history: (request) => ['session.history', request],
}

/** The shape that the running server has: it answers 404 to a method that it does not know. */
export async function webCallsOf(post: (...call: WebCall) => Promise<Response>): Promise<WebCalls> {
  const answer = await post(...DOTTED.list)
  await answer.body?.cancel()
  return answer.status === 404 ? SLASHED : DOTTED
}
