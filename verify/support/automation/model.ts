import type { ModelRequest, Reply, ReplyFunction } from 'dsh-kit/mock-llm'

/** A reply that keeps its turn open for as long as a scene needs, with no timer. */
export interface HeldReply {
  reply: ReplyFunction
  /** Settles when the model has the request. */
  asked: Promise<void>
  release(): void
}

export function hold(reply: Reply): HeldReply {
  const asked = Promise.withResolvers<void>()
  const released = Promise.withResolvers<void>()
  return {
    asked: asked.promise,
    release: () => released.resolve(),
    async reply() {
      asked.resolve()
      await released.promise
      return reply
    },
  }
}

/** How the context starts that DSH adds to a conversation. */
const ADDED = /^(?:Current runtime context|<system-reminder>|Time sampled while preparing)/

/** What the user and the model have said in a request's history, without the messages that DSH adds. */
export function dialogueOf(request: ModelRequest | undefined): string[] | undefined {
  return request?.messages
    .filter(({ role, text }) => role !== 'tool' && text !== '' && !ADDED.test(text))
    .map(({ text }) => text)
}
