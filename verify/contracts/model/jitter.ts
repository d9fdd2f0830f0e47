import { logged } from '../../support/core/sessions.ts'
import { adapterTrial as trial } from './boot.ts'

// Half of all pauses fall on each side, so one run in 2^29 would miss a side.
const RETRIES = 30

export default trial({
  id: 'model/pause-jitter',
  claim: 'Jitter shortens some pauses, by no more than `jitterRatio`, and lengthens none past `maxDelayMs`.',
  source: 'packages/llm/llm-retry/README.md',
  given: { jitterRatio: 0.25 },
  async act(desk, { jitterRatio }) {
    const backoff = { initialDelayMs: 2, maxDelayMs: 2, jitterRatio }
    await desk.adapter({ retryPolicy: { mode: 'normal', maxRetries: RETRIES, backoff } })
    const run = await desk.run('Go.', { replies: [{ status: 500 }], repeatLast: true })
    const pauses = logged(run, 'llm/retry', 'delayMs').map(Number)
    const shortest = Math.min(...pauses)
    return { retries: pauses.length, shortened: shortest < 2, bounded: shortest >= 1.5, longest: Math.max(...pauses) }
  },
  expected: { retries: 30, shortened: true, bounded: true, longest: 2 },
  control: { why: 'There is no jitter.', given: { jitterRatio: 0 }, mustFail: ['shortened'] },
})
