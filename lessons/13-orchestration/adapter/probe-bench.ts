// What the capability probes run on: real agents and sessions, and a model of our own that costs nothing.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { type GenerateOptions, LlmAdapter, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { SessionId } from '@deepseek-ai/dsh-session'
import type { SubagentRuntime } from '@deepseek-ai/dsh-subagent'
import { blocksOf, textOf } from './text.ts'

export interface Bench {
  subagents: SubagentRuntime
  /** An agent for this probe alone. */
  parent: Agent
  /** Aborts at the probe's deadline. */
  signal: AbortSignal
  /** Runs a child to its end, and gives its answer: all the text that its model was sent. */
  ask(provider: string, text: string): Promise<string>
  /** Starts a child, and resolves once its model request is open. It stays open until `finish`. */
  startBusyChild(): Promise<BusyChild>
}

export interface BusyChild {
  id: SessionId
  /** Lets the model answer, and waits until the child has settled. */
  finish(): Promise<{ stopReason: string; output: string }>
}

/** Answers with all that it was sent, so an answer shows what reached the child. */
class EchoModel extends LlmAdapter {
  onRequest = async (): Promise<void> => {}

  override async *stream({ messages, signal }: GenerateOptions): AsyncIterable<StreamChunk> {
    await this.onRequest()
    signal?.throwIfAborted()
    const text = messages.map(({ content }) => textOf(content)).join('\n')
    yield { type: 'block-start', index: 0, blockType: 'text' }
    yield { type: 'text-delta', index: 0, text }
    yield { type: 'block-end', index: 0, block: { type: 'text', text } }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
}

export async function withBench<Value>(
  ctx: Context,
  signal: AbortSignal,
  work: (bench: Bench) => Promise<Value>,
): Promise<Value> {
  const { subagents } = ctx
  const [model, id] = [new EchoModel(), `probe-${randomUUID()}`]
  const removeModel = ctx.llm.registerAdapter([id], model)
  // Children take their parent's model.
  const agentOptions = { provider: id, model: 'echo' }
  const handle = await ctx.agents.create({ sessionId: SessionId(id), meta: { cwd: process.cwd() }, agentOptions })
  const parent = handle.agent
  const released = Promise.withResolvers<void>()

  async function ask(provider: string, text: string): Promise<string> {
    const request = { prompt: blocksOf(text), parent }
    const child = await subagents.startActivation({ provider, label: 'probe', request, delivery: 'caller', signal })
    const { stopReason, output } = await child.result
    return stopReason === 'completed' ? textOf(output) : ''
  }

  async function startBusyChild(): Promise<BusyChild> {
    const childId = SessionId(`probe-${randomUUID()}`)
    const asked = Promise.withResolvers<void>()
    const ended = Promise.withResolvers<{ stopReason: string; output: string }>()
    model.onRequest = () => {
      asked.resolve()
      return released.promise
    }
    const stopListening = ctx.on('subagent/end', (run) => {
      if (run.id !== childId) return
      stopListening()
      ended.resolve({ stopReason: run.stopReason, output: textOf(run.lastAssistantMessage) })
    })
    const request = { prompt: blocksOf('Stay busy.'), parent }
    await subagents.startActivation({ provider: 'spawn', label: 'probe', childId, request, delivery: 'caller', signal })
    await Promise.race([asked.promise, ended.promise])
    return {
      id: childId,
      finish() {
        released.resolve()
        return ended.promise
      },
    }
  }

  try {
    return await work({ subagents, parent, signal, ask, startBusyChild })
  } finally {
    released.resolve()
    await subagents.drainDescendants([parent])
    await handle.dispose()
    removeModel()
  }
}
