import { pathToFileURL } from 'node:url'
import { callTool, defineContract, defineScene, fault, type SdkNotification } from 'dsh-kit'
import { eventsOf, outlineOf } from '../../support/automation/feed.ts'
import { GREET } from '../../support/automation/greet.ts'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { dialogueOf } from '../../support/automation/model.ts'
import { ofType } from '../../support/core/events.ts'
import { API_SOURCE as source, CLIENT_SOURCE, optionsFor, runOfficial } from './program.ts'

const PROGRAM = `
options = job["options"]
home = options["dsh_home"] if job["firstHasHome"] else None
see("homeless", lambda: DeepSeekHarness(**{**options, "dsh_home": home}).__enter__().close() or {})

with DeepSeekHarness(**options) as harness:
    seen["heard"] = []
    listen = seen["heard"].append if job["listens"] else None
    see("first", lambda: harness.run(job["task"], on_notification=listen))
    same_id = seen["first"].session_id if job["passesId"] else None
    see("again", lambda: harness.run("And again?", session_id=same_id))
    see("failed", lambda: harness.run(job["lastTask"]))
    session = harness.start_session(same_id)
    see("moved", lambda: [session.set_working_directory(job["moveTo"]), session.get_working_directory()])
`

const ROW = `
import { writeFileSync } from 'node:fs'
export * from ${JSON.stringify(pathToFileURL(GREET).href)}
const { CALLERS_OWN, GIVEN } = process.env
writeFileSync(new URL('process.json', import.meta.url), JSON.stringify({ cwd: process.cwd(), env: [CALLERS_OWN, GIVEN] }))
`

const patchWith = (greeting: string): string => `
- insert:
    - { id: greet, name: ./greet.mjs, config: { greeting: ${greeting} } }
`

const rules = [
  { when: { user: 'Greet' }, replies: [callTool('greet', { who: 'Ada' }, { text: 'One moment.' }), 'Greeted, 张.'] },
  { when: { user: 'Fail' }, replies: [fault('auth_error')] },
]

const feedOf = (notifications: JsonObject[] = []): SdkNotification[] =>
  notifications.map(({ method, payload }) => ({ method, params: payload }))

/** One harness on the shipped profile, with a patch of its own: a turn with a tool, a second one, and one that fails. */
const worked = defineScene({
  setup: {
    model: { rules, replies: ['Fine.'], repeatLast: true },
    files: {
      'project/inner/notes.txt': '',
      'runtime/notes.txt': '',
      'patches/greet.mjs': ROW,
    },
  },
  given: {
    firstHasHome: false,
    task: 'Greet Ada.',
    listens: true,
    passesId: true,
    lastTask: 'Fail.',
    moveTo: 'inner',
    greeting: 'Ahoy',
    options: { cwd: 'project', runtime_cwd: 'runtime' } as object,
    env: { GIVEN: 'given' } as object,
  },
  async play({ dsh, given }) {
    const { workspace } = dsh
    workspace.write('patches/mine.yml', patchWith(given.greeting))
    const base = await optionsFor(dsh)
    const patches = [...base.patches, 'patches/mine.yml']
    const options = { ...base, ...given.options, patches, env: { ...base.env, ...given.env } }
    const seen = await runOfficial(dsh, PROGRAM, { ...given, options }, { CALLERS_OWN: 'inherited', GIVEN: 'stale' })
    return {
      seen,
      process: JSON.parse(workspace.read('patches/process.json') ?? '{}'),
      stored: dsh.sessions().map(({ header }) => header),
      usersOwnHome: dsh.userHome.has('.dsh'),
      requests: dsh.model.requests,
      at: (folder: string): string => workspace.at(folder),
    }
  },
})

