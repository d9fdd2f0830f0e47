import type { ReplyData } from '../../../mock-llm/index.ts'
import { asObject } from '../../../mock-llm/wire/json.ts'
import {
  type Block,
  dataOf,
  ofType,
  type SessionEvent,
  textOf,
  type ToolCall,
  toolCalls,
  type TurnEnd,
} from './events.ts'
import type { Approval } from '../home/options.ts'

/** One turn of the recorded session. */
export interface RecordedTurn {
  task: string
  replies: ReplyData[]
  calls: ToolCall[]
  /** Absent if the log stops inside the turn. */
  end: TurnEnd | undefined
}

/** Events that stand for something a replay does not repeat, and what to say of each. */
const NOT_REPEATED: [type: string, note: string][] = [
  [
    'llm/retry',
    'Model requests that failed and were retried are left out; only the replies that arrived are scripted.',
  ],
  ['compaction/start', 'The session was compacted. The replay sends its whole history.'],
  ['hook/invoked', 'Hooks ran in the session. The replay mounts none.'],
  ['schedule/change', 'The session had schedules. The replay creates none; each reminder that fired is a plain task.'],
]

/** Splits a session into turns, and adds to `gaps` what a replay of them cannot reproduce. */
export function turnsOf(events: SessionEvent[], gaps: string[]): RecordedTurn[] {
  const starts = events.flatMap(({ type }, at) => (type === 'turn/start' ? at : []))
  const spans = starts.map((start, index) => events.slice(index === 0 ? 0 : start, starts[index + 1]))
  gaps.push(...NOT_REPEATED.filter(([type]) => ofType(events, type).length > 0).map(([, note]) => note))
  return spans.flatMap((span, index) => turnOf(span, (gap) => gaps.push(`Turn ${index + 1}: ${gap}`)) ?? [])
}

function turnOf(events: SessionEvent[], noteGap: (gap: string) => void): RecordedTurn | undefined {
  // Compaction logs rewritten messages again, under another operation.
  const said = events.filter(({ surfaceOp = 'append' }) => surfaceOp === 'append')
  const messages = dataOf(said, 'user/message')
  const typed = messages.filter(({ source }) => source?.kind === 'user')
  const prompt = typed[0] ?? messages[0]
  const task = textOf(prompt?.content)
  if (!prompt || task.trim() === '') return void noteGap('it has no text prompt, and is left out.')
  if (typed.length > 1) noteGap(`the user sent ${typed.length - 1} more message(s) while it ran. They are left out.`)
  if (prompt.content.some(({ type }) => type !== 'text' && type !== 'image'))
    noteGap("the prompt's attachments are left out.")

  const answers = dataOf(said, 'assistant/message')
  const places = {
    'user messages': messages,
    'tool results': dataOf(said, 'tool/result'),
    "the model's replies": answers,
  }
  for (const [place, data] of Object.entries(places)) {
    const count = imagesIn(data)
    if (count > 0) noteGap(`${count} image(s) in ${place} are not recorded. The replay has only the text beside them.`)
  }
  return {
    task,
    replies: answers.map(({ message }) => replyOf(message.content)).filter((reply) => Object.keys(reply).length > 0),
    calls: toolCalls(events),
    end: dataOf(events, 'turn/end').at(-1)?.reason,
  }
}

/** Wherever the log's format keeps its blocks. */
function imagesIn(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + imagesIn(item), 0)
  const { type, data, message, content } = asObject(value)
  const inner = data ?? message ?? content
  return type === 'image' ? 1 : inner === undefined ? 0 : imagesIn(inner)
}

function replyOf(blocks: Block[]): ReplyData {
  const [reasoning, text] = [textOf(blocks, 'reasoning'), textOf(blocks)]
  const calls = blocks.filter(({ type }) => type === 'tool-call').map(scriptedCall)
  return { ...(reasoning && { reasoning }), ...(text && { text }), ...(calls.length > 1 ? { calls } : calls[0]) }
}

function scriptedCall({ name: tool = '', arguments: json }: Block): NonNullable<ReplyData['calls']>[number] {
  try {
    return { tool, input: JSON.parse(json || '{}') }
  } catch {
    return { tool, arguments: json }
  }
}

/** The permission preset that the session ended with. */
export function presetOf(events: SessionEvent[]): string | undefined {
  return dataOf(events, 'permission/preset').at(-1)?.preset
}

/** The answers that were given to approval requests, with the tool that each was about. */
export function approvalsOf(events: SessionEvent[]): { tool: string; answer: Approval }[] {
  const answers: Record<string, Approval> = { 'allowed-once': 'allow', rejected: 'reject' }
  const outcomes = new Map(dataOf(events, 'approval/decided').map(({ id, outcome }) => [id, answers[outcome]]))
  return dataOf(events, 'approval/asked').flatMap(({ id, toolName: tool }) => {
    const answer = outcomes.get(id)
    return answer ? { tool, answer } : []
  })
}

/** The calls in a reply, as objects that can be changed in place. */
export function callsOf(reply: ReplyData): Pick<ReplyData, 'tool' | 'input'>[] {
  return reply.calls ?? (reply.tool === undefined ? [] : [reply])
}
