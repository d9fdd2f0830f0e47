import type { Facts } from './facts.ts'

export const facts: Facts = {
  seenOn: '0.2.1-rc.2',
  core: {
    pendingRowFailsBoot: false,
    namesStartAtPatchFile: true,
    hasVersionGate: true,
    logVersion: 4,
    logName: 'session.v4.jsonl',
    personaKey: 'personaPrefix',
    stockPath: '/v1/messages',
    stockKeyHeader: 'x-api-key',
    stockParams: ['output_config', 'thinking'],
  },
  automation: {
    shortestIntervalSeconds: 60,
    reminderSource: 'schedule',
    remindersWakeSessions: true,
  },
}
