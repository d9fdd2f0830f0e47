import type { ScriptInput } from '../../mock-llm/index.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { type Dsh, openDsh } from '../testing/dsh.ts'

export const TASK = 'Say hello.'
export const ANSWER = 'Hello.'

export const SAYS_HELLO: ScriptInput = { replies: [ANSWER], repeatLast: true }

/** Lends a home whose model says hello. */
export async function withDsh<Value>(runtime: Runtime, work: (dsh: Dsh) => Promise<Value>): Promise<Value> {
  const dsh = await openDsh({ dsh: runtime.location, model: SAYS_HELLO })
  return work(dsh).finally(() => dsh.close())
}

/** A plugin may keep a session going until the model says that it is done, which this one never does. */
export const MOST_REQUESTS = 25

export interface Call {
  tool: string
  input: unknown
}

/** Makes these calls at the first request that offers tools. */
export function calling(calls: Call[]): ScriptInput {
  let pending = calls
  let requests = 0
  return {
    repeatLast: true,
    replies: [
      ({ tools }) => {
        if (++requests > MOST_REQUESTS) return { status: 400, message: 'The scripted model has said enough.' }
        if (pending.length === 0 || tools.length === 0) return ANSWER
        const made = pending
        pending = []
        return { calls: made }
      },
    ],
  }
}
