import type { ModelRequest } from '../request.ts'
import type { Condition, Queue } from './compile.ts'
import type { Reply } from './types.ts'

/** Hides credentials. It runs before text is cut short, since half a key is no longer recognised. */
export type Scrub = (text: string) => string

export function quoted(text: string, longest: number): string {
  return JSON.stringify(text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text)
}

export function describeReply(reply: Reply, scrub: Scrub): string {
  if (typeof reply === 'function') return 'a function'
  if (typeof reply === 'string') return `say ${quoted(scrub(reply), 60)}`
  if (reply.fault) return `fault ${reply.fault}`
  if (reply.status) return `status ${reply.status}`
  const tools = [reply, ...(reply.calls ?? [])].flatMap(({ tool }) => tool ?? [])
  return tools.length > 0 ? `call ${tools.join(', ')}` : describeReply(reply.text ?? '', scrub)
}

const SHOWN_RULES = 5
const SHOWN_TOOLS = 8

const listed = (conditions: Condition[]): string => conditions.map(({ text }) => text).join('; ')

/** Why no step answers: the request, then each queue that is used up or nearly matched. */
export function describeMiss(request: ModelRequest, queues: Queue[], used: readonly number[], scrub: Scrub): string {
  const verdicts = queues
    .map((queue, index) => {
      const unmet = queue.conditions.filter((condition) => !condition.holds(request, request.user))
      return { queue, count: used[index] ?? 0, unmet, met: queue.conditions.length - unmet.length }
    })
    .filter(({ queue }) => queue.steps.length > 0)
    .toSorted((a, b) => a.unmet.length - b.unmet.length || b.met - a.met)
  const lines = verdicts.slice(0, SHOWN_RULES).map(({ queue, count, unmet }) => {
    if (unmet.length > 0) return `${queue.name} does not match on ${listed(unmet)}`
    const usedUp = `used up after ${count} ${count === 1 ? 'reply' : 'replies'}`
    if (queue.conditions.length === 0) return `${queue.name}: ${usedUp}`
    return `${queue.name} matches (${listed(queue.conditions)}) but is ${usedUp}, and the conversation keeps growing`
  })
  const cure =
    lines.length > 0 ? 'Add a step or a rule, or set repeatLast: true.' : 'The script is empty. Give it replies.'
  const headline = `dsh-kit mock: the script has no step left for this request. ${cure}`
  return [headline, ...describeRequest(request, scrub), ...lines].join('\n  ')
}

function describeRequest(request: ModelRequest, scrub: Scrub): string[] {
  const { conversation, model, messages, tools } = request
  const result = request.results.at(-1)
  const names = tools.slice(0, SHOWN_TOOLS).map(({ name }) => name)
  if (tools.length > SHOWN_TOOLS) names.push(`and ${tools.length - SHOWN_TOOLS} more`)
  return [
    `request: conversation ${conversation}, model ${model}, messages: ${messages.length}, tools: ${names.join(', ') || 'none'}`,
    `user: ${quoted(scrub(request.user), 300)}`,
    ...(result ? [`last result (${result.tool}): ${quoted(scrub(result.text), 300)}`] : []),
  ]
}
