import { existsSync, readFileSync } from 'node:fs'
import { until } from 'dsh-kit'
import { type Call, call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

/** Longer than the 3 s that DSH gives a process between SIGTERM and SIGKILL. */
export const TIME_TO_END_MS = 10_000

// No sandbox: `policy` has its claims, and inside it a process may not know its real id.
export const shellTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.sandboxedTools, 'jobs', 'tool-jobs', 'commands'],
    patches: [INSIDE],
    permission: 'danger-full-access',
    env: { DSH_INHERITED: 'stale', PAGER: 'less', TERM: 'xterm', HARBOUR: 'Brest' },
  }),
  start: startDesks,
})

export const bash = (command: string, more: object = {}): Call => call('bash', { command, description: 'Run', ...more })
export const job = (command: string): Call => bash(command, { run_in_background: true })
export const awaitFile = (name: string): string => `until [ -e ${name} ]; do sleep 0.1; done`
export const collect = (job_id: string): Call => call('job_output', { job_id, wait: true })

export async function startJob(desk: Desk, command: string): Promise<string> {
  const [told = ''] = await desk.told(job(command))
  return told.replace('started background job ', '')
}

/** Whether the process whose id is in the desk's file `pid` ends. */
export function ends(desk: Desk): Promise<boolean> {
  const pid = Number.parseInt(desk.read('pid') ?? '')
  if (!pid) return Promise.reject(new Error('the command did not start'))
  return until('the process to end', () => !isRunning(pid), TIME_TO_END_MS).catch(() => false)
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0)
    // In a container nobody may collect an orphan that has ended.
    return !existsSync('/proc') || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
  } catch {
    return false
  }
}
