import { readdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { readSessionLog, type SessionEvent } from 'dsh-kit'
import type { Desk } from '../../support/trials/desk.ts'
import { archiveTrial as trial, goOn, historyOf } from './boot.ts'
import { OldLog } from './old-log.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const AT = { turn: 1, step: 1 }
const GOAL = { kind: 'goal/change', version: 1 }
const HOOK = { turn: 1, point: 'PreToolUse', handlerId: 'hook' }
const DISPATCH = { rootCallId: 'call', parentCallId: 'call', subCallId: 'sub', name: 'look', arguments: {} }
const REMINDER = { prompt: 'Look.', scheduledAt: '2026-01-01T00:00:00.000Z' }
const FAILURE = { message: 'Busy.', code: 'RATE_LIMIT', status: 429, providerRetryAfterMs: 1, requestId: 'request' }
const RETRY = { retryId: 'retry', ...AT, retry: 1 }

const goal = (operation: string, phase: string, revision: number, more: object = {}): Kept => [
  'goal/change',
  {
    ...GOAL,
    operation,
    goal: { id: 'goal', revision, objective: 'Sail.', phase, maxGoalRounds: 1, ...more },
    roundsStarted: 0,
    createdAt: 0,
    updatedAt: 0,
  },
]
const reminder = (schedule: object): Kept => [
  'schedule/change',
  { version: 1, operation: 'create', schedule: { ...REMINDER, ...schedule } },
]

/** An event's type and data, and its type after the upgrade if that differs. */
export type Kept = [type: string, data: object, renamed?: string]

/** What the plugins of 0.1.0 log within a step, at the edges of what each field allows. */
export const EVENTS: Kept[] = [
  ['request/context', { provider: 'deepseek-official', model: 'deepseek-v4-flash', contextWindow: 1 }],
  [
    'llm/retry',
    {
      ...RETRY,
      provider: 'deepseek-official',
      mode: 'normal',
      policyKey: 'key',
      maxRetries: 1,
      delayMs: 0,
      failure: FAILURE,
    },
  ],
  ['llm/retry-started', RETRY],
  ['permission/preset', { preset: 'read-only' }],
  ...['danger-full-access', 'workspace-write', 'read-only'].map((mode): Kept => ['sandbox/mode', { mode }]),
  ...['never', 'ask'].map((policy): Kept => ['approval/policy', { policy }]),
  ...['allowed-once', 'rejected', 'cancelled', 'unavailable'].flatMap((outcome): Kept[] => [
    ['approval/asked', { id: outcome, toolName: 'look', callId: 'call', reason: '' }],
    ['approval/decided', { id: outcome, outcome }],
  ]),
  ['plan/mode', { active: true }],
  ['todo/write', { todos: ['pending', 'in_progress', 'completed'].map((status) => ({ content: status, status })) }],
  ['command/run', { commandId: 'command', name: 'tide', args: '', source: { kind: 'user' } }],
  ['command/done', { commandId: 'command', kind: 'error', text: '' }],
  ['feedback/record', { text: 'Good.' }],
  ['hook/invoked', { ...HOOK, dialect: 'codex', matcher: '' }],
  ['hook/result', { ...HOOK, decision: 'allow', exitCode: 0, stderrSummary: '', durationMs: 0 }],
  goal('create', 'active', 1),
  goal('pause', 'paused', 2),
  goal('resume', 'active', 3),
  goal('block', 'blocked', 4, { blockedReason: { code: 'fog', message: 'Fog.' } }),
  goal('complete', 'complete', 5),
  ['goal/change', { ...GOAL, operation: 'clear', cleared: { id: 'goal', revision: 6 }, clearedAt: 0 }],
  reminder({ id: 'a', kind: 'at' }),
  reminder({ id: 'b', kind: 'after', afterSeconds: 1 }),
  reminder({ id: 'c', kind: 'every', everySeconds: 300 }),
  ['schedule/change', { version: 1, operation: 'dispatch', id: 'c', acceptedAt: REMINDER.scheduledAt }],
  ['schedule/change', { version: 1, operation: 'delete', id: 'a' }],
  ['tool-workflow/run-start', { runId: 'run', name: 'survey' }],
  ['tool-workflow/agent-start', { runId: 'run', seq: 1, label: '', phase: '', childId: 'child' }],
  ['tool-workflow/agent-end', { runId: 'run', seq: 1, outcome: 'failed' }],
  ['tool-workflow/run-end', { runId: 'run', stopReason: 'error' }],
  ['tool/code-dispatch-start', DISPATCH, 'tool/ptc-dispatch-start'],
  [
    'tool/code-dispatch',
    { ...DISPATCH, isError: false, content: [{ type: 'text', text: 'Seen.' }] },
    'tool/ptc-dispatch',
  ],
]

/** The events of the newest log beside this one, after the session was opened. Its folder is then removed. */
async function upgraded({ warm }: Desk, id: string, path: string): Promise<SessionEvent[]> {
  try {
    await warm.resume(id)
    await warm.release(id)
    const newest = readdirSync(dirname(path))
      .filter((name) => name.endsWith('.zstd'))
      .toSorted()
      .at(-1)
    return readSessionLog(`${dirname(path)}/${newest}`).events
  } finally {
    rmSync(dirname(path), { recursive: true })
  }
}

function storeChild({ dsh, path }: Desk, id: string, parentSession: string, version: number): string {
  const log = new OldLog()
  log.log('subagent/descriptor', { version, mode: 'continuable', provider: 'spawn', label: 'Scout' })
  return log
    .task('Scout.')
    .answer('Land.')
    .store(dsh, { id, cwd: path, parentSession, origin: 'subagent', delegationDepth: 1 })
}

export default [
  trial({
    id: 'session/upgrade-keeps-events',
    claim:
      "An old log's permissions, approvals, retries, plans, goals, reminders, hooks and workflows come through the upgrade unchanged.",
    source,
    needs: ['log-migration'],
    given: { written: EVENTS },
    async act(desk, { written }) {
      const log = new OldLog().task('Work.')
      for (const [type, data] of written) log.log(type, data)
      const events = await upgraded(
        desk,
        'eventful',
        log.answer('Done.').store(desk.dsh, { id: 'eventful', cwd: desk.path }),
      )
      const first = events.findIndex(({ type }) => type === 'request/context')
      const isKept = ([type, data, renamed = type]: Kept, index: number): boolean =>
        isDeepStrictEqual([events[first + index]?.type, events[first + index]?.data], [renamed, data])
      return { changed: EVENTS.filter((event, index) => !isKept(event, index)).map(([type]) => type) }
    },
    expected: { changed: [] },
    control: { why: 'The last event is missing.', given: { written: EVENTS.slice(0, -1) }, mustFail: ['changed'] },
  }),

  trial({
    id: 'session/upgrade-lists-subagents',
    claim:
      "The upgrade of an old log records the session's own subagents in it, from their logs, and no other session's.",
    source,
    needs: ['log-migration'],
    given: { parent: 'captain' },
    async act(desk, { parent }) {
      const children = [storeChild(desk, 'scout', parent, 3), storeChild(desk, 'stranger', 'other', 3)]
      const path = new OldLog().task('Send.').answer('Sent.').store(desk.dsh, { id: 'captain', cwd: desk.path })
      const events = await upgraded(desk, 'captain', path)
      for (const child of children) rmSync(dirname(child), { recursive: true })
      return {
        listed: events
          .filter(({ type }) => type === 'subagent/catalog')
          .map(({ data }) => [data.childId, data.mode, data.label]),
      }
    },
    expected: { listed: [['scout', 'continuable', 'Scout']] },
    control: { why: 'The subagent has another parent.', given: { parent: 'other' }, mustFail: ['listed'] },
  }),

  trial({
    id: 'session/old-subagent-log',
    claim: "The log of a subagent of DSH 0.1.0-rc.8 cannot be opened: the upgrade refuses its descriptor's version.",
    hazard:
      'Finish the work of continuable subagents, and export what you need of their logs, before you move from 0.1.0 to 0.2.',
    source,
    needs: ['log-migration'],
    given: { version: 2 },
    async act(desk, { version }) {
      const path = storeChild(desk, 'veteran', 'other', version)
      const outcome = historyOf(await goOn(desk, 'veteran'))
      rmSync(dirname(path), { recursive: true })
      return { outcome: /unsupported descriptor version \d/.exec(String(outcome))?.[0] ?? outcome }
    },
    expected: { outcome: 'unsupported descriptor version 2' },
    control: { why: 'The descriptor is of a later release.', given: { version: 3 }, mustFail: ['outcome'] },
  }),
]
