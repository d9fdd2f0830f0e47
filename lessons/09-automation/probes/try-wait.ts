// A program, not a plugin: `node try-wait.ts WAIT_FILE TIMEOUT_MS VALUE` tries a waitFor on five kinds of look.
// A busy machine makes timers late, but never early or out of order, and each verdict rests on that alone.
import { setTimeout as pause } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'

export interface Trial {
  ending: 'resolved' | 'rejected' | 'still waiting'
  value?: unknown
  looks: number
  /** Those that it began after it had ended. */
  lateLooks: number
  ms: number
}

export type Trials = Record<'found' | 'zero' | 'instant' | 'slow' | 'stuck', Trial>

/** How long after its deadline a wait is taken to have missed it. */
const GRACE_MS = 2500
const AMPLE_MS = 8000
const LINGER_MS = 700

const [file = '', timeout, value] = process.argv.slice(2)
const timeoutMs = Number(timeout)
const { waitFor } = await import(pathToFileURL(file).href)

async function trial(look: (count: number) => Promise<unknown>, ms = timeoutMs): Promise<Trial> {
  const start = performance.now()
  let looks = 0
  const waiting = new Promise((resolve) => resolve(waitFor(() => look(++looks), ms)))
  const outcome = await Promise.race([
    waiting.then(
      (given) => ({ ending: 'resolved' as const, value: given }),
      () => ({ ending: 'rejected' as const }),
    ),
    pause(ms + GRACE_MS, { ending: 'still waiting' as const }),
  ])
  const ended = { ...outcome, looks, ms: Math.round(performance.now() - start) }
  await pause(LINGER_MS)
  return { ...ended, lateLooks: looks - ended.looks }
}

const [found, zero, instant, slow, stuck] = await Promise.all([
  trial(async (count) => (count >= 2 ? value : undefined), AMPLE_MS),
  trial(async () => 0),
  trial(async () => undefined),
  trial(() => pause(timeoutMs + 50, undefined)),
  trial(() => new Promise(() => {})),
])
// The learner's timers may still be running.
process.stdout.write(`\n${JSON.stringify({ found, zero, instant, slow, stuck })}`, () => process.exit(0))
