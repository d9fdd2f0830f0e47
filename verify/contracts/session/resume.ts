import { callTool, defineContract, defineScene, type Run } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { logged, thenDone } from '../../support/core/sessions.ts'
import { bash } from '../../support/core/writes.ts'
import { ofType } from '../../support/core/events.ts'

const source = 'packages/session/session-persistence/README.md'

/** One process finishes a session and dies in the middle of another. A second process takes up both. */
const restarted = defineScene({
  setup: {
    profile: 'bare',
    rows: ['session-checkpoint-policy'],
    patches: [insert(markersRow('look'), pluginRow('session/recorder'))],
  },
  given: { resumes: 'finished', lastCall: 'die', unknown: 'never-was' },
  async play({ dsh, given }) {
    const first = await dsh.warm()
    dsh.model.script([callTool('look'), 'I looked.'])
    await first.run('Look.', { sessionId: 'finished' })
    dsh.model.script(thenDone(callTool(given.lastCall)))
    await first.run('Risk it.', { sessionId: 'killed' }).catch(() => {})
    await first.process.kill()

    const second = await dsh.warm()
    const goOn = async (sessionId: string): Promise<Run> => {
      dsh.model.script(['Going on.'])
      await second.resume(sessionId)
      return second.run('Go on.', { sessionId })
    }
    const unknown = await second.resume(given.unknown).then(
      () => second.release(given.unknown),
      (error: Error) => error.message,
    )
    const resumed = await goOn(given.resumes)
    await second.release(given.resumes)
    const recovered = await goOn('killed')
    const logs = new Map(dsh.sessions().map((log) => [log.header.id, log]))
    return { resumed, recovered, unknown, logs, looks: notesOf(dsh)('look').length }
  },
})

const history = (run: Run): string[] | undefined =>
  run.requests[0]?.messages.map(({ role, text }) => `${role}: ${text}`)

export default [
  defineContract({
    id: 'session/resume',
    claim: 'A new process resumes a stored session with its whole history, reruns no tool, and adds to the same log.',
    source,
    scene: restarted,
    judge({ seen: { resumed, logs, looks }, check }) {
      const events = logs.get('finished')?.events ?? []
      check('history').equal(history(resumed), [
        'user: Look.',
        'assistant: ',
        'tool: look ran',
        'assistant: I looked.',
        'user: Go on.',
      ])
      check('tool-runs').equal(looks, 1)
      check('same-log').equal(logged({ events }, 'turn/end', 'turn'), [1, 2])
    },
    control: { why: 'Another session is resumed.', given: { resumes: 'killed' }, mustFail: ['history', 'same-log'] },
  }),

  defineContract({
    id: 'session/resume-unknown-id',
    claim: 'Resuming an id that is not stored is an error that names it, and makes no session.',
    source,
    scene: restarted,
    judge({ seen: { unknown, logs }, check }) {
      check('error').matches(unknown ?? 'no error', /"never-was" (?:not found|does not exist)/)
      check('stored').equal([...logs.keys()].toSorted(), ['finished', 'killed'])
    },
    control: { why: 'The id is stored.', given: { unknown: 'finished' }, mustFail: ['error'] },
  }),

  defineContract({
    id: 'session/killed-turn',
    claim:
      'After SIGKILL in a tool, resuming closes the turn as `interrupted` and tells the model that the outcome is unknown.',
    source,
    scene: restarted,
    judge({ seen: { recovered, logs }, check }) {
      const events = logs.get('killed')?.events ?? []
      check('turn-ends').equal(logged({ events }, 'turn/end', 'reason'), [
        { kind: 'interrupted' },
        { kind: 'completed' },
      ])
      const codes = ofType(events, 'tool/result').map(({ data }) => data.error?.code)
      check('call').equal([logged({ events }, 'tool/call', 'name'), codes], [['die'], ['TOOL_OUTCOME_UNKNOWN']])
      check('task-kept').equal(history(recovered)?.[0], 'user: Risk it.')
      check('told').matches(history(recovered)?.[2], /^tool: .*outcome is unknown/)
    },
    control: {
      why: 'The turn ends before the kill.',
      given: { lastCall: 'look' },
      mustFail: ['turn-ends', 'call', 'told'],
    },
  }),

  defineContract({
    id: 'session/resume-keeps-permissions',
    claim: 'A resumed session keeps its first folder and preset, whatever the new process was started with.',
    source: 'packages/interaction/permission-presets/README.md',
    hazard: 'DSH_PERMISSION_MODE=read-only does not tighten a resumed session. Start a new session for that.',
    needs: ['sandbox'],
    setup: (line) => ({
      profile: 'bare',
      rows: line.core.rows.sandboxedTools,
      permission: 'workspace-write',
      files: { 'other/.keep': '' },
    }),
    async run({ dsh, check }) {
      dsh.model.script(['Hi.'])
      const { sessionId = '' } = await dsh.headless('Say hi.')
      const later = await dsh.warm({ permission: 'read-only', cwd: 'other' })
      await later.resume(sessionId)
      dsh.model.script(thenDone(bash('touch by-resumed')))
      await later.run('Write.', { sessionId })
      dsh.model.script(thenDone(bash('touch by-new')))
      await later.run('Write.')
      check('resumed-writes').equal(dsh.workspace.has('by-resumed'), true)
      check('new-cannot').equal(dsh.workspace.has('other/by-new'), false)
    },
    control: {
      why: 'The first process was read-only too.',
      setup: { permission: 'read-only' },
      mustFail: ['resumed-writes'],
    },
  }),
]
