import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'

export interface WebServer {
  register(route: {
    kind: 'exact' | 'prefix'
    path: string
    handler(request: IncomingMessage, response: ServerResponse): unknown
  }): () => void
  tapIndex(change: (html: string) => string): () => void
}

export function serverOf(ctx: Context): WebServer {
  return ctx.get('webServer') as WebServer
}
