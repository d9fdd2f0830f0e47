// The sandbox is a script of ours that prints its arguments, so this needs neither bubblewrap nor Landlock.
import { startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { bash } from '../shell/boot.ts'

const source = 'packages/sandbox/sandbox-local/README.md'
const RUNNER =
  'if [ -e broken ]; then echo "Runner: no namespaces" >&2; exit 1; fi; [ -e slow ] && exec sleep 300; echo "$@"'

export const trial = trialsOn({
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
]
