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
    os.kill(pid, signal.SIGKILL if job["kills"] else signal.SIGCONT)
    see("killed", lambda: harness.run("Hi."))
see("provider", lambda: start(provider=job["provider"]))
`

const NOTE_PID =
  "import { writeFileSync } from 'node:fs'\nexport const apply = () => writeFileSync('pid', `${process.pid}`)"

/** Four starts that must fail, and a runtime that is killed. */
const refused = defineScene({
  setup: { model: () => 'Hi.', files: { 'empty.yml': '[]' } },
  given: { profile: 'nope', patch: 'missing.yml', seconds: 0.01, provider: 'nobody', kills: true },
  async play({ dsh, given }) {
    const options = await optionsFor(dsh, { profile: 'bare', plugins: [dsh.workspace.write('pid.mjs', NOTE_PID)] })
    return runOfficial(dsh, PROGRAM, { ...given, options })
  },
})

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
    claim: 'Once the runtime has been killed, a run of the official SDK raises `TransportClosedError`.',
    source,
    needs: ['python-sdk'],
    scene: refused,
    judge({ seen: { killed }, check }) {
      check('class').equal(classOf(killed), CLOSED)
    },
    control: { why: 'The runtime is left alive.', given: { kills: false }, mustFail: ['class'] },
  }),
]
