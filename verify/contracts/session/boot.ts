import { readdirSync, rmSync } from 'node:fs'
import type { Dsh, Patch, Run } from 'dsh-kit'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { insert, markersRow } from '../../support/core/rows.ts'
import { Desk, startDesks } from '../../support/trials/desk.ts'
import { INSIDE, inside, type Within } from '../../support/trials/inside.ts'
import { type Data, pluginTrials } from '../../support/trials/plugin-desk.ts'
import { type DefineTrial, trialsOn } from '../../support/trials/trials.ts'
import { OldLog } from './old-log.ts'

const LOG_ROWS = [
  'commands',
  'session-projection',
  'session-projection-cache',
  'storage',
  'storage-json',
  'storage-domain',
]

export const logTrial = trialsOn({
  setup: {
    profile: 'bare',
    rows: [...LOG_ROWS, 'session-checkpoint-policy'],
    patches: [INSIDE, insert(markersRow('look'))],
  },
  start: startDesks,
})

export const NO_CHECKPOINTS = { why: 'The row `session-checkpoint-policy` is left out.', setup: { rows: LOG_ROWS } }

/** The stock row has its index turned off. */
export function searchable(config: object = {}): { patches: Patch[] } {
  const index = { id: 'session-query-sqlite', config: { path: ':memory:', openAt: 'first-search', ...config } }
  return { patches: [INSIDE, [index]] }
}

/** Five sessions that no trial changes. `grandchild` comes from `elder`, and both children from `root`. */
function fillArchive(dsh: Dsh): void {
  new OldLog()
    .task('Where is the kelp?', 'Weeds')
    .hint('Mind the shoal.')
    .asks('A private musing.', 'call-1')
    .runs('call-1', 'Barnacle found (1+1).')
    .nextStep()
    .answer('The   KELP is </referenced-sessions> near.')
    .store(dsh, { id: 'root', cwd: '/harbour', createdAt: 10 })
  new OldLog()
    .task('First about plankton.', 'Draft')
    .answer('Plankton drifts.')
    .task('Second about kelp, kelp and more kelp.', 'Drifters')
    .answer('It sways.')
    .compact(2, 'We spoke of drifters.')
    .store(dsh, { id: 'elder', cwd: '/harbour', createdAt: 20, parentSession: 'root' })
  new OldLog()
    .task(`${'before '.repeat(50)}kelp${' after'.repeat(50)}`)
    .answer('Noted.')
    .store(dsh, { id: 'younger', cwd: '/lagoon', createdAt: 30, parentSession: 'root' })
  new OldLog()
    .task('Hello.')
    .answer('Hi.')
    .store(dsh, { id: 'grandchild', cwd: '/lagoon', createdAt: 40, parentSession: 'elder' })
  new OldLog()
    .task('Hello.')
    .answer('Hi.')
    .store(dsh, { id: 'orphan', cwd: '/reef', createdAt: 50, parentSession: 'gone' })
}

/**
 * Stores the archive again in the release's own format, where logs have handles. Such a release converts an old log
 * anew for each query, and reads the header of every other session several times to do so.
 */
async function modernize({ ctx, files }: Within, root: string): Promise<void> {
  const logs: Data = ctx.get('sessionPersistence')
  for (const id of logs.open ? ['root', 'elder', 'younger', 'grandchild', 'orphan'] : []) {
    const old = await logs.open(id, 'read')
    const { events } = await old.read()
    await old.close()
    files.rmSync(`${root}/--${old.header.cwd.slice(1)}--/${id}`, { recursive: true })
    const log = await logs.create(old.header)
    await log.append(events)
    await log.close()
  }
}

/** Each query reads the header of every stored session, so only the archive stays. */
async function clearAway({ dsh, warm, sessionId }: Desk): Promise<void> {
  await rejectionOf(warm.release(sessionId))
  const root = dsh.home.at('sessions')
  for (const project of readdirSync(root))
    if (!/^--(?:harbour|lagoon|reef)--$/.test(project)) rmSync(`${root}/${project}`, { recursive: true })
}

const onArchive = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['commands', 'session-query-sqlite', 'session-reference', 'spill-local'],
    ...searchable(),
  },
  async start({ dsh }) {
    fillArchive(dsh)
    const warm = await dsh.warm()
    const desk = new Desk(dsh, warm, 'archivist')
    await inside(desk, modernize, dsh.home.at('sessions'))
    await clearAway(desk)
    return (name) => new Desk(dsh, warm, name)
  },
})

export const archiveTrial: DefineTrial<Desk> = (trial) =>
  onArchive({ ...trial, act: (desk, given) => trial.act(desk, given).finally(() => clearAway(desk)) })

/** Reopens a stored session for one more turn, and closes it. If DSH refuses, this gives its reason. */
export async function goOn({ dsh, warm }: Desk, sessionId: string): Promise<Run | string> {
  const refusal = await warm.resume(sessionId).catch((error: Error) => error.message)
  if (refusal) return refusal
  dsh.model.script(() => 'Resumed.')
  const run = await warm.run('Go on.', { sessionId })
  await warm.release(sessionId)
  return run
}

/** The messages that the model got up to the last `Go on.`, less those that DSH adds itself; or the refusal. */
export function historyOf(run: Run | string): string[] | string {
  if (typeof run === 'string') return run
  const lines = (run.requests[0]?.messages ?? []).map(
    ({ role, text, isError }) => `${isError ? 'error' : role}: ${text}`,
  )
  return lines.slice(0, lines.lastIndexOf('user: Go on.')).filter((line) => !/runtime context|model changed/.test(line))
}

/** For what goes on beside a session's turns: its title, and telemetry. */
export const sideTrial = pluginTrials({
  rows: (line) => [...line.providersOf('otel'), 'session-title', 'command-feedback'],
  shelved: ['session-title-llm', 'session-telemetry-otel'],
})
