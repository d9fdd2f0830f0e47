import { chmodSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { callTool, defineContract, defineScene, type Run, say, type WarmDriver } from 'dsh-kit'
import { PLAIN_LOGS } from '../../support/core/logs.ts'
import { modeOf } from '../../support/core/modes.ts'
import { notesOf } from '../../support/core/notes.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { logInFormat0 } from './format-0.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const spent = (inputTokens: number, outputTokens: number, cacheReadTokens = 0): object => ({
  usage: { inputTokens, outputTokens, cacheReadTokens },
})

const scene = defineScene({
  setup: {
    profile: 'bare',
    rows: ['session-projection', 'token-meter'],
    patches: [insert(markersRow('look'), pluginRow('session/accountant')), PLAIN_LOGS],
  },
  given: { oddId: '../../odd', oldAnswer: 'I looked.', opensUp: false, releases: false, lastSpent: spent(400, 40, 4) },
  async play({ dsh, given }) {
    const [warm, rival] = await Promise.all([dsh.warm(), dsh.warm()])
    /** The run after resuming, or why DSH refused. */
    const goOn = (driver: WarmDriver, sessionId: string): Promise<Run | string> =>
      driver.resume(sessionId).then(
        () => driver.run('Go on.', { sessionId }),
        (error: Error) => error.message,
      )
    const pathOf = (id: string): string => dsh.sessions().find(({ header }) => header.id === id)?.path ?? ''

    dsh.model.script([callTool('look', {}, spent(100, 10, 1)), say('Done.', spent(200, 20, 2))])
    await warm.run('Count.', { sessionId: 'counted' })
    await warm.release('counted')
    dsh.model.script(() => say('Going on.', given.lastSpent))
    await goOn(rival, 'counted')

    await warm.run('Stay.', { sessionId: given.oddId })
    if (given.releases) await warm.release(given.oddId)
    const contested = await goOn(rival, given.oddId)

    const log = pathOf('counted')
    const project = dirname(dirname(log))
    if (given.opensUp) chmodSync(log, 0o644)
    const oldText = logInFormat0('old', dsh.workspace.path, given.oldAnswer)
    const oldFile = dsh.home.write(join(project, 'old/session.jsonl'), oldText)
    return {
      contested,
      oddPlace: relative(project, dirname(pathOf(given.oddId))),
      modes: [log, dirname(log), project].map(modeOf),
      totals: notesOf(dsh)<Record<string, number>>('totals counted'),
      upgraded: await goOn(warm, 'old'),
      oldIsKept: dsh.home.read(oldFile)?.startsWith(oldText),
    }
  },
})

export default [
  defineContract({
    id: 'session/log-is-private',
    claim: "A session's log, its folder and its project's folder are open to their owner alone.",
    source,
    scene,
    judge({ seen: { modes }, check }) {
      check('modes').equal(modes, ['600', '700', '700'])
    },
    control: { why: 'The log is opened to others.', given: { opensUp: true }, mustFail: ['modes'] },
  }),

  defineContract({
    id: 'session/id-is-escaped',
    claim: "A session id with `../` in it becomes one folder's name, and leads nowhere else.",
    source,
    scene,
    judge({ seen: { oddPlace }, check }) {
      check('folder').equal(oddPlace, '..~002F..~002Fodd')
    },
    control: { why: 'The id is plain.', given: { oddId: 'odd' }, mustFail: ['folder'] },
  }),

  defineContract({
    id: 'session/second-writer',
    claim: {
      '0.2': 'A session that one process has open is refused to another.',
      '0.1': 'A session that one process has open can be resumed by another, and both then write to its log.',
    },
    source,
    hazard: { '0.2': undefined, '0.1': 'Nothing locks a log. Let only one process at a time use a session.' },
    scene,
    judge({ seen: { contested }, check, line }) {
      check('outcome').matches(
        typeof contested === 'string' ? contested : contested.final,
        line.pick({ '0.2': /is already owned/, '0.1': /^Going on\.$/ }),
      )
    },
    control: {
      '0.2': { why: 'The first process has closed it.', given: { releases: true }, mustFail: ['outcome'] },
      '0.1': { why: 'The second turn fails.', given: { lastSpent: { stop: 'refusal' } }, mustFail: ['outcome'] },
    },
  }),

  defineContract({
    id: 'session/resume-format-0',
    claim:
      'A log in the format of 0.1.0 resumes with its task, its tool result and its answer, and none of its lines is changed.',
    source,
    scene,
    judge({ seen: { upgraded, oldIsKept }, check }) {
      const history =
        typeof upgraded === 'string'
          ? upgraded
          : upgraded.requests[0]?.messages.map(({ role, text }) => `${role}: ${text}`)
      check('history').equal(Array.isArray(history) ? history.slice(0, 5) : history, [
        'user: Look.',
        'assistant: ',
        'tool: look ran',
        'assistant: I looked.',
        'user: Go on.',
      ])
      check('kept').equal(oldIsKept, true)
    },
    control: { why: 'The log holds another answer.', given: { oldAnswer: 'I did not.' }, mustFail: ['history'] },
  }),

  defineContract({
    id: 'session/token-totals',
    claim:
      "A session's `tokenUsage` is the sum of what the provider counted at each step, and goes on from there in a new process.",
    source: 'packages/llm/token-meter/README.md',
    scene,
    judge({ seen: { totals }, check }) {
      const [first, later] = totals.map((total) => [
        total?.uncachedInputTokens,
        total?.outputTokens,
        total?.cacheReadTokens,
      ])
      check('first-turn').equal(first, [300, 30, 3])
      check('after-resume').equal(later, [700, 70, 7])
    },
    control: { why: 'The last step costs less.', given: { lastSpent: spent(1, 1) }, mustFail: ['after-resume'] },
  }),
]
