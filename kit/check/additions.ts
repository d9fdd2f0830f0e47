import type { OfferedTool } from '../../mock-llm/index.ts'
import type { Dsh } from '../testing/dsh.ts'
import type { Run } from '../harness/run.ts'
import { clip, indent } from '../../files/text.ts'
import { redact } from '../secrets/redact.ts'

const LONGEST_PROMPT = 4000

/** What the model is given before it says anything. */
export interface Offer {
  tools: OfferedTool[]
  /** The lines of the system prompt and of the messages beside the task. */
  lines: string[]
}

export function offerOf({ requests }: Run, dsh: Dsh): Offer {
  const { tools = [], system = '', messages = [] } = requests.find(({ kind }) => kind === 'turn') ?? {}
  // The folders and ports of two runs differ.
  const text = [system, ...messages.map((message) => message.text)]
    .join('\n')
    .replaceAll(dsh.workspace.path, '<workspace>')
    .replaceAll(dsh.instance.root.path, '<run>')
    .replaceAll(/(?<=127\.0\.0\.1:)\d+/g, '<port>')
  return { tools, lines: text.split('\n').filter((line) => line.trim() !== '') }
}

export function whatIsNew(offer: Offer, stock: Offer): Offer {
  const stockTools = new Set(stock.tools.map(({ name }) => name))
  const stockLines = new Set(stock.lines)
  return {
    tools: offer.tools.filter(({ name }) => !stockTools.has(name)),
    lines: offer.lines.filter((line) => !stockLines.has(line)),
  }
}

export function describeAdditions({ tools, lines }: Offer): string[] {
  const listed = tools.map((tool) => `${signature(tool)}: ${firstSentence(tool.description)}`)
  const prompt = clip(redact(lines.join('\n')), LONGEST_PROMPT)
  return [
    tools.length > 0 ? `It adds these tools:\n${indent(listed.join('\n'))}` : 'It adds no tools.',
    lines.length > 0 ? `It adds this prompt text:\n${indent(prompt)}` : 'It adds no prompt text.',
    `No tool was called.${tools.length > 0 ? ' To test the calls, write a scenario with --init and run "dsh-kit test".' : ''}`,
  ]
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
