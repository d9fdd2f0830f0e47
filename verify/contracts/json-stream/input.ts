import { defineContract } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { readJsonLines } from '../../support/automation/json-lines.ts'
import { dialogueOf } from '../../support/automation/model.ts'
import { FLAGS_SOURCE as source, stream } from './stream.ts'

export default [
  defineContract({
    id: 'json-stream/piped-task',
    claim: 'In a shell pipeline the task can come from stdin, unchanged, and the next program can read the answer.',
    source,
    needs: ['json-stream', 'stdin'],
    setup: { model: ['Two lines.'], files: { 'task.txt': '  Sum up:\n$HOME `x` 张\n' } },
    given: { words: [] as string[] },
    async run({ dsh, given, check }) {
      const script = `cat task.txt | dsh --profile bare --json ${given.words.join(' ')} | tail -n 1`
      const shell = dsh.spawn({ command: 'bash', args: ['-o', 'pipefail', '-c', script], env: await dsh.shell() })
      const pipeline = await shell.exited()
      check('exit').equal(pipeline.exit, 0)
      check('task').equal(dialogueOf(dsh.model.requests[0]), ['  Sum up:\n$HOME `x` 张\n'])
      check('last-line').equal(readJsonLines(pipeline.stdout).objects, [{ type: 'final', text: 'Two lines.' }])
    },
    control: { why: 'A task on the command line leaves stdin unread.', given: { words: ['Hi'] }, mustFail: ['task'] },
  }),

  defineContract({
    id: 'json-stream/continue-session',
    claim: '`--session-id` continues that session in a new process: the model gets the history, and the log grows.',
    source,
    needs: ['json-stream', 'session-id', 'stdin'],
    setup: { profile: 'bare', model: ({ user }) => (user === 'Remember 7.' ? 'Noted.' : 'It was 7.') },
    given: { passesId: true },
    async run({ dsh, given, check }) {
      const first = await stream(dsh, '-', { stdin: 'Remember 7.' })
      const sessionId = first.lines[0]?.sessionId
      const second = await stream(dsh, 'Which number?', given.passesId ? { sessionId } : {})
      const turnsByLog = dsh.sessions().map(({ events }) => ofType(events, 'turn/end').length)
      check('exit').equal(second.run.exit, 0)
      check('session').equal(second.lines[0]?.sessionId, sessionId, "the first run's id")
      check('history').equal(dialogueOf(second.run.requests[0]), ['Remember 7.', 'Noted.', 'Which number?'])
      check('only-new-text').equal(second.of('text'), [{ type: 'text', text: 'It was 7.' }])
      check('turn').equal(second.of('status')[0], { type: 'status', phase: 'turn_start', turn: 2 })
      check('turns-in-each-log').equal(turnsByLog, [2])
    },
    control: {
      why: 'The second run names no session.',
      given: { passesId: false },
      mustFail: ['session', 'history', 'turn', 'turns-in-each-log'],
    },
  }),

  defineContract({
    id: 'json-stream/unknown-session',
    claim: 'An unknown `--session-id` exits 1 with an `error` event and no `final`. No session is made for it.',
    source,
    needs: ['json-stream', 'session-id'],
    setup: { profile: 'bare', model: ['Hi.'] },
    given: { sessionId: 'nope' as string | undefined },
    async run({ dsh, given, check }) {
      const { run, lines } = await stream(dsh, 'Go on.', given)
      const message = 'session "nope" does not exist; omit --session-id to start a new Session'
      check('exit').equal(run.exit, 1)
      check('events').equal(lines, [{ type: 'error', message }])
      check('stderr').includes(run.stderr, `dsh: ${message}`)
      check('requests').equal(run.requests.length, 0)
      check('sessions').equal(dsh.sessions().length, 0)
    },
    control: { why: 'No id is given.', given: { sessionId: undefined }, mustFail: ['exit', 'events', 'sessions'] },
  }),

  defineContract({
    id: 'json-stream/session-stays-in-folder',
    claim:
      '`--session-id` in another folder than the session began in exits 1, with an `error` event, and calls no model.',
    source,
    needs: ['json-stream', 'session-id'],
    setup: { profile: 'bare', model: () => 'Hi.', files: { 'other/.keep': '' } },
    given: { cwd: 'other' },
    async run({ dsh, given, check }) {
      const first = await stream(dsh, 'Say hi.')
      const { run, of } = await stream(dsh, 'Go on.', { sessionId: first.run.sessionId, cwd: given.cwd })
      check('outcome').equal([run.exit, run.requests.length], [1, 0])
      check('message').matches(of('error')[0]?.message, /was recorded in ".*workspace", not ".*other"/)
    },
    control: { why: 'The folder is the same.', given: { cwd: '.' }, mustFail: ['outcome', 'message'] },
  }),
]
