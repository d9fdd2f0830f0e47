import { readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { callTool, defineContract, defineScene } from 'dsh-kit'
import { PLAIN_LOGS } from '../../support/core/logs.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { thenDone } from '../../support/core/sessions.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const plugins = insert(markersRow('look'), pluginRow('session/recorder'))

/** The tool that a session calls, and what is then done to the text of its log. */
interface Story {
  tool: string
  edit: (text: string) => string
}

const untouched: Story = { tool: 'look', edit: (text) => text }
const custom: Story = { ...untouched, tool: 'remark' }
const stories = {
  untouched,
  custom,
  ignorable: { ...custom, edit: (text) => text.replace('"type":"kit/remark",', '$&"ignorable":true,') },
  torn: { tool: 'look', edit: (text) => `${text}{"type":"turn/sta` },
  holed: { tool: 'look', edit: (text) => text.replace(/^.*"type":"tool\/result".*\n/m, '') },
  newer: { tool: 'look', edit: (text) => text.replace(/"version":\d+/, '"version":999') },
} satisfies Record<string, Story>

interface Ending {
  name: string
  stored: string
  /** The answer after resuming, or why DSH refused. */
  outcome: string
  after: string
}

const scene = defineScene({
  setup: { profile: 'bare', patches: [plugins, PLAIN_LOGS] },
  given: stories,
  async play({ dsh, given }) {
    const warm = await dsh.warm()
    for (const [sessionId, { tool }] of Object.entries(given)) {
      dsh.model.script(thenDone(callTool(tool)))
      await warm.run('Start.', { sessionId })
      await warm.release(sessionId)
    }
    const endings = {} as Record<keyof typeof stories, Ending>
    for (const { path, header } of dsh.sessions()) {
      const sessionId = header.id as keyof typeof stories
      const stored = readFileSync(path, 'latin1')
      writeFileSync(path, given[sessionId].edit(stored), 'latin1')
      dsh.model.script(['Resumed.'])
      const goOn = async (): Promise<string> => (await warm.run('Go on.', { sessionId })).final
      const outcome = await warm.resume(sessionId).then(goOn, (error: Error) => error.message)
      endings[sessionId] = { name: basename(path), stored, outcome, after: readFileSync(path, 'latin1') }
    }
    return endings
  },
})

/** The lines that are not a JSON object. */
function badLines(text: string): number {
  return text
    .trimEnd()
    .split('\n')
    .filter((line) => {
      try {
        return typeof JSON.parse(line).type !== 'string'
      } catch {
        return true
      }
    }).length
}

export default [
  defineContract({
    id: 'session/plain-encoding',
    claim: 'With `compression: none` a log is one JSON record on each line, and resuming only appends to it.',
    source,
    scene,
    judge({ seen: { untouched: log }, check, line }) {
      check('name').equal(log.name, line.core.logName)
      check('bad-lines').equal(badLines(log.after), 0)
      check('resumed').equal(log.outcome, 'Resumed.')
      check('appended').equal(log.after.startsWith(log.stored) && log.after.includes('Go on.'), true)
    },
    control: { why: 'The default encoding stays.', setup: { patches: [plugins] }, mustFail: ['name', 'bad-lines'] },
  }),

  defineContract({
    id: 'session/custom-event-blocks-resume',
    claim: "A plugin's own event type is stored, and the session then cannot be resumed, even with that plugin loaded.",
    source: 'packages/core/session/README.md',
    hazard: 'Keep a plugin\'s records in a file of its own. To rescue a log, add `"ignorable":true` to those lines.',
    scene,
    judge({ seen, check }) {
      check('stored').equal(seen.custom.stored.includes('"type":"kit/remark"'), true)
      check('refused').matches(seen.custom.outcome, /event type "kit\/remark" .*unknown to this harness/)
    },
    control: { why: 'The session holds no such event.', given: { custom: untouched }, mustFail: ['stored', 'refused'] },
  }),

  defineContract({
    id: 'session/ignorable-event',
    claim: 'A stored event of an unknown type that is marked `ignorable` is kept, and does not stop a resume.',
    source: 'packages/core/session/README.md',
    scene,
    judge({ seen: { ignorable }, check }) {
      check('resumed').equal(ignorable.outcome, 'Resumed.')
      check('kept').equal(ignorable.after.includes('"type":"kit/remark"'), true)
    },
    control: { why: 'The event is not marked.', given: { ignorable: custom }, mustFail: ['resumed'] },
  }),

  defineContract({
    id: 'session/torn-last-line',
    claim: 'A log whose last line was only half written resumes, and only that line is dropped.',
    source,
    scene,
    judge({ seen: { torn }, check }) {
      check('resumed').equal(torn.outcome, 'Resumed.')
      check('rest-kept').equal(torn.after.startsWith(torn.stored), true)
      check('bad-lines').equal(badLines(torn.after), 0)
    },
    control: {
      why: 'The damage is in the middle.',
      given: { torn: stories.holed },
      mustFail: ['resumed', 'rest-kept'],
    },
  }),

  defineContract({
    id: 'session/unreadable-log-refused',
    claim: 'A log with a missing event, or of a newer format, is refused and left as it is.',
    source,
    scene,
    judge({ seen: { holed, newer }, check }) {
      check('missing-event').matches(holed.outcome, /corrupt.*seq/)
      check('newer-format').matches(newer.outcome, /newer harness/)
      check('left-alone').equal(
        [holed.after === stories.holed.edit(holed.stored), newer.after === stories.newer.edit(newer.stored)],
        [true, true],
      )
    },
    control: {
      why: 'The logs are sound.',
      given: { holed: untouched, newer: untouched },
      mustFail: ['missing-event', 'newer-format', 'left-alone'],
    },
  }),
]
