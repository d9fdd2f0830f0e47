// Stands in for the headless runner of a DSH that lacks --json, --session-id or stdin.
// Its lines and exit codes are DSH 0.2's; the events behind them are the real session's.
import { text as readAll } from 'node:stream/consumers'
import type { Context } from '@deepseek-ai/cordis'
import type { AgentHandle } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-cmdline'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-persistence'
import { CommanderError } from 'commander'
import { AGENT_SERVICES, createAgent, resumeAgent, runTask } from './agents.ts'
import { afterBoot } from './loader.ts'
import { createProjection, type JsonLine, serialize, textOf } from './json-stream.ts'
import { asksForJson, NO_TASK, readInvocation } from './stand-in-flags.ts'

export const name = 'kit-stand-in-runner'
export const inject = [...AGENT_SERVICES, 'cmdlineArgs', 'appExit']

const print = (line: JsonLine): void => void process.stdout.write(`${serialize(line)}\n`)

export function apply(ctx: Context): void {
  const args = ctx.cmdlineArgs?.get() ?? []
  const { appExit } = ctx
  const explain = (error: Error): number => reportFailure(error, asksForJson(args))
  afterBoot(ctx, () => void run(ctx, args).catch(explain).then(appExit))
}

/** Gives the exit code. Bad usage is told once, as an event or on stderr; any other failure is always on stderr. */
function reportFailure(error: Error, json: boolean): number {
  const isUsage = error instanceof CommanderError
  if (isUsage && error.exitCode === 0) return 0
  if (json) print({ type: 'error', message: error.message.replace(/^error: /, '') })
  if (!isUsage) process.stderr.write(`dsh: ${error.message}\n`)
  else if (!json) process.stderr.write(`${error.message}\n`)
  return 1
}

async function run(ctx: Context, args: readonly string[]): Promise<number> {
  const { json, sessionId, task = await readAll(process.stdin) } = readInvocation(args)
  if (task.trim() === '') throw new Error(NO_TASK)

  const { agent } = sessionId === undefined ? await createAgent(ctx, process.cwd()) : await adopt(ctx, sessionId)
  await agent.whenIdle()
  if (json) print({ type: 'session', sessionId: agent.session.id, cwd: process.cwd() })
  const project = createProjection()
  ctx.on('session/event', (session, event) => {
    if (session.id !== agent.session.id) return
    for (const line of project(event)) {
      if (json) print(line)
      else if (line.type === 'thinking') process.stderr.write(`dsh: reasoning:\n${String(line.text)}\n`)
    }
  })

  const { events } = await runTask(ctx, agent, task)
  if (json) print({ type: 'final', text: lastAnswer(events) })
  else process.stdout.write(`${lastAnswer(events)}\n`)
  const reason = events.findLast((event) => event.type === 'turn/end')?.data.reason
  if (reason?.kind === 'error') process.stderr.write(`dsh: ${reason.error.code}: ${reason.error.message}\n`)
  return reason?.kind === 'completed' ? 0 : 1
}

async function adopt(ctx: Context, id: string): Promise<AgentHandle> {
  const listed = (await ctx.get('sessionPersistence')?.list()) ?? []
  // Later releases list each header inside a snapshot.
  const headers = listed.map((entry) => ('header' in entry ? (entry.header as typeof entry) : entry))
  const stored = headers.find((header) => header.id === id)
  if (!stored) throw new Error(`session "${id}" does not exist; omit --session-id to start a new Session`)
  if (stored.parentSession !== undefined)
    throw new Error(`session "${id}" is a fork or a subagent, and cannot be continued here`)
  if (stored.agentPreset !== undefined)
    throw new Error(`session "${id}" runs under an agent preset, and cannot be continued here`)
  if (stored.cwd !== process.cwd())
    throw new Error(`session "${id}" was recorded in "${stored.cwd}", not "${process.cwd()}"`)
  return resumeAgent(ctx, id)
}

function lastAnswer(events: SessionEvent[]): string {
  const texts = events.map((event) => (event.type === 'assistant/message' ? textOf(event.data.message.content) : ''))
  return texts.findLast((text) => text !== '') ?? ''
}
