// Stands in for the person who approves and answers, and for the tools that are only replayed.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolDefinition, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import { countOnce, currentStubs, type RecordedResult } from './stubs.ts'
import { commandNames } from './commands.ts'
import { afterLoad } from './loader.ts'
import { report } from './settings.ts'

export const name = 'kit-stub-answers'
export const inject = ['tools']

const FIRST = { prepend: true }

/** A recorded result is text, whatever the real tool's output schema says. */
const AS_TEXT = {
  output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text: String(text) }] },
  execute: () => Promise.reject(new Error('a replayed tool never executes')),
  finalizeContent: undefined,
  presentResult: undefined,
} satisfies Partial<ToolDefinition>

export function apply(ctx: Context, { answersQuestions }: { answersQuestions: boolean }): void {
  if (answersQuestions) answerQuestions(ctx)
  ctx.on('approval/request', async (_request, next) => {
    const { approvals } = currentStubs()
    const answer = Array.isArray(approvals) ? approvals[countOnce('approvals')] : approvals
    return answer ? ({ allow: 'allowed-once', reject: 'rejected' } as const)[answer] : next()
  })

  // When an agent first runs, every plugin has given it its tools, and no request has listed them yet.
  const prepared = new WeakSet<Agent>()
  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'running' || prepared.has(agent)) return
    prepared.add(agent)
    report({ type: 'sighting', sighting: { kind: 'commands', names: commandNames(ctx, agent) } })
    for (const tool of Object.keys(currentStubs().replay)) standIn(ctx, agent, tool)
  })

  // A call takes its result before any gate, so that a denied one does not shift those that follow.
  const taken = new WeakMap<object, RecordedResult>()
  ctx.on('tools/pre-execute', (call, next) => (takeResult(call), next()), FIRST)
  ctx.on('tools/execute', async (call, next) => resultOf(takeResult(call)) ?? next(), FIRST)

  function takeResult(call: { name: string }): RecordedResult | undefined {
    const { replay } = currentStubs()
    if (!Object.hasOwn(replay, call.name)) return undefined
    const usedUp = {
      text: `Error: dsh-kit has no recorded result left for "${call.name}". Add one to "replay".`,
      error: true,
    }
    if (!taken.has(call)) taken.set(call, replay[call.name]?.[countOnce(`replay ${call.name}`)] ?? usedUp)
    return taken.get(call)
  }
}

interface Questions {
  questions: { id: string; question: string; options?: { label: string }[] }[]
}

/** DSH 0.2 asks through an event. On 0.1 the service has one provider, which the web app may have taken. */
function answerQuestions(ctx: Context): void {
  const ask = async ({ questions }: Questions): Promise<object> => ({
    answers: questions.map(({ id, question, options = [] }) => {
      const answer = currentStubs().answers?.[countOnce('answers')]
      if (answer === undefined) throw new Error(`dsh-kit has no answer left for "${question}". Add one to "answers".`)
      const given = [answer].flat()
      const selected = given.filter((text) => options.some(({ label }) => label === text))
      const custom = given.filter((text) => !selected.includes(text)).join(', ')
      return { id, selected, ...(custom && { custom }) }
    }),
  })
  ctx.on('user-questions/request' as never, ask as never, { ...FIRST, global: true })
  afterLoad(ctx, () => {
    const service = ctx.get('userQuestions') as object | undefined
    if (service && 'registerProvider' in service) Object.assign(service, { provider: { ask } })
  })
}

function standIn(ctx: Context, agent: Agent, tool: string): void {
  const real = ctx.tools.get(tool, agent)
  // DSH lets an agent's tool shadow a global one, but not another of its own.
  if (real && real !== ctx.tools.get(tool)) return void Object.assign(real, AS_TEXT)
  const schema = {
    name: tool,
    description: 'Replayed from a recording.',
    parameters: { type: 'object', properties: {} },
  }
  agent.ctx.get('tools')?.register({ ...schema, ...real, ...AS_TEXT })
}

function resultOf(recorded: RecordedResult | undefined): ToolExecutionResult | undefined {
  if (!recorded) return undefined
  const { text, error } = recorded
  const content = [{ type: 'text' as const, text }]
  return error ? { isError: true, error: { message: text }, content } : { isError: false, value: text, content }
}
