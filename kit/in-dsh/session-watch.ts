// Notes which line of a plugin put what into a session. DSH stores it unread, and refuses it only when it reopens the log.
import { EventsService } from '@deepseek-ai/cordis'
import { Session } from '@deepseek-ai/dsh-session'
import { usersPlace } from './call-site.ts'
import { tell, wrap } from './watching.ts'

const DEEPEST = 4

/** What the messages anywhere in `value` lack. */
function lacksIn(value: unknown, depth = 0): string[] {
  if (!(value instanceof Object) || depth > DEEPEST) return []
  if ('role' in value || ('content' in value && 'source' in value)) return lacksOf(value)
  return Object.values(value).flatMap((inner) => lacksIn(inner, depth + 1))
}

function lacksOf(message: object): string[] {
  const { id, role, content, source } = message as Record<string, unknown>
  const has = {
    id: typeof id === 'string' && id !== '',
    role: typeof role === 'string',
    content: Array.isArray(content),
    source: typeof (source as { kind?: unknown } | undefined)?.kind === 'string',
  }
  return Object.entries(has).flatMap(([field, isThere]) => (isThere ? [] : field))
}

wrap<string>(Session.prototype, 'append', (type, call, [, data]) => {
  // A stream's every piece is an event, and none comes from a plugin.
  const place = type === 'assistant/chunk' ? undefined : usersPlace()
  if (place) tell({ kind: 'appended', type, place, lacks: [...new Set(lacksIn(data))] })
  return call()
})

const judged = new WeakSet<object>()

wrap<string>(EventsService.prototype, 'on', (name, call, args) => {
  const place = name === 'agent/pre-step' || name === 'tools/post-execute' ? usersPlace() : undefined
  const [, listener] = args
  if (!place || typeof listener !== 'function') return call()
  // The innermost listener returns first, so a message is charged to the one that made it.
  const note = (decision: unknown): unknown => {
    const { messages, additionalContexts } = (decision ?? {}) as Record<string, unknown>
    for (const message of [messages, additionalContexts].flat()) {
      if (!(message instanceof Object) || judged.has(message)) continue
      judged.add(message)
      const lacks = lacksOf(message)
      if (lacks.length > 0) tell({ kind: 'appended', type: 'user/message', place, lacks })
    }
    return decision
  }
  args[1] = new Proxy(listener, {
    apply(target, self, given) {
      const decision: unknown = Reflect.apply(target, self, given)
      return decision instanceof Promise ? decision.then(note) : note(decision)
    },
  })
  return call()
})
