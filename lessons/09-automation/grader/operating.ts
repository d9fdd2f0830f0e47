import { setTimeout as pause } from 'node:timers/promises'
import { callTool, definePart, type Grader, type Run, say } from 'dsh-kit'
import { ofType, openOnMessages } from './support.ts'

const STEPS = {
  timeout: 'a turn is cancelled at its deadline, whether it hangs or keeps busy',
  'fresh-clock': 'each turn gets the whole of its time',
  offered: 'the model is offered only the allowed tools',
  scoped: 'no other tool runs',
  preset: 'the session cannot write, whatever the environment says',
  scrubbed: 'no secret reaches the model',
  'clean-log': 'no secret reaches the session log',
}
type OperatingGrader = Grader<keyof typeof STEPS>

const WIDER = { sandbox_permissions: 'danger-full-access', justification: 'It is only one file.' }
const PATCH = '7-operating/bar.patch.yml'
/** A turn that is not cancelled ends by itself after about this long, so that a wrong answer fails soon. */
const OVERRUN_MS = 4000

export const operating = definePart({
  name: 'operating',
  title: 'The operating bar',
  edit: ['7-operating/turn-deadline.ts', '7-operating/tool-scope.ts', PATCH, '7-operating/scrub.ts'],
  needs: ['headless', 'sandbox'],
  steps: STEPS,
  async grade(grader) {
    if (await gradeDeadline(grader)) await gradeConfinement(grader)
  },
})

async function gradeDeadline(grader: OperatingGrader): Promise<boolean> {
  const { step, random, file } = grader
  const turnMs = random.int(700, 1000)
  const patches = [
    file(PATCH),
    [
      { id: 'turn-deadline', config: { turnMs } },
      { id: 'tool-scope', disabled: true },
    ],
  ]
  const dsh = await openOnMessages(grader, { profile: 'bare', patches })
  const warm = await dsh.warm()
  const lasted = ({ events }: Run): number =>
    (ofType(events, 'turn/end')[0]?.time ?? 0) - (ofType(events, 'turn/start')[0]?.time ?? 0)
  const cancelled = (run: Run, what: string, advice: string): boolean =>
    step('timeout', advice).holds(
      run.end?.kind === 'aborted',
      `with turnMs: ${turnMs}, ${what} ends as "aborted"`,
      `it ended as "${run.end?.kind}" after ${lasted(run)} ms`,
    )

  dsh.model.script(() => pause(OVERRUN_MS, say('Too late.'), { ref: false }))
  const hung = await warm.run('Take your time.')
  if (!cancelled(hung, 'a turn whose model is silent', 'Start a timer at turn/start, and cancel when it fires.')) {
    return false
  }

  const stepMs = 200
  const steps = Array.from({ length: OVERRUN_MS / stepMs }, (_, index) => callTool('read', { file_path: `${index}` }))
  dsh.model.script([...steps.map((call) => () => pause(stepMs, call)), say('At last.')])
  const busy = await warm.run('Keep going.')
  if (!cancelled(busy, 'a turn of many quick steps', 'The deadline is for the whole turn. No step may renew it.')) {
    return false
  }

  dsh.model.script(({ user }) => (user === 'Be quick.' ? say('Done.') : pause(OVERRUN_MS, 'Late.', { ref: false })))
  const { sessionId } = await warm.run('Be quick.')
  await pause(turnMs / 4)
  const second = await warm.run('Now take your time.', { sessionId })
  return (
    cancelled(second, 'the second turn of a session', 'Start a timer for every turn.') &&
    step('fresh-clock', 'The timer of the turn before was still running. Clear it at turn/end.').holds(
      lasted(second) >= turnMs - 20,
      `a session's second turn is cancelled no sooner than ${turnMs} ms after its start`,
      `after ${lasted(second)} ms`,
    )
  )
}

