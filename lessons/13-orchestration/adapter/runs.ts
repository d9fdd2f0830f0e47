// Follows every child from `subagent/start` to `subagent/end`. A child has one such run for each activation.
import type { Context } from '@deepseek-ai/cordis'
import type { TurnEndReason } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import type { Audit } from './audit.ts'
import type { Ledger } from './ledger.ts'
import type { Outcome } from './orchestrator.ts'
import { errorOf, textOf } from './text.ts'

const LOST: Outcome = { stopReason: 'lost', output: '' }

interface Run {
  ended: PromiseWithResolvers<void>
  /** How its newest turn ended, if it has. */
  turnEnd: TurnEndReason | undefined
}

export interface Runs {
  isRunning(sessionId: string): boolean
  /** Waits for the current run, if there is one. */
  outcomeOf(sessionId: string): Promise<Outcome>
}

export function watchRuns(ctx: Context, ledger: Ledger, audit: Audit): Runs {
  const { vault } = ctx
  const running = new Map<string, Run>()

  ctx.on('subagent/start', ({ id, provider }) => {
    running.set(id, { ended: Promise.withResolvers(), turnEnd: undefined })
    // It stands if the process dies before the run ends.
    ledger.setOutcome(id, LOST)
    audit('run.started', { sessionId: id, provider })
  })
  ctx.on('session/event', (session, event) => {
    const run = running.get(session.id)
    if (run && event.type === 'turn/start') run.turnEnd = undefined
    if (run && event.type === 'turn/end') run.turnEnd = event.data.reason
  })
  ctx.on('subagent/end', ({ id, stopReason, lastAssistantMessage }) => {
    const { ended, turnEnd } = running.get(id) ?? {}
    running.delete(id)
    ended?.resolve()
    const outcome: Outcome = { stopReason, output: textOf(lastAssistantMessage), error: errorOf(turnEnd) }
    ledger.setOutcome(id, vault.redactDeep(outcome))
    audit('run.ended', { sessionId: id, stopReason: outcome.stopReason })
  })
  return {
    isRunning: (sessionId) => running.has(sessionId),
    async outcomeOf(sessionId) {
      await running.get(sessionId)?.ended.promise
      return ledger.outcome(sessionId) ?? LOST
    },
  }
}
