import { hash } from 'node:crypto'
import type { ModelMessage, ModelRequest } from '../request.ts'
import { isUsersOwn, summaryIn } from './dsh.ts'
import { Recent } from './recent.ts'
import { type Tasks, tasksIn } from './tasks.ts'

/** Requests after which an idle conversation may be forgotten. A long task counts as several. */
const REMEMBERED = 5000
const CHARACTERS_IN_A_REQUEST = 2000

/** One turn request. Exchanges form a tree, so agents that start alike part ways where their histories do. */
interface Exchange<State> {
  conversation: string
  tasks: Tasks
  state: State
  /** The digest and length of the request's history. */
  history: string
  length: number
  /** Where its turn begins, if an unanswered prompt stands before that. */
  floor: number
  /** The newest exchange that carried on from this one. */
  next?: Exchange<State>
}

export interface Position<State> {
  conversation: string
  tasks: Tasks
  /** What the same request left behind, if it came before. */
  repeated: State | undefined
  /** What the conversation's previous request left behind. */
  previous: State | undefined
  /** Enters the request. The call id is the one that its reply gives its first call. */
  record(state: State, firstCallId: string, isReplay: boolean): void
  /** Lets a later checkpoint that holds this summary lead back here. */
  recordSummary(summary: string): void
}

const digest = (text: string): string => hash('sha1', text, 'base64')

/** A digest of lines that are mostly those of the call before. To compare them is cheaper than to hash them. */
function steadyDigest(): (lines: string[]) => string {
  let last = { lines: [''], digest: digest('') }
  return (lines) => {
    const isSame = lines.length === last.lines.length && lines.every((line, at) => line === last.lines[at])
    if (!isSame) last = { lines, digest: digest(lines.join('\n')) }
    return last.digest
  }
}

/** Works out which conversation a request belongs to, and where in it the request stands. */
export class Tracker<State extends { faulted: boolean }> {
  readonly #exchanges = new Recent<Exchange<State>>(REMEMBERED)
  readonly #scopeOf = steadyDigest()
  readonly #settingOf = steadyDigest()
  #unnamed = 0

  locate(request: ModelRequest, apiKey: string): Position<State> {
    const { messages, session, prefix } = request
    const scope = session ? this.#scopeOf([prefix, session]) : this.#scopeOf([prefix, request.wire, apiKey])
    const histories = historiesOf(messages, scope)
    const history = histories[messages.length] as string
    const setting = this.#settingOf([request.model, request.system, ...request.tools.map(({ name }) => name)])
    const same = this.#exchanges.get(setting + history)
    const parent = session ? this.#exchanges.get(scope) : (same ?? this.#ancestor(request, histories, setting))

    const floor = same?.floor ?? floorAfter(parent, messages, histories)
    const found = tasksIn(messages, floor)
    // Compaction may have taken the task out of the history.
    const tasks = found.candidates.length === 0 && parent ? parent.tasks : found
    const conversation = session ?? parent?.conversation ?? `c${++this.#unnamed}`
    const record = (state: State, firstCallId: string, isReplay: boolean): void => {
      if (isReplay && session) return
      const exchange = { conversation, tasks, state, history, length: messages.length, floor, next: undefined }
      // A repeat may come from a second agent, which must not become the first one's future.
      if (parent && !session && !isReplay) parent.next = exchange
      const keys = session ? [scope] : [history, scope + firstCallId, `first ${histories[1]}`]
      const characters = tasks.candidates.reduce((sum, text) => sum + text.length, 0)
      this.#exchanges.set([setting + history, ...keys], exchange, 1 + characters / CHARACTERS_IN_A_REQUEST)
    }
    const recordSummary = (summary: string): void => {
      if (parent && !session) this.#exchanges.set([digest(scope + summary.trim())], parent, 1)
    }
    return { conversation, tasks, repeated: same?.state, previous: parent?.state, record, recordSummary }
  }

  /** The newest exchange that this history shows a trace of: a call id, the same beginning, or a summary. */
  #ancestor({ messages, kind }: ModelRequest, histories: string[], setting: string): Exchange<State> | undefined {
    const scope = histories[0] as string
    let hasNews = false
    let hasLaterReply = false
    for (let index = messages.length - 1; index >= 0; index--) {
      const message = messages[index] as ModelMessage
      const before = histories[index] as string
      const caller = message.calls?.[0] && this.#exchanges.get(scope + message.calls[0].id)
      if (caller) {
        // DSH shortens old results, and a result that overflowed the context. The conversation has then moved on.
        const isRewritten = caller.history !== before || hasLaterReply || caller.next?.state.faulted
        return isRewritten ? newest(caller) : caller
      }
      hasLaterReply ||= message.role === 'assistant'
      // Another agent's first request may differ from ours only by context that DSH appends.
      hasNews ||= hasLaterReply || isUsersOwn(message)
      const earlier = hasNews && index > 0 && (this.#exchanges.get(setting + before) ?? this.#exchanges.get(before))
      if (earlier) return earlier
      const summary = summaryIn(message)
      const compacted = summary !== undefined && this.#exchanges.get(digest(scope + summary))
      if (compacted) return newest(compacted)
    }
    // A compaction request may hold less than the first request did.
    return kind === 'compaction' ? this.#exchanges.get(`first ${histories[1]}`) : undefined
  }
}

/** Entry `n` is the digest of the first `n` messages. It leaves out the system prompt, which may change. */
function historiesOf(messages: ModelMessage[], scope: string): string[] {
  const histories = [scope]
  for (const { role, callId, calls, text, images } of messages) {
    const seen = images?.map(({ sha256, url }) => sha256 ?? url).join() ?? ''
    histories.push(digest(`${histories.at(-1)} ${role} ${callId ?? calls?.[0]?.id} ${seen}\n${text}`))
  }
  return histories
}

/** A prompt that failed or was cancelled stays in the history, but it is no longer the task. */
function floorAfter(parent: Exchange<unknown> | undefined, messages: ModelMessage[], histories: string[]): number {
  if (!parent || histories[parent.length] !== parent.history) return 0
  const added = messages.slice(parent.length)
  return !added[0]?.calls && added.some(isUsersOwn) ? parent.length : parent.floor
}

function newest<State>(exchange: Exchange<State>): Exchange<State> {
  let last = exchange
  while (last.next) last = last.next
  return last
}
