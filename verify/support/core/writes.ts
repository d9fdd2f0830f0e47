import { callTool } from 'dsh-kit'
import type { ReplyData } from 'dsh-kit/mock-llm'

export function bash(command: string, extra: object = {}): ReplyData {
  return callTool('bash', { command, description: 'Run a command', ...extra })
}

/** One word of a shell command. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}
