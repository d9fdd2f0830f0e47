// The sandbox is a script of ours that prints its arguments, so this needs neither bubblewrap nor Landlock.
import { call, startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { bash, collect, startJob } from '../shell/boot.ts'
import { runErrands } from '../shell/job-endings.ts'

const source = 'packages/sandbox/sandbox-local/README.md'
const RUNNER =
  'if [ -e broken ]; then echo "Runner: no namespaces" >&2; exit 1; fi; [ -e slow ] && exec sleep 300; echo "$@"'

const trial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.sandboxedTools, 'jobs', 'tool-jobs', 'commands'],
    patches: [
      INSIDE,
      [
        {
          id: 'sandbox',
          config: { runnerCommand: ['bash', '-c', RUNNER, 'runner'], runnerFailureSignatures: ['runner: '] },
        },
        { id: 'tool-jobs', config: { waitTimeoutMs: 50, maxWaitTimeoutMs: 100, maxConsecutiveWakes: 2 } },
        { id: 'tool-bash', config: { promoteOnTimeout: false } },
      ],
    ],
    permission: 'workspace-write',
  }),
  start: startDesks,
})

export default [
  trial({
    id: 'sandbox/runner-arguments',
    claim: {
      '0.2':
        'Bubblewrap, or a runner in its place, is asked for a read-only system, its own processes and `/tmp`, and a writable workspace.',
      '0.1':
        'Bubblewrap, or a runner in its place, is asked for a read-only system, its own `/tmp`, and a writable workspace.',
    },
    source,
    act: async (desk) => ({ given: await desk.told(bash('ls')) }),
    expected: (line) => ({
      given: [
        `--ro-bind / / --dev /dev ${line.pick({ '0.2': '--unshare-pid ', '0.1': '' })}--proc /proc --die-with-parent --tmpfs /tmp --bind . . -- bash -c ls\n`,
      ],
    }),
    control: { why: 'The session is read-only.', setup: { permission: 'read-only' }, mustFail: ['given'] },
  }),

  trial({
    id: 'sandbox/broken-runner',
    claim:
      'When the sandbox itself fails, the command does not run without it, and the call is a `SANDBOX_UNAVAILABLE` error.',
    source,
    async act(desk) {
      desk.write({ broken: '' })
      return { outcome: await desk.outcomes(bash('touch ran')), ran: desk.read('ran') !== undefined }
    },
    expected: { outcome: ['SANDBOX_UNAVAILABLE'], ran: false },
    control: {
      why: 'No sandbox is asked for.',
      setup: { permission: 'danger-full-access' },
      mustFail: ['outcome', 'ran'],
    },
  }),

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