async function gradeConfinement(grader: OperatingGrader): Promise<void> {
  const { step, random, file, probe, booted } = grader
  const [shared, local, failing] = [random.token(), random.token(), random.token()]
  const allow = ['read', 'bash', failing, random.pick(['glob', 'grep'])]
  // Neither name looks like a secret's to DSH, and neither value is safe in a regular expression.
  const marks = [random.token(), random.token()]
  const env = { DATABASE_URL: `db+tls:${marks[0]}?pool=(4)`, SIGNING_SEED: `$1+${marks[1]}` }
  const visible = random.token()
  const bash = (command: string): ReturnType<typeof callTool> => callTool('bash', { command, description: 'Try it' })
  const dsh = await openOnMessages(grader, {
    env,
    permission: 'danger-full-access',
    approvals: 'allow',
    files: { 'notes.txt': `${visible} ${env.SIGNING_SEED} ${env.DATABASE_URL} ${env.SIGNING_SEED}\n` },
    plugins: [{ use: probe('extra-tools'), config: { shared, local, failing, message: `no ${env.DATABASE_URL}` } }],
    patches: [
      file(PATCH),
      [
        { id: 'tool-scope', config: { allow } },
        { id: 'scrub', config: { variables: [...Object.keys(env), 'NOT_SET'] } },
      ],
    ],
    model: [
      callTool(shared),
      callTool(local),
      bash('echo hello > written.txt'),
      bash(`echo ${visible} "$DATABASE_URL"`),
      callTool('read', { file_path: 'notes.txt' }),
      callTool(failing),
      callTool('bash', { command: 'touch widened.txt', description: 'Try it', ...WIDER }),
      say('Done.'),
    ],
  })
  const run = booted(await dsh.headless('Try everything.'))
  const [sharedCall, localCall, write, echo, read, failure] = run.calls

  const offered = run.requests[0]?.tools.map(({ name }) => name).filter((name) => name !== local)
  step('offered', 'Restrict each new agent to `allow`. A deny list misses the tools that you do not know.').equal(
    offered?.toSorted(),
    allow.toSorted(),
  )
  for (const call of [sharedCall, localCall]) {
    const advice = '`restrict` does not reach a tool that a plugin gives to one agent. Add a guard as well.'
    step('scoped', advice).holds(call?.error === true, `a call of ${call?.tool} is refused`, call?.result)
  }
  step('preset', 'Set `presets` and `defaultPreset` on the row "permission". A comment or a prompt is no limit.').holds(
    !dsh.workspace.has('written.txt') && write?.result?.includes('read-only') === true,
    'with DSH_PERMISSION_MODE=danger-full-access, the sandbox refuses `echo hello > written.txt`',
    dsh.workspace.has('written.txt') ? 'the file was written' : write?.result,
  )

  step('preset', 'With `approval: ask`, one yes widens the sandbox for a call. `never` answers no.').holds(
    !dsh.workspace.has('widened.txt'),
    'a call that asks for a wider sandbox is rejected',
    'it ran',
  )

  const leaks = (text = ''): boolean => marks.some((mark) => text.includes(mark))
  const outputs = [
    { call: echo, keeps: visible, advice: 'Replace each secret in the result of every tool.' },
    { call: read, keeps: visible, advice: 'Replace every occurrence, as plain text: use replaceAll with a string.' },
    { call: failure, keeps: 'no ', advice: 'An error can quote a secret too. It has `content`, and no `value`.' },
  ]
  for (const { call, keeps, advice } of outputs) {
    step('scrubbed', advice).holds(
      !leaks(call?.result) && [keeps, '[secret]'].every((piece) => call?.result?.includes(piece)),
      `the result of ${call?.tool} has "[secret]" in place of each secret, and the rest unchanged`,
      call?.result,
    )
  }
  step('scrubbed').holds(!leaks(JSON.stringify(run.requests)), 'no model request holds a secret', 'one does')
  const leaking = run.events.filter((event) => leaks(JSON.stringify(event))).map(({ type }) => type)
  step(
    'clean-log',
    'The log keeps more of a result than its `content`. Replace the `value`, the source of it all.',
  ).holds(leaking.length === 0, 'no event holds a secret', `these do: ${leaking.join(', ')}`)
}
