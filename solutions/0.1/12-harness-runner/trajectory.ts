// What the agent did, in the tagged lines that the optimiser reads.
import type { SessionEvent } from 'dsh-kit'
import type { Outcome } from './outcome.ts'

type Tag = 'TASK' | 'THINKING' | 'ASSISTANT' | 'ACTION' | 'OBSERVATION' | 'OBSERVATION ERROR' | 'ERROR'
type Entry = [tag: Tag, text: string]

function entriesOf({ type, data }: SessionEvent): Entry[] {
  switch (type) {
    case 'user/message':
      // DSH adds user messages of its own, such as the skill catalog.
      return data.source.kind === 'user' ? [['TASK', textOf(data.content)]] : []
    case 'assistant/message':
      return [
        ['THINKING', textOf(data.message.content, 'reasoning')],
        ['ASSISTANT', textOf(data.message.content)],
      ]
    case 'tool/call':
      return [['ACTION', `${data.name}(${data.arguments})`]]
    case 'tool/result': {
      // DSH 0.1 nests the result in a block, and 0.2 has it flat.
      const { content, isError } = data.message.toolCallId ? data.message : data.message.content[0]
      return [[isError ? 'OBSERVATION ERROR' : 'OBSERVATION', textOf(content) || '(no text)']]
    }
    default:
      return []
  }
}

function textOf(blocks: { type: string; text?: string }[], type = 'text'): string {
  return blocks.map((block) => (block.type === type ? block.text : '')).join('')
}

export function renderTrajectory(events: SessionEvent[], outcome: Outcome): string {
  const entries = events.flatMap(entriesOf).filter(([, text]) => text.trim())
  if (outcome.status === 'failed') entries.push(['ERROR', `${outcome.error.code}: ${outcome.error.message}`])
  // With later lines indented, no tool's output can pass for an entry or close the fence.
  const lines = entries.map(([tag, text]) => `[${tag}] ${text.trim().replace(/\r\n?|\n/g, '\n    ')}`)
  return ['# Trajectory', '', '```text', ...lines, '```', ''].join('\n')
}
