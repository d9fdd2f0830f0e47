import { readFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import zlib from 'node:zlib'
import { callTool, defineContract, defineScene, type SessionEvent } from 'dsh-kit'
import { PLAIN_LOGS } from '../../support/core/logs.ts'
import { notesOf } from '../../support/core/notes.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { logged, thenDone } from '../../support/core/sessions.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const plugins = insert(markersRow('look'), pluginRow('session/recorder'))

const scene = defineScene({
  setup: { profile: 'bare', patches: [plugins], model: thenDone(callTool('look', { text: 'up' })) },
  async play({ dsh }) {
    const run = await dsh.headless('Look up.')
    const [log] = dsh.sessions()
    const bytes = log ? readFileSync(log.path) : Buffer.alloc(0)
    return { run, log, bytes, feed: notesOf(dsh)<SessionEvent>(`feed ${run.sessionId}`), cwd: dsh.workspace.path }
  },
})

const isMain = ({ type }: SessionEvent): boolean => /^(?:turn|step|tool)\/|\/message$/.test(type)

function typesInOneFrame(bytes: Buffer): string[] | string {
  try {
    return zlib
      .zstdDecompressSync(bytes)
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).type)
  } catch {
    return 'not zstd'
  }
}

export default [
  defineContract({
    id: 'session/event-order',
    claim: 'A turn with a tool call logs its turn, steps, messages, call and result in a fixed order, each numbered.',
    source: 'docs/subsystems/session.md',
    scene,
    judge({ seen: { run }, check, line }) {
      const main = run.events.filter(isMain)
      const prompt = line.pick({ '0.2': ['system/message'], '0.1': [] })
      const firstStep = [
        'step/start',
        ...prompt,
        'user/message',
        'assistant/message',
        'tool/call',
        'tool/result',
        'step/end',
      ]
      const secondStep = ['step/start', 'assistant/message', 'step/end']
      check('order').equal(
        main.map(({ type }) => type),
        ['turn/start', ...firstStep, ...secondStep, 'turn/end'],
      )
      check('steps').equal(logged(run, 'step/start', 'step'), [1, 2])
      check('turn').equal(logged(run, 'turn/end', 'turn'), [1])
      check('task').equal(logged(run, 'user/message', 'content'), [[{ type: 'text', text: 'Look up.' }]])
      check('arguments').equal(logged(run, 'tool/call', 'arguments'), ['{"text":"up"}'])
    },
    control: {
      why: 'The model calls no tool.',
      setup: { model: ['Done.'] },
      mustFail: ['order', 'steps', 'arguments'],
    },
  }),

  defineContract({
    id: 'session/live-feed',
    claim: '`session/event` gives a plugin each event, with no gap in `seq` and a time, just as it is stored.',
    source: 'packages/core/session/README.md',
    scene,
    judge({ seen: { run, feed }, check }) {
      const from = feed[0]?.seq ?? 0
      check('gaps').equal(
        feed.filter(({ seq }, index) => seq !== from + index),
        [],
      )
      check('untimed').equal(
        feed.filter(({ time }) => !(Math.abs(Date.now() - time) < 3_600_000)),
        [],
      )
      check('last').equal(feed.findLast(isMain)?.type, 'turn/end')
      check('as-stored').equal(feed.filter(isMain), run.events.filter(isMain), 'the events of the stored log')
    },
    control: {
      why: 'The listener is not mounted.',
      setup: { patches: [insert(markersRow('look'))] },
      mustFail: ['last', 'as-stored'],
    },
  }),

  defineContract({
    id: 'session/log-location',
    claim:
      'A session is stored in `$DSH_HOME/sessions/--<cwd>--/<id>/`, under a header with its format, id and folder.',
    source,
    scene,
    judge({ seen: { log, cwd }, check, line }) {
      const path = log?.path ?? ''
      check('name').equal(basename(path), `${line.core.logName}.zstd`)
      check('session-folder').equal(basename(dirname(path)), log?.header.id, 'the id in the header')
      check('project-folder').matches(basename(dirname(dirname(path))), /^--.*-workspace--$/)
      check('format').equal(log?.header.version, line.core.logVersion)
      check('cwd').equal(log?.header.cwd, cwd, 'the folder that DSH was started in')
    },
    control: { why: 'DSH is started in another folder.', setup: { cwd: '.git' }, mustFail: ['project-folder', 'cwd'] },
  }),

  defineContract({
    id: 'session/zstd-frames',
    claim: "A log is many zstd frames, so Node's `zstdDecompressSync` gives its header alone, with no error.",
    source,
    hazard: "Read every frame, as `zstd -dc` and this kit's `readSessionLog` do, or set `compression: none`.",
    scene,
    judge({ seen: { bytes, log }, check }) {
      check('first-frame').equal(typesInOneFrame(bytes), ['session'])
      check('all-frames').equal(log?.events.findLast(isMain)?.type, 'turn/end')
    },
    control: {
      why: 'Logs are stored as plain text.',
      setup: { patches: [plugins, PLAIN_LOGS] },
      mustFail: ['first-frame'],
    },
  }),
]
