import { type Contract, defineContract, defineScene, fault, type Line } from 'dsh-kit'
import type { Reply, ScriptInput } from 'dsh-kit/mock-llm'
import { ADAPTERS, onEachAdapter, type PerAdapter } from '../../support/core/adapters.ts'
import { logged, sessionEach } from '../../support/core/sessions.ts'

const always = (reply: Reply): ScriptInput => ({ replies: [reply], repeatLast: true })

const faults = {
  unauthorized: always({ status: 401 }),
  forbidden: always({ status: 403 }),
  invalid: always(fault('invalid_request')),
  notFound: always({ status: 404 }),
  tooMany: always({ status: 429 }),
  quota: always(fault('quota_exceeded')),
  balance: always({ status: 402, message: 'Insufficient Balance' }),
  overflow: always(fault('context_overflow')),
  internal: always({ status: 500 }),
  unavailable: always({ status: 503 }),
  reset: always(fault('connection_reset')),
  dropped: always(fault('stream_disconnect')),
  empty: always(fault('empty')),
  garbled: always(fault('malformed_json')),
  unfinished: always(fault('partial_eof')),
}

const scene = defineScene({
  setup: { profile: 'bare' },
  given: faults,
  play: (stage) => onEachAdapter(stage, (warm) => sessionEach(stage.dsh, stage.given, warm)),
})

interface Outcome {
  code: string
  retries: number
}

type Expected = Outcome | PerAdapter<Outcome>

interface FaultClaim {
  name: string
  claim: string | Record<Line['name'], string>
  hazard?: string
  outcomes: Partial<Record<keyof typeof faults, Expected | ((line: Line) => Expected)>>
}

const atOnce = (code: string): Outcome => ({ code, retries: 0 })
const retried = (code: string): Outcome => ({ code, retries: 5 })

function faultContract({ name, outcomes, ...words }: FaultClaim): Contract {
  const names = Object.keys(outcomes) as (keyof typeof faults)[]
  return defineContract({
    ...words,
    id: `model/${name}`,
    source: 'packages/llm/llm-deepseek/README.md',
    scene,
    judge({ seen, check, line }) {
      for (const adapter of ADAPTERS) {
        for (const played of names) {
          const run = seen[adapter][played]
          const stated = outcomes[played]
          const outcome = (typeof stated === 'function' ? stated(line) : stated) as Expected
          const { code, retries } = 'code' in outcome ? outcome : outcome[adapter]
          check(`${adapter}-${played}`).equal(
            {
              code: run.end?.error?.code,
              retries: logged(run, 'llm/retry', 'retry').length,
              requests: run.requests.length,
            },
            { code, retries, requests: retries + 1 },
          )
        }
      }
    },
    control: {
      why: 'The provider answers.',
      given: Object.fromEntries(names.map((played) => [played, ['Hi.']])),
      mustFail: [`stock-${names[0]}`, `general-${names[0]}`],
    },
  })
}

const claims: FaultClaim[] = [
  {
    name: 'auth-error',
    claim: 'On both adapters, a 401 or 403 ends the turn with `AUTH`, and is not retried.',
    outcomes: { unauthorized: atOnce('AUTH'), forbidden: atOnce('AUTH') },
  },
  {
    name: 'bad-request',
    claim: {
      '0.2':
        'A 400 is `INVALID_REQUEST`; so is a 404 on the general adapter, and `HTTP_404` on the stock one. Neither is retried.',
      '0.1':
        'A 400 is `INVALID_REQUEST`, and a 404 `HTTP_404` (`PI_AI_ERROR` on the general adapter); neither is retried.',
    },
    outcomes: {
      invalid: atOnce('INVALID_REQUEST'),
      // The general adapter takes its code from the words of the error, which differ by wire.
      notFound: (line) =>
        line.pick({
          '0.2': { stock: atOnce('HTTP_404'), general: atOnce('INVALID_REQUEST') },
          '0.1': { stock: atOnce('HTTP_404'), general: atOnce('PI_AI_ERROR') },
        }),
    },
  },
  {
    name: 'rate-limit',
    claim: 'On both adapters, a 429 is retried five times, and then ends the turn with `RATE_LIMIT`.',
    outcomes: { tooMany: retried('RATE_LIMIT') },
  },
  {
    name: 'quota',
    claim: 'On both adapters, a spent quota or balance is `QUOTA`, and is not retried even when it comes as a 429.',
    outcomes: { quota: atOnce('QUOTA'), balance: atOnce('QUOTA') },
  },
  {
    name: 'context-overflow',
    claim: 'On both adapters, with no compaction, an overflow ends the turn with `CONTEXT_WINDOW_EXCEEDED` at once.',
    outcomes: { overflow: atOnce('CONTEXT_WINDOW_EXCEEDED') },
  },
  {
    name: 'server-error',
    claim: 'On both adapters, a 500 or 503 is retried five times, and then ends the turn with `SERVER`.',
    outcomes: { internal: retried('SERVER'), unavailable: retried('SERVER') },
  },
  {
    name: 'lost-connection',
    claim: 'On both adapters, a connection lost before or during a reply is retried five times, as `TRANSPORT`.',
    outcomes: { reset: retried('TRANSPORT'), dropped: retried('TRANSPORT') },
  },
  {
    name: 'empty-reply',
    claim: 'On both adapters, a reply with no content is no success: it is retried five times, as `EMPTY_RESPONSE`.',
    outcomes: { empty: retried('EMPTY_RESPONSE') },
  },
  {
    name: 'malformed-stream',
    claim: 'Bad JSON in the stream is `MALFORMED_RESPONSE` (`PI_AI_ERROR` on the general adapter), and is not retried.',
    outcomes: { garbled: { stock: atOnce('MALFORMED_RESPONSE'), general: atOnce('PI_AI_ERROR') } },
  },
  {
    name: 'unfinished-stream',
    claim:
      'A stream that closes early is `STREAM_CLOSED`, with no retry; the general adapter retries it as `TRANSPORT`.',
    hazard: "Behind a proxy that cuts streams, add STREAM_CLOSED to the stock adapter's `retryPolicy.retryableCodes`.",
    outcomes: { unfinished: { stock: atOnce('STREAM_CLOSED'), general: retried('TRANSPORT') } },
  },
]

export default claims.map(faultContract)
