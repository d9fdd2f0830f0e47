import { ask, call, type Server } from './server.ts'

export interface SlashCommand {
  name: string
  description: string
  /** What it takes after its name, as the page hints it; absent if it takes nothing. */
  hint?: string
}

export interface CommandResult {
  /** `error`: the command gave an error result. `threw`: its handler threw, or gave something that DSH refuses. */
  outcome: 'success' | 'error' | 'threw' | 'unknown'
  /** What it answered, or the error's message. */
  text: string
  sessionId: string
}

/** Releases name the list of attachments differently, and each refuses the other's name. */
const ATTACHMENTS = [{ submittedAttachments: [] }, { images: [] }, {}]

const attachmentsOf = new WeakMap<Server, Promise<object>>()

export async function listCommands(server: Server, agentId: string): Promise<SlashCommand[]> {
  type Listed = { name: string; description?: string; input?: { hint?: string } }
  const listed = await call<Listed[]>(server, ['commands/list', { agentId }])
  return listed.map(({ name, description = '', input }) => ({
    name,
    description,
    ...(input && { hint: input.hint ?? '' }),
  }))
}

export async function runCommand(server: Server, agentId: string, line: string): Promise<CommandResult> {
  if (!attachmentsOf.has(server)) attachmentsOf.set(server, acceptedAttachments(server, agentId))
  const fields = { agentId, line, ...(await attachmentsOf.get(server)) }
  type Done = { result: { kind: 'success' | 'error'; text?: string } } | undefined
  const answer = await ask<Done>(server, ['commands/execute', fields])
  if (!answer.ok) return { outcome: 'threw', text: answer.error.message, sessionId: agentId }
  const { kind = 'unknown', text = '' } = answer.value?.result ?? {}
  return { outcome: kind, text, sessionId: agentId }
}

/** A line with no slash runs nothing and is not logged. */
async function acceptedAttachments(server: Server, agentId: string): Promise<object> {
  const refusals: string[] = []
  for (const shape of ATTACHMENTS) {
    const answer = await ask(server, ['commands/execute', { agentId, line: 'none', ...shape }])
    if (answer.ok) return shape
    refusals.push(answer.error.message)
  }
  throw new Error(`commands/execute failed: ${refusals[0]}`)
}
