import type { Facts } from './facts.ts'

export const facts: Facts = {
  seenOn: '0.1.0-rc.8',
  core: {
    pendingRowFailsBoot: true,
    namesStartAtPatchFile: false,
    hasVersionGate: false,
    logVersion: 0,
    logName: 'session.jsonl',
    personaKey: 'persona',
    stockPath: '/chat/completions',
    stockKeyHeader: 'authorization',
    stockParams: ['reasoning_effort', 'stream_options', 'thinking'],
  },
  automation: {
    shortestIntervalSeconds: 300,
    reminderSource: 'plugin',
    remindersWakeSessions: false,
  },
}
