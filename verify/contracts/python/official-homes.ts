import { basename } from 'node:path'
import { defineContract, defineScene } from 'dsh-kit'
import { dialogueOf } from '../../support/automation/model.ts'
import { offered } from '../../support/core/sessions.ts'
import { API_SOURCE as source, CLIENT_SOURCE, optionsFor, runOfficial } from './program.ts'

const PROGRAM = `
with DeepSeekHarness(**job["first"]) as harness:
    see("first", lambda: harness.run("Monday.", session_id="nightly"))

os.environ["DSH_HOME"] = job["homeVariable"]
with DeepSeekHarness(**job["second"]) as harness:
    see("stored", lambda: harness.run("Tuesday.", session_id=job["laterId"]))
    see("unknown", lambda: harness.resume_session("nope").id)
    see("resumed", lambda: harness.resume_session(job["resumedId"]).run("Friday."))
    see("open", lambda: harness.resume_session(job["resumedId"]).id)
`

/** One harness stores a session. A second one has its home from the environment, and asks for that session. */
const handedOver = defineScene({
  setup: { model: ({ user }) => `Re: ${user}` },
  given: {
    home: '.',
    laterId: 'nightly',
    resumedId: 'nightly',
    route: { api_key: 'mine', max_tokens: 4321, reasoning_effort: 'low' } as object,
  },
  async play({ dsh, given }) {
    const bare = { profile: 'bare', rows: ['session-checkpoint-policy'] }
    const first = { ...(await optionsFor(dsh, bare)), ...given.route, base_url: `${dsh.model.url}/mine` }
    const second = { ...(await optionsFor(dsh, bare)), dsh_home: undefined, api_key: 'mine' }
    dsh.home.write('other/profiles/bare/package.json', dsh.home.read('profiles/bare/package.json') ?? '')
    const seen = await runOfficial(
      dsh,
      PROGRAM,
      { ...given, first, second, homeVariable: dsh.home.at(given.home) },
      { DEEPSEEK_API_KEY: undefined },
    )
    return { seen, requests: dsh.model.requests }
  },
})

const MINIMAL = `
for name, options in job.items():
    with DeepSeekHarness(**options) as harness:
        see(name, lambda: harness.run("Hi."))
`

/** The profile `sdk-minimal` has a turn, and then `sdk` in the same home. */
const mixed = defineScene({
  setup: { model: () => 'Hi.' },
  given: { profiles: ['sdk-minimal', 'sdk'] },
  async play({ dsh, given }) {
    const [first, second] = await Promise.all(
      // The kit's patches are for the other profile's rows.
      given.profiles.map(async (profile) => ({ ...(await optionsFor(dsh, { profile })), patches: [] })),
    )
    const seen = await runOfficial(dsh, MINIMAL, { first, second })
    return { seen, logs: dsh.sessions().map(({ path }) => basename(path)), tools: offered(dsh.model.requests[0]) }
  },
})

const REFUSED = ['deepseek_harness.JsonRpcError', -32603]

export default [
  defineContract({
    id: 'python/official-resume',
    claim: "`resume_session(id).run()` in a new harness has the stored history, and keeps the session's id.",
    source,
    needs: ['python-sdk', 'sdk-resume'],
    scene: handedOver,
    judge({ seen: { seen, requests }, check }) {
      check('result').equal([seen.resumed.session_id, seen.resumed.final_response], ['nightly', 'Re: Friday.'])
      check('history').equal(dialogueOf(requests.at(-1)), ['Monday.', 'Re: Monday.', 'Friday.'])
    },
    control: { why: 'Another id is resumed.', given: { resumedId: 'weekly' }, mustFail: ['result', 'history'] },
  }),

  defineContract({
    id: 'python/official-session-errors',
    claim: '`run()` with a stored id, and resuming an unknown or an open session, each raise `JsonRpcError` -32603.',
    source,
    hazard: 'Only the message tells them apart.',
    needs: ['python-sdk', 'sdk-resume'],
    scene: handedOver,
    judge({ seen: { seen }, check }) {
      const messages = { stored: 'already exists', unknown: 'not found', open: 'already open' }
      for (const [name, words] of Object.entries(messages)) {
        check(name).equal([seen[name].raised, seen[name].code], REFUSED)
        check(`${name}-message`).includes(seen[name].message, words)
      }
    },
    control: { why: 'The run has a new id.', given: { laterId: 'weekly' }, mustFail: ['stored', 'stored-message'] },
  }),

  defineContract({
    id: 'python/official-home-variable',
    claim: '`DSH_HOME` in the environment does in place of `dsh_home`: the harness finds what is stored there.',
    source: CLIENT_SOURCE,
    needs: ['python-sdk'],
    scene: handedOver,
    judge({ seen: { seen }, check }) {
      check('stored-session').includes(seen.stored.message, 'session "nightly" already exists')
    },
    control: { why: 'It names another home.', given: { home: 'other' }, mustFail: ['stored-session'] },
  }),

  defineContract({
    id: 'python/official-model-options',
    claim: "The official SDK's `base_url`, `api_key`, `max_tokens` and `reasoning_effort` all reach the provider.",
    source,
    needs: ['python-sdk'],
    scene: handedOver,
    judge({ seen: { seen, requests }, check }) {
      const request = requests.find(({ user }) => user === 'Monday.')
      check('base-url').equal(request?.prefix, 'mine')
      // The environment has no key, and DSH sends no request without one.
      check('key').equal(seen.first.finish_reason, 'completed')
      check('max-tokens').equal(request?.maxTokens, 4321)
      check('effort').equal(request?.params.output_config, { effort: 'low' })
    },
    control: { why: 'Only `base_url` is given.', given: { route: {} }, mustFail: ['key', 'max-tokens', 'effort'] },
  }),

  defineContract({
    id: 'python/official-minimal-profile',
    claim: 'The profile `sdk-minimal` offers a shell, no tool that reads or writes text, and stores plain logs.',
    source: 'packages/bundle/sdk-minimal/README.md',
    needs: ['python-sdk', 'sdk-profiles'],
    scene: mixed,
    judge({ seen: { tools, logs }, check, line }) {
      check('tools').equal(
        tools?.filter((name) => ['bash', 'read', 'write', 'edit'].includes(name)),
        ['bash'],
      )
      check('log').equal(logs[0], line.core.logName)
    },
    control: { why: 'The profile is `sdk`.', given: { profiles: ['sdk', 'sdk'] }, mustFail: ['tools', 'log'] },
  }),

  defineContract({
    id: 'python/official-profiles-clash',
    claim: 'In a home where `sdk-minimal` has stored a session, a run on the profile `sdk` raises `JsonRpcError`.',
    source: CLIENT_SOURCE,
    hazard: 'One writes plain logs and the other compressed ones. Give each profile a home of its own.',
    needs: ['python-sdk', 'sdk-profiles'],
    scene: mixed,
    judge({ seen: { seen, logs }, check }) {
      check('first').equal(seen.first.finish_reason, 'completed')
      check('second').equal([seen.second.raised, seen.second.code], REFUSED)
      check('message').includes(seen.second.message, 'use a separate root')
      check('stored').equal(logs.length, 1)
    },
    control: {
      why: 'Both have the same profile.',
      given: { profiles: ['sdk-minimal', 'sdk-minimal'] },
      mustFail: ['second', 'message', 'stored'],
    },
  }),
]
