import { historyText, logged } from '../../support/core/sessions.ts'
import { call, type Desk } from '../../support/trials/desk.ts'
import { answers, commandTrial as trial, outcomeIn } from './boot.ts'

async function isPlanning(desk: Desk): Promise<boolean | undefined> {
  return (await desk.turn()).requests[0]?.system.includes('You are in plan mode')
}

export default [
  trial({
    id: 'commands/permission',
    claim:
      '`/permission` changes what this session may write from its next call, and no other session. An unknown name changes nothing.',
    source: 'packages/interaction/permission-presets/README.md',
    given: { preset: 'read-only' },
    async act(desk, { preset }) {
      const write = (file_path: string): ReturnType<typeof call> => call('write', { file_path, content: '' })
      const said = (await answers(desk, `/permission ${preset}`, '/permission full')).map(outcomeIn)
      await desk.turn(write('confined'))
      await desk.neighbour().turn(write('neighbour'))
      await desk.command('/permission workspace-write')
      await desk.turn(write('freed'))
      return { said, made: ['confined', 'neighbour', 'freed'].filter((name) => desk.read(name) !== undefined) }
    },
    expected: { said: ['success', 'error'], made: ['neighbour', 'freed'] },
    control: { why: 'The preset allows writes.', given: { preset: 'workspace-write' }, mustFail: ['made'] },
  }),

  trial({
    id: 'commands/plan',
    claim:
      "`/plan` puts the plan rules into this session's prompt until `/plan off`. With no user to approve, the model cannot leave.",
    source: 'packages/plan/plan-mode/README.md',
    given: { line: '/plan' },
    async act(desk, { line }) {
      await desk.command(line)
      const exit = await desk.turn(call('exit_plan_mode', { plan: '# Sail' }))
      const on = [await isPlanning(desk), await isPlanning(desk.neighbour())]
      await desk.command('/plan off')
      return { refused: exit.calls[0]?.error, on, off: await isPlanning(desk) }
    },
    expected: { refused: true, on: [true, false], off: false },
    control: { why: 'Plan mode is not entered.', given: { line: '/hail' }, mustFail: ['on'] },
  }),

  trial({
    id: 'commands/plan-does-not-confine',
    claim: 'Plan mode is only an instruction: a `write` that the model makes in it is carried out.',
    source: 'packages/plan/plan-mode/README.md',
    hazard: 'Use `/permission read-only` as well if nothing may change.',
    async act(desk) {
      await desk.command('/plan')
      await desk.turn(call('write', { file_path: 'a', content: 'changed' }))
      return { planning: await isPlanning(desk), file: desk.read('a') }
    },
    expected: { planning: true, file: 'changed' },
    control: { why: 'The session is read-only.', setup: { permission: 'read-only' }, mustFail: ['file'] },
  }),

  trial({
    id: 'commands/compact',
    claim:
      "`/compact` replaces older history with the model's summary. With no history, or with an argument, it does nothing.",
    source: 'packages/compaction/command-compact/README.md',
    given: { line: '/compact' },
    async act(desk, { line }) {
      const idle = await answers(desk, '/compact', '/compact now')
      desk.dsh.model.script(() => 'Noted.')
      for (const task of ['Old news. '.repeat(500), 'Recent.']) await desk.warm.run(task, { sessionId: desk.sessionId })
      desk.dsh.model.script({ replies: ['Done.'], side: { compaction: 'The gist.' } })
      await desk.command(line)
      const next = historyText((await desk.turn()).requests[0])
      return { idle, sent: ['Old news.', 'The gist.'].filter((part) => next?.includes(part)) }
    },
    expected: {
      idle: ['success: No compactable history yet.', 'error: Usage: /compact (no arguments)'],
      sent: ['The gist.'],
    },
    control: { why: 'The command is refused.', given: { line: '/compact now' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'commands/feedback',
    claim: '`/feedback` logs its text once, trimmed, and not for the model. With no text it is an error.',
    source: 'packages/feedback/command-feedback/README.md',
    given: { text: '  Too slow. ' },
    async act(desk, { text }) {
      const [empty, run] = [await desk.command('/feedback '), await desk.command(`/feedback ${text}`)]
      return {
        empty: [empty.command?.outcome, logged(empty, 'feedback/record', 'text')],
        logged: [logged(run, 'feedback/record', 'text'), JSON.stringify(run.events).match(/Too slow/g)?.length],
        sent: historyText((await desk.turn()).requests[0])?.includes('Too slow'),
      }
    },
    expected: { empty: ['error', []], logged: [['Too slow.'], 1], sent: false },
    control: { why: 'There is no text.', given: { text: '' }, mustFail: ['logged'] },
  }),

  trial({
    id: 'commands/goal',
    claim:
      '`/goal` sets a goal of at most 256 rounds, does not replace an open one, and can edit, pause, resume and clear it.',
    source: 'packages/goal/command-goal/README.md',
    given: { second: 'Row' },
    async act(desk, { second }) {
      const lines = ['Sail', second, 'edit Sail far', 'pause', 'resume', 'clear', 'pause'].map(
        (rest) => `/goal ${rest}`,
      )
      const brief = (answer: string): string | undefined =>
        answer.match(/(?<=^(?:Status|Objective|Rounds|Activation): ).*/gm)?.join(', ') ?? outcomeIn(answer)
      return { states: (await answers(desk, ...lines)).map(brief) }
    },
    expected: {
      states: [
        'active, Sail, 0/256, armed',
        'error',
        'active, Sail far, 0/256, armed',
        'paused, Sail far, 0/256, disarmed',
        'active, Sail far, 0/256, armed',
        'success',
        'error',
      ],
    },
    control: { why: 'The goal is cleared early.', given: { second: 'clear' }, mustFail: ['states'] },
  }),
]
