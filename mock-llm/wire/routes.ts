import type { Wire } from '../request.ts'

export interface Route {
  wire: Wire
  path: string
  prefix: string
  /** The request is only to be measured. */
  countsTokens: boolean
}

export const JOURNAL_PATH = '/journal'

export const ROUTE_LIST =
  'The routes are POST /v1/messages, POST /v1/messages/count_tokens, POST /v1/chat/completions, ' +
  `POST /chat/completions, GET /v1/models, POST /v1/files and GET ${JOURNAL_PATH}. ` +
  'A prefix such as /agent-1 may stand before all but the last.'

export function routeOf(path: string): Route | undefined {
  const ending = /\/(?:(v1\/messages)(\/count_tokens)?|chat\/completions)\/?$/.exec(path)
  if (!ending) return undefined
  const segments = path.slice(0, ending.index).split('/').filter(Boolean)
  while (segments.at(-1) === 'v1') segments.pop()
  return { wire: ending[1] ? 'messages' : 'chat', path, prefix: segments.join('/'), countsTokens: Boolean(ending[2]) }
}
