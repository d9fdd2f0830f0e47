import { defineContract, defineScene } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { CLIENT_SOURCE as source, optionsFor, runOfficial } from './program.ts'

const PROGRAM = `
import signal

def start(**changes):
    with DeepSeekHarness(**{**job["options"], **changes}):
        return {}

see("profile", lambda: start(profile=job["profile"]))
see("patch", lambda: start(patches=[*job["options"]["patches"], job["patch"]]))
see("slow", lambda: start(initialize_timeout_seconds=job["seconds"], shutdown_timeout_seconds=0.01))

with DeepSeekHarness(**job["options"]) as harness:
    pid = int(open("pid").read())
    def kill(notification):
        if job.pop("kills", False):
            os.kill(pid, signal.SIGKILL)
    see("killed", lambda: harness.run("Hi.", on_notification=kill))
see("provider", lambda: start(provider=job["provider"]))
`

const NOTE_PID =
  "import { writeFileSync } from 'node:fs'\nexport const apply = () => writeFileSync('pid', `${process.pid}`)"

/** Four starts that must fail, and a runtime that is killed. */
const refused = defineScene({
  setup: { files: { 'empty.yml': '[]' } },
  given: { profile: 'nope', patch: 'missing.yml', seconds: 0.01, provider: 'nobody', kills: true },
  async play({ dsh, given }) {
    dsh.model.script([{ text: 'Hi.', hang: given.kills }])
    const options = await optionsFor(dsh, { profile: 'bare', plugins: [dsh.workspace.write('pid.mjs', NOTE_PID)] })
    // The SDK may wait this long for a process that has already failed.
    return runOfficial(dsh, PROGRAM, { ...given, options: { ...options, shutdown_timeout_seconds: 1 } })
  },
})

const ONE_RUN = `
def run():
    with DeepSeekHarness(**job) as harness:
        return harness.run("Hi.")

see("run", run)
`

const POLICY = `
import { writeFileSync } from 'node:fs'
export function apply(ctx, { throws }) {
  writeFileSync('policy.txt', throws ? 'threw' : 'started')
  if (throws) throw new Error('not today')
}
`

const CLOSED = 'deepseek_harness.TransportClosedError'
const classOf = (outcome: JsonObject): unknown => outcome.raised ?? 'nothing raised'

export default [
  defineContract({
    id: 'python/official-failed-start',
    claim: 'An unknown profile or a missing patch raises `TransportClosedError`, and the cause is only in its text.',
    source,
    hazard: 'No field has the exit code or stderr. Log the whole message.',
    needs: ['python-sdk'],
    scene: refused,
    judge({ seen: { profile, patch }, check }) {
      check('profile').equal([classOf(profile), profile.code], [CLOSED, null])
      check('profile-named').matches(profile.message, /stderr[^]*nope/)
      check('patch').equal([classOf(patch), patch.code], [CLOSED, null])
      check('patch-named').matches(patch.message, /stderr[^]*missing\.yml/)
    },
    control: {
      why: 'Both exist.',
      given: { profile: 'bare', patch: 'empty.yml' },
      mustFail: ['profile', 'profile-named', 'patch', 'patch-named'],
    },
  }),

  defineContract({
    id: 'python/official-slow-start',
    claim: "A start that outlasts `initialize_timeout_seconds` raises Python's own `TimeoutError`.",
    source,
    hazard: 'It is no `HarnessError`. Catch both.',
    needs: ['python-sdk'],
    scene: refused,
    judge({ seen: { slow }, check }) {
      check('class').equal(classOf(slow), 'builtins.TimeoutError')
    },
    control: { why: 'It is given time.', given: { seconds: 3600 }, mustFail: ['class'] },
  }),

  defineContract({
    id: 'python/official-unknown-provider',
    claim: 'An unknown provider raises `JsonRpcError` at the start, with the code -32603 and its name.',
    source,
    needs: ['python-sdk'],
    scene: refused,
    judge({ seen: { provider }, check }) {
      check('error').equal([classOf(provider), provider.code], ['deepseek_harness.JsonRpcError', -32603])
      check('message').includes(provider.message, 'provider "nobody"')
    },
    control: { why: 'The provider exists.', given: { provider: 'deepseek-official' }, mustFail: ['error', 'message'] },
  }),

  defineContract({
    id: 'python/official-dead-runtime',
    claim: 'When the runtime is killed in the middle of a run, the official SDK raises `TransportClosedError`.',
    source,
    needs: ['python-sdk'],
    scene: refused,
    judge({ seen: { killed }, check }) {
      check('class').equal(classOf(killed), CLOSED)
    },
    control: { why: 'The runtime is left alive.', given: { kills: false }, mustFail: ['class'] },
  }),

  defineContract({
    id: 'python/official-broken-row',
    claim: 'A patched-in row that throws as it starts raises nothing in the official SDK: runs go on without it.',
    source,
    hazard: 'A policy plugin can be missing unnoticed. Start with a run that shows it at work.',
    needs: ['python-sdk'],
    setup: { model: ['Hi.'] },
    leavesOut: ['policy'],
    given: { throws: true },
    async run({ dsh, given, check }) {
      const policy = { use: dsh.workspace.write('policy.mjs', POLICY), config: given }
      const options = await optionsFor(dsh, { profile: 'bare', plugins: [policy] })
      const { run } = await runOfficial(dsh, ONE_RUN, options)
      check('row').equal(dsh.workspace.read('policy.txt'), 'threw')
      check('run').equal(run.raised ?? run.finish_reason, 'completed')
    },
    control: { why: 'The row is sound.', given: { throws: false }, mustFail: ['row'] },
  }),
]
