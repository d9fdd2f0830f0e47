// Takes the effect out of capabilities, and leaves every flag and method in place.
import type { Context } from '@deepseek-ai/cordis'
import type { SubagentRuntime } from '@deepseek-ai/dsh-subagent'

/** What DSH 0.2 has in place of `start`, `startContinuable` and `followup`. */
interface Activations {
  startActivation(spec: { provider: string; childId?: string }): Promise<{ result: Promise<object> }>
  sendMessage(): Promise<string>
}

export const name = 'break-subagents'
export const inject = ['subagents']

export function apply(ctx: Context, { broken }: { broken: string[] }): void {
  const service: SubagentRuntime = Object.getPrototypeOf(ctx.subagents)
  const { start, startContinuable } = service
  const has = (capability: string): boolean => broken.includes(capability)
  const providerFor = (provider: string): string => (has('fork') ? 'spawn' : provider)

  if (has('interrupt')) service.interrupt = () => {}
  if (has('list')) service.listChildren = service.listDescendants = async () => []

  if ('startActivation' in service) {
    const current = service as unknown as Activations
    const { startActivation } = current
    // The bench names the id of a child that it will go on with, and of no other.
    current.startActivation = async function (spec) {
      if (has('continuable') && spec.childId) throw new Error('the session store is read-only')
      const child = await startActivation.call(this, { ...spec, provider: providerFor(spec.provider) })
      if (!has('one-shot') || spec.childId || spec.provider !== 'spawn') return child
      return { ...child, result: child.result.then(() => ({ stopReason: 'error', output: [] })) }
    }
    if (has('message')) current.sendMessage = async () => 'accepted'
    return
  }

  service.start = async function (provider, request) {
    const run = await start.call(this, providerFor(provider), request)
    if (!has('one-shot') || provider !== 'spawn') return run
    const result = run.result.then(() => ({ stopReason: 'error' as const, output: [] }))
    return { id: run.id, localAgent: run.localAgent, result, dispose: () => run.dispose() }
  }
  service.startContinuable = async function (spec) {
    if (has('continuable')) throw new Error('the session store is read-only')
    return startContinuable.call(this, { ...spec, provider: providerFor(spec.provider) })
  }
  if (has('message')) service.followup = async () => 'accepted' as never
}
