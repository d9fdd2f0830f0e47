import { defineContract, type Patch } from 'dsh-kit'
import { stockRun } from '../../support/core/stock-run.ts'

interface SentLog {
  afterSeq: number
  throughSeq: number
  events: unknown[]
}

const switchedOff = (id: string): Patch[] => [[{ id, config: { enabled: false } }]]

export default [
  defineContract({
    id: 'model/session-log-sent',
    claim:
      'Stock `headless` adds the new events of the session log to each request, for any base URL, with telemetry off.',
    source: 'packages/session/session-log-deepseek/README.md',
    hazard: 'A gateway or another provider gets the whole log. Set `enabled: false` on the row `session-log-deepseek`.',
    needs: ['log-upload'],
    scene: stockRun,
    judge({ seen: { run }, check }) {
      const [first, second] = run.requests.map(({ params }) => params.dsh_session_log as SentLog | undefined)
      check('task').equal(JSON.stringify(first?.events)?.includes('What is six times seven?'), true)
      check('only-new').equal(second?.afterSeq, first?.throughSeq ?? 'a log', 'the last event of the first request')
    },
    control: {
      why: 'The row is told not to.',
      setup: { patches: switchedOff('session-log-deepseek') },
      mustFail: ['task', 'only-new'],
    },
  }),

  defineContract({
    id: 'model/package-list-sent',
    claim: 'Stock `headless` adds the list of its loaded packages to a request, for any base URL, with telemetry off.',
    hazard: 'It names your private plugins too. Set `enabled: false` on the row `plugin-package-inventory-deepseek`.',
    needs: ['log-upload'],
    scene: stockRun,
    judge({ seen: { run }, check }) {
      const sent = JSON.stringify(run.requests[0]?.params.dsh_plugin_packages)
      check('sent').equal(sent?.includes('"@deepseek-ai/dsh-agent-loop"'), true)
    },
    control: {
      why: 'The row is told not to.',
      setup: { patches: switchedOff('plugin-package-inventory-deepseek') },
      mustFail: ['sent'],
    },
  }),
]
