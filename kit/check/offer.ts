// What the model is given before it says anything, and what a plugin adds to that.
import { clip, counted, indent } from '../../files/text.ts'
import type { OfferedTool } from '../../mock-llm/index.ts'
import type { Run } from '../harness/run.ts'
import { redact } from '../secrets/redact.ts'
import type { Dsh } from '../testing/dsh.ts'

const LONGEST_PROMPT = 4000
const CHARACTERS_IN_A_TOKEN = 4

export interface Offer {
  tools: OfferedTool[]
  /** The lines of the system prompt. */
  system: string[]
  /** The lines of the messages beside the task. */
  messages: string[]
}

export function offerOf({ requests }: Run, dsh: Dsh): Offer {
  const { tools = [], system = '', messages = [] } = requests.find(({ kind }) => kind === 'turn') ?? {}
  const linesOf = (text: string): string[] =>
    inAnyRun(text, dsh)
      .split('\n')
      .filter((line) => line.trim() !== '')
  return {
    tools: JSON.parse(inAnyRun(JSON.stringify(tools), dsh)),
    system: linesOf(system),
    messages: messages.flatMap(({ text }) => linesOf(text)),
  }
}

/** The folders and ports of two runs differ. */
export function inAnyRun(text: string, dsh: Dsh): string {
  return text
    .replaceAll(dsh.workspace.path, '<workspace>')
    .replaceAll(dsh.instance.root.path, '<run>')
    .replaceAll(/(?<=127\.0\.0\.1:)\d+/g, '<port>')
}

/** What `one` has and `other` has not. The stock offer may have been taken on another day. */
export function beyond(one: Offer, other: Offer): Offer {
  const undated = (line: string): string => line.replaceAll(/\d{4}-\d\d-\d\d\S*/g, '')
  const names = new Set(other.tools.map(({ name }) => name))
  const lines = new Set([...other.system, ...other.messages].map(undated))
  const isNew = (line: string): boolean => !lines.has(undated(line))
  return {
    tools: one.tools.filter(({ name }) => !names.has(name)),
    system: one.system.filter(isNew),
    messages: one.messages.filter(isNew),
  }
}

export function describeOffer(added: Offer, whole: Offer): string[] {
  const { tools, system, messages } = added
  const listed = tools.map((tool) => `${signature(tool)}: ${firstSentence(redact(tool.description))}`)
  const prompt = clip(redact([...system, ...messages].join('\n')), LONGEST_PROMPT)
  const [forTools, forText] = [tokensOf({ tools }), tokensOf({ system, messages })]
  const cost = `It adds about ${counted(forTools + forText, 'token')} to every request (${forTools} for tools, ${forText} for prompt text). A first request with it has about ${tokensOf(whole)}.`
  return [
    tools.length > 0 ? `It adds these tools:\n${indent(listed.join('\n'))}` : 'It adds no tools.',
    prompt ? `It adds this prompt text:\n${indent(prompt)}` : 'It adds no prompt text.',
    forTools + forText > 0 ? cost : 'It adds no tokens to a request.',
  ]
}

/** An estimate: four ASCII characters make a token, and so does each other character. */
function tokensOf({ tools = [], system = [], messages = [] }: Partial<Offer>): number {
  const text = [...tools.map((tool) => JSON.stringify(tool)), ...system, ...messages].join('\n')
  const ascii = text.replaceAll(/\P{ASCII}/gu, '').length
  return Math.ceil(ascii / CHARACTERS_IN_A_TOKEN) + [...text].length - ascii
}

function firstSentence(text: string): string {
  return text.trim().split(/(?<=[.!?]) (?=[A-Z])|(?<=。)|\n/)[0] ?? ''
}

function signature({ name, inputSchema }: OfferedTool): string {
  const { properties = {}, required = [] } = inputSchema as { properties?: object; required?: string[] }
  const parameters = Object.keys(properties ?? {}).map((key) =>
    Array.isArray(required) && required.includes(key) ? key : `${key}?`,
  )
  return `${name}(${parameters.join(', ')})`
}
