import type { ReplyData } from '../../mock-llm/index.ts'
import { callsOf, type RecordedTurn } from '../harness/session/turns.ts'

const CLOSING: ReplyData = { text: '(The recording stops here.)' }

/** Failures of the model's side that carry no HTTP status, by DSH's code. */
const FAULTS: Record<string, ReplyData> = {
  AUTH: { fault: 'auth_error' },
  CONTEXT_WINDOW_EXCEEDED: { fault: 'context_overflow' },
  EMPTY_RESPONSE: { fault: 'empty' },
  INVALID_REQUEST: { fault: 'invalid_request' },
  MALFORMED_RESPONSE: { fault: 'malformed_json' },
  QUOTA: { fault: 'quota_exceeded' },
  RATE_LIMIT: { fault: 'rate_limit' },
  SERVER: { fault: 'server_error' },
  STREAM_CLOSED: { fault: 'stream_eof' },
  TRANSPORT: { fault: 'connection_reset' },
}

export interface Script {
  replies: ReplyData[]
  /** A failure is given again for each of DSH's retries. */
  repeatLast?: true
}

/** The turn's replies, and whatever it takes for the replay to end as the recording did, or at least to end. */
export function scriptOf({ replies, end }: RecordedTurn, noteGap: (gap: string) => void): Script {
  const last = replies.at(-1)
  if (last && end?.kind === 'max-tokens') return { replies: [...replies.slice(0, -1), { ...last, stop: 'max_tokens' }] }
  const { status, message, code = '' } = end?.error ?? {}
  const failure = status && status >= 400 ? { status, message } : FAULTS[code]
  if (failure) return { replies: [...replies, failure], repeatLast: true }

  if (!end) noteGap('the log stops before the turn ends.')
  else if (end.kind !== 'completed')
    noteGap(
      `it ended as "${[end.kind, code, message].filter(Boolean).join(': ')}", which no reply of the model can cause.`,
    )
  return last && callsOf(last).length === 0 ? { replies } : { replies: [...replies, CLOSING] }
}
