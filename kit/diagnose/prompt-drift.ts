import { clip } from '../../files/text.ts'
import type { ModelRequest } from '../../mock-llm/index.ts'
import { type Sighted, sighted } from '../harness/run.ts'
import { redact } from '../secrets/redact.ts'
import type { Finding } from './finding.ts'
import { shownPlace } from './places.ts'

const LONGEST_LINE = 160

const CURE =
  'Keep it the same from one request to the next. Put what changes into a context (ctx.systemPrompt.context), which DSH appends to the conversation.'

interface Change {
  part: string
  before: string
  after: string
}

/**
 * A warning if the start of a conversation's requests differs each time, so that the provider's cache never hits.
 * A change that comes once, as a mode is entered, is none. With only two requests, a change counts if it is in a number.
 */
export function diagnosePromptDrift(requests: readonly ModelRequest[], run: Sighted): Finding[] {
  const turns = requests.filter(({ kind }) => kind === 'turn')
  const own = turns.filter(({ conversation }) => conversation === turns[0]?.conversation)
  const changes = own.slice(1).map((request, at) => changeBetween(own[at] as ModelRequest, request))
  const [change] = changes
  if (!change || changes.includes(undefined)) return []

  const { part, before, after } = change
  const skeleton = (line: string): string => line.replaceAll(/[\da-f]*\d[\da-f]*/gi, '0')
  if (changes.length === 1 && skeleton(before) !== skeleton(after)) return []
  const texts = sighted(run, 'prompt-text')
  const varying = texts.filter(({ name }) => texts.filter((other) => other.name === name).length > 1)
  const source = varying.find(({ text }) => text.includes(after) || after.includes(text)) ?? varying[0]
  const tool = sighted(run, 'tool').find(({ name }) => part === `the tool "${name}"`)
  const place = (part === 'the system prompt' ? source : tool)?.place
  const shown = (line: string): string => JSON.stringify(clip(redact(line), LONGEST_LINE))
  const cause = `The plugin changes ${part} from one request to the next, so the provider's prefix cache never hits: ${shown(before)} became ${shown(after)}.`
  return [{ code: 'prompt-changes', cause, cure: CURE, place: place && shownPlace(place) }]
}

function changeBetween(earlier: ModelRequest, later: ModelRequest): Change | undefined {
  const parts = ({ system, tools, messages }: ModelRequest): [string, string][] => [
    ['the system prompt', system],
    ['the order of the tools', tools.map(({ name }) => name).join(', ')],
    ...tools.map((tool): [string, string] => [`the tool "${tool.name}"`, JSON.stringify(tool, null, 1)]),
    ...messages.map(({ text }): [string, string] => ['an earlier message', text]),
  ]
  const afterwards = parts(later)
  for (const [at, [part, text]] of parts(earlier).entries()) {
    const [before, after] = [text, afterwards[at]?.[1] ?? ''].map((whole) => whole.split('\n')) as [string[], string[]]
    const line = (before.length > after.length ? before : after).findIndex(
      (_line, index) => before[index] !== after[index],
    )
    if (line !== -1) return { part, before: before[line] ?? '', after: after[line] ?? '' }
  }
  return undefined
}
