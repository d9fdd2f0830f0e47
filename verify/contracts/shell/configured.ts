// These share the boot of the sandbox's runner, whose patch also configures the jobs.
import { call } from '../../support/trials/desk.ts'
import { trial } from '../sandbox/runner.ts'
import { bash, collect, startJob } from './boot.ts'
import { runErrands } from './job-endings.ts'

export default [
  trial({
    id: 'shell/configured-waits',
    claim:
      'No wait for a job outlasts `maxWaitTimeoutMs`, and with `promoteOnTimeout` off a command is killed at its time limit.',
    source: 'packages/jobs/tool-jobs/README.md',
    given: { marker: 'slow', timeoutMs: 200 },
    async act(desk, { marker, timeoutMs }) {
      desk.write({ [marker]: '' })
      const job_id = await startJob(desk, 'ls')
      const told = await desk.told(
        bash('ls', { timeoutMs }),
        collect(job_id),
        call('job_output', { job_id, wait: true, timeout_ms: 600_000 }),
      )
      return {
        command: /timed out after \d+ms/.exec(told[0] ?? '')?.[0],
        waits: told.slice(1).map((text) => /status: \w+/.exec(text)?.[0]),
      }
    },
    expected: { command: 'timed out after 200ms', waits: ['status: running', 'status: running'] },
    control: { why: 'The commands end at once.', given: { marker: 'fast', timeoutMs: 60_000 }, mustFail: ['command'] },
  }),

  trial({
    id: 'shell/configured-wakes',
    claim:
      'Jobs wake an idle session `maxConsecutiveWakes` times in a row, and as often again once its user has spoken. The model still gets every notice.',
    source: 'packages/jobs/tool-jobs/README.md',
    given: { speaks: true },
    async act(desk, { speaks }) {
      const errands = Array(3).fill({ label: 'alone', ends: 'alone' })
      const first = await runErrands(desk, errands)
      const { messages = [] } = (speaks && (await desk.turn()).requests[0]) || {}
      return {
        turns: [first.turns, (await runErrands(desk, errands)).turns],
        notices: messages.flatMap(({ text }) => text.match(/errand: alone/g) ?? []).length,
      }
    },
    expected: { turns: [2, 2], notices: 3 },
    control: { why: 'The user says nothing.', given: { speaks: false }, mustFail: ['turns', 'notices'] },
  }),
]
