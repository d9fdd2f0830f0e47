import { labTrials } from '../../support/trials/lab.ts'

/** For what goes on beside a session's turns: its title, and telemetry. */
export const sideTrial = labTrials({
  rows: (line) => [...line.providersOf('otel'), 'session-title', 'command-feedback'],
  shelved: ['session-title-llm', 'session-telemetry-otel'],
})
