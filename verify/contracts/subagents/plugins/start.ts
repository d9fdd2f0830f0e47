// Starts children through whichever API this DSH has.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'

type Run = Awaited<ReturnType<Context['subagents']['start']>>

interface Activations {
  startActivation(spec: object): Promise<Pick<Run, 'result' | 'dispose'> & { childId: SessionId }>
}

export interface Job {
  provider: string
  task: string
  parent: Agent
  signal: AbortSignal
}

function activations({ subagents }: Context): Activations | undefined {
  return 'startActivation' in subagents ? (subagents as unknown as Activations) : undefined
}

/** The caller waits for the child's result. `options` go into the request. */
export async function startForCaller(
  ctx: Context,
  { provider, task, parent, signal }: Job,
  options: object,
): Promise<Pick<Run, 'id' | 'result' | 'dispose'>> {
  const request = { ...options, prompt: [{ type: 'text' as const, text: task }], parent }
  const started = await activations(ctx)?.startActivation({
    provider,
    label: 'job',
    request,
    signal,
    delivery: 'caller',
  })
  if (!started) return ctx.subagents.start(provider, { ...request, signal })
  return { id: started.childId, result: started.result, dispose: () => started.dispose() }
}

/** The child works in the background, and can be sent messages. */
export async function startInBackground(
  ctx: Context,
  { provider, task, parent, signal }: Job,
  names: { label: string; childId?: SessionId },
): Promise<SessionId> {
  const spec = { ...names, provider, request: { prompt: [{ type: 'text' as const, text: task }], parent }, signal }
  const starting = activations(ctx)?.startActivation({ ...spec, delivery: 'parent' })
  return (await (starting ?? ctx.subagents.startContinuable(spec))).childId
}
