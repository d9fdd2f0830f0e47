// A provider's flags and a method's presence are claims. A capability counts only once it has been seen to work.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import { type Capability, Refusal } from './orchestrator.ts'
import { type Bench, withBench } from './probe-bench.ts'
import { blocksOf, tell } from './text.ts'

const PROBE_DEADLINE_MS = 60_000

const PROBES: Record<Capability, (bench: Bench) => Promise<boolean>> = {
  async 'one-shot'({ ask }) {
    const word = randomUUID()
    return (await ask('spawn', word)).includes(word)
  },
  async continuable({ startBusyChild }) {
    const child = await startBusyChild()
    return (await child.finish()).stopReason === 'completed'
  },
  async message({ subagents, parent, signal, startBusyChild }) {
    const [child, word] = [await startBusyChild(), randomUUID()]
    await subagents.sendMessage(parent, child.id, blocksOf(word), { signal })
    return (await child.finish()).output.includes(word)
  },
  async interrupt({ subagents, parent, startBusyChild }) {
    const child = await startBusyChild()
    subagents.interrupt(child.id, { kind: 'ancestor', agent: parent })
    return (await child.finish()).stopReason === 'aborted'
  },
  async list({ subagents, parent, signal, startBusyChild }) {
    const child = await startBusyChild()
    return (await subagents.listDescendants(parent.id, signal)).some(({ id }) => id === child.id)
  },
  async fork({ parent, ask }) {
    const word = randomUUID()
    await tell(parent, word)
    return (await ask('fork', 'What were we saying?')).includes(word)
  },
}

/** Gives the reason why the capability was not observed, or `undefined` if it was. */
async function gapIn(ctx: Context, capability: Capability): Promise<string | undefined> {
  const signal = AbortSignal.timeout(PROBE_DEADLINE_MS)
  const probed = withBench(ctx, signal, PROBES[capability]).then(
    (works) => (works ? undefined : 'it had no effect'),
    (error: Error) => error.message,
  )
  return Promise.race([probed, once(signal, 'abort').then(() => 'it did not finish')])
}

export async function requireCapabilities(ctx: Context, required: Capability[]): Promise<void> {
  const gaps = await Promise.all(required.map((capability) => gapIn(ctx, capability)))
  const missing = required.filter((_capability, index) => gaps[index] !== undefined)
  if (missing.length === 0) return
  const reasons = missing.map((capability) => `${capability} (${gaps[required.indexOf(capability)]})`)
  throw new Refusal('capability_mismatch', `Required but not observed: ${reasons.join(', ')}.`, { missing })
}