export default [
  defineContract({
    id: 'python/official-turn',
    claim: "The official SDK's `run()` gives the last text, the finish reason, the events and the stored session's id.",
    source,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { seen, stored }, check }) {
      const { final_response, finish_reason, session_id, events = [] } = seen.first
      check('result').equal([final_response, finish_reason], ['Greeted, 张.', 'completed'])
      check('calls').equal(
        ofType(events, 'tool/call').map(({ data }) => data.name),
        ['greet'],
      )
      check('session-id').equal(session_id, stored[0]?.id ?? null, 'the id of the first stored session')
    },
    control: { why: 'Another task is sent.', given: { task: 'Hi.' }, mustFail: ['result', 'calls'] },
  }),

  defineContract({
    id: 'python/official-notifications',
    claim: "`on_notification` gets the run's own `notifications`: its events, between the statuses running and idle.",
    source,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { seen }, check }) {
      const heard = feedOf(seen.heard)
      const steps = ['assistant/message', 'tool/call', 'tool/result', 'assistant/message']
      check('order').equal(outlineOf(heard), ['running', 'turn/start', ...steps, 'turn/end', 'idle'])
      check('same').equal(seen.heard, seen.first.notifications, "the result's notifications")
      check('events').equal(seen.first.events, eventsOf(heard), 'the events of the notifications')
    },
    control: { why: 'No callback is given.', given: { listens: false }, mustFail: ['order', 'same', 'events'] },
  }),

  defineContract({
    id: 'python/official-history',
    claim:
      'In the official SDK, a run that names a `session_id` has that history, and one that names none starts empty.',
    source,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { requests }, check }) {
      const historyOf = (task: string): unknown => dialogueOf(requests.find(({ user }) => user === task))
      check('named').equal(historyOf('And again?'), ['Greet Ada.', 'One moment.', 'Greeted, 张.', 'And again?'])
      check('unnamed').equal(historyOf('Fail.'), ['Fail.'])
    },
    control: { why: 'The second run names no session.', given: { passesId: false }, mustFail: ['named'] },
  }),

  defineContract({
    id: 'python/official-explicit-home',
    claim: 'The official SDK refuses to start with no home, and stores its session in the `dsh_home` that it is given.',
    source: CLIENT_SOURCE,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { seen, stored, usersOwnHome }, check }) {
      check('class').equal(seen.homeless.raised, 'builtins.ValueError')
      check('refusal').includes(seen.homeless.message, 'dsh_home')
      check('stored').includes(
        stored.map(({ id }) => id),
        seen.first.session_id,
        "the result's session",
      )
      check('made-~/.dsh').equal(usersOwnHome, false)
    },
    control: { why: 'Both are given the home.', given: { firstHasHome: true }, mustFail: ['class', 'refusal'] },
  }),

  defineContract({
    id: 'python/official-folders',
    claim: "In the official SDK, `cwd` is the session's folder and `runtime_cwd` is the process's.",
    source,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { stored, process, at }, check }) {
      check('session').equal(stored[0]?.cwd, at('project'), 'the folder given as `cwd`')
      check('process').equal(process.cwd, at('runtime'), 'the folder given as `runtime_cwd`')
    },
    control: {
      why: 'The two are swapped.',
      given: { options: { cwd: 'runtime', runtime_cwd: 'project' } },
      mustFail: ['session', 'process'],
    },
  }),

  defineContract({
    id: 'python/official-working-directory',
    claim:
      "`set_working_directory()` starts a relative path at the session's folder, and `get_working_directory()` follows.",
    source,
    needs: ['python-sdk', 'sdk-working-directory'],
    scene: worked,
    judge({ seen: { seen, at }, check }) {
      check('folders').equal(seen.moved, [at('project/inner'), at('project/inner')], 'the inner folder, from both')
    },
    control: { why: 'It is set to where it was.', given: { moveTo: '.' }, mustFail: ['folders'] },
  }),

  defineContract({
    id: 'python/official-patches',
    claim:
      "A relative path in `patches` starts at the caller's folder, a `./row` starts at the patch, and its tool runs.",
    source: CLIENT_SOURCE,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { requests }, check }) {
      check('model-told').equal(requests[1]?.results[0]?.text, 'Ahoy, Ada!')
    },
    control: { why: 'The patch sets another greeting.', given: { greeting: 'Hi' }, mustFail: ['model-told'] },
  }),

  defineContract({
    id: 'python/official-env-merges',
    claim: "The official SDK's `env` goes over the caller's environment, and the rest of that reaches the runtime too.",
    source: CLIENT_SOURCE,
    hazard: "Unlike the TypeScript client's `env`, it keeps no secret back. Start Python without those variables.",
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { process }, check }) {
      check('variables').equal(process.env, ['inherited', 'given'])
    },
    control: { why: '`env` does not set the variable.', given: { env: {} }, mustFail: ['variables'] },
  }),

  defineContract({
    id: 'python/official-defaults',
    claim: 'By default the official SDK asks for `deepseek-v4-flash`, with room for 256000 tokens.',
    source,
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { requests }, check }) {
      check('model').equal(requests[0]?.model, 'deepseek-v4-flash')
      check('max-tokens').equal(requests[0]?.maxTokens, 256_000)
    },
    control: {
      why: 'Both are given.',
      given: { options: { model: 'deepseek-v4-pro', max_tokens: 777 } },
      mustFail: ['model', 'max-tokens'],
    },
  }),

  defineContract({
    id: 'python/official-provider-error',
    claim:
      "When the provider fails, the official SDK raises nothing: the response is empty and `finish_reason` is 'error'.",
    source,
    hazard: "Check that `finish_reason` is 'completed' after each run.",
    needs: ['python-sdk'],
    scene: worked,
    judge({ seen: { seen }, check }) {
      const { final_response, finish_reason, events = [] } = seen.failed
      const error = ofType(events, 'turn/end')[0]?.data.reason.error
      check('result').equal([final_response, finish_reason], ['', 'error'])
      check('turn-end').equal([error?.code, error?.status], ['AUTH', 401])
    },
    control: { why: 'The provider answers.', given: { lastTask: 'Hi.' }, mustFail: ['result', 'turn-end'] },
  }),
]
