import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { readSessionLog } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import { archiveTrial as trial, goOn, historyOf } from './boot.ts'
import { framesOf, hasChecksum } from './durability.ts'
import { OldLog } from './old-log.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const place = (desk: Desk, name = ''): { id: string; cwd: string } => ({
  id: `old-${desk.name}${name}`,
  cwd: desk.path,
})
const logsBeside = (path: string): string[] =>
  readdirSync(dirname(path))
    .filter((name) => name !== 'session.lock')
    .toSorted()

function busyDay(isError = true): OldLog {
  return new OldLog()
    .task('Look.', 'Looking')
    .hint('Mind the shoal.')
    .asks('Let me see.', 'call-1', 'call-2')
    .runs('call-1', 'Fog.', isError)
    .runs('call-2', 'A buoy.')
    .nextStep()
    .abandoned('Half a th')
    .answer('One buoy.')
}

export default [
  trial({
    id: 'session/old-log-history',
    claim:
      'A compressed log of 0.1.0 resumes with its hints, thinking, calls and failed results, and without a reply that was given up.',
    source,
    given: { isError: true },
    async act(desk, { isError }) {
      busyDay(isError).store(desk.dsh, place(desk))
      const run = await goOn(desk, place(desk).id)
      const { reasoning, calls } =
        (typeof run !== 'string' && run.requests[0]?.messages.find((one) => one.calls?.length)) || {}
      const events = typeof run === 'string' ? [] : run.events
      return {
        history: String(historyOf(run)).replaceAll(/(?:error|tool): /g, 'result: '),
        reply: [reasoning, calls?.map(({ id, tool, input }) => [id, tool, input])],
        failed: await inside(
          desk,
          async ({ services }, id) =>
            JSON.stringify((await services.sessionQuery.readSurface(id as never)).events).match(/"isError":\w+/g),
          place(desk).id,
        ),
        turn: events.find(({ type }) => type === 'turn/start')?.data.turn,
      }
    },
    expected: {
      history: 'user: Look.,user: Mind the shoal.,assistant: ,result: Fog.,result: A buoy.,assistant: One buoy.',
      reply: ['Let me see.', ['call-1', 'call-2'].map((id) => [id, 'look', { at: 'buoy' }])],
      failed: ['"isError":true', '"isError":false'],
      turn: 2,
    },
    control: { why: 'No call failed.', given: { isError: false }, mustFail: ['failed'] },
  }),

  trial({
    id: 'session/old-log-compacted',
    claim: 'A log of 0.1.0 that was compacted resumes with the summary in place of just the messages that it replaced.',
    source,
    given: { count: 4 },
    async act(desk, { count }) {
      const log = new OldLog().task('One.').answer('Uno.').task('Two.').answer('Dos.').task('Three.').answer('Tres.')
      log.compact(count, 'We counted.').store(desk.dsh, place(desk))
      const first = historyOf(await goOn(desk, place(desk).id))
      return { first, again: historyOf(await goOn(desk, place(desk).id)) }
    },
    expected: {
      first: ['user: We counted.', 'user: Three.', 'assistant: Tres.'],
      again: ['user: We counted.', 'user: Three.', 'assistant: Tres.', 'user: Go on.', 'assistant: Resumed.'],
    },
    control: { why: 'Less was replaced.', given: { count: 2 }, mustFail: ['first', 'again'] },
  }),

  trial({
    id: 'session/old-log-cut-short',
    claim:
      'Of a reply that was cut off by a crash, each call gets a result on resuming: its own, "outcome unknown" or "not started".',
    source: 'packages/core/session/README.md',
    given: { lastResult: undefined as string | undefined },
    async act(desk, { lastResult }) {
      const log = new OldLog().task('Look.').asks('Thrice.', 'done', 'begun', 'waiting').runs('done', 'Seen.')
      const path = log.runs('begun', lastResult).store(desk.dsh, place(desk))
      const run = await goOn(desk, place(desk).id)
      const { events } = readSessionLog(`${dirname(path)}/${logsBeside(path).at(-1)}`)
      const told = typeof run === 'string' ? [] : (run.requests[0]?.messages ?? [])
      return {
        answered: told.flatMap(({ callId }) => callId ?? []),
        codes: events.filter(({ type }) => type === 'tool/result').map(({ data }) => data.error?.code ?? 'ok'),
        closed: events.filter(({ type }) => type.endsWith('/end')).map(({ type, data }) => data.reason?.kind ?? type),
      }
    },
    expected: {
      answered: ['done', 'begun', 'waiting'],
      codes: ['ok', 'TOOL_OUTCOME_UNKNOWN', 'TOOL_NOT_STARTED'],
      closed: ['step/end', 'interrupted', 'step/end', 'completed'],
    },
    control: { why: 'The second call ended.', given: { lastResult: 'Seen.' }, mustFail: ['codes'] },
  }),

  trial({
    id: 'session/upgrade-is-a-copy',
    claim:
      'Reading an old log writes nothing. Resuming it makes a private copy in the new format, with its header, prompt, usage and references.',
    source,
    needs: ['log-migration'],
    given: { agentPreset: 'code' },
    async act(desk, { agentPreset }) {
      const log = busyDay()
      const seedLength = log.log('session/end-seed', {})
      const header = { ...place(desk), createdAt: 7, parentSession: 'before', seedLength, agentPreset }
      const path = log.task('Again.', 'Later').answer('None.').store(desk.dsh, header)
      const before = readFileSync(path)
      await inside(
        desk,
        async ({ services }, id) => void (await services.sessionQuery.listEvents(id as never)),
        header.id,
      )
      const afterReading = logsBeside(path)
      await desk.warm.resume(header.id)
      await desk.warm.release(header.id)
      const copy = `${dirname(path)}/${logsBeside(path).at(-1)}`
      const { header: stored, events } = readSessionLog(copy)
      const all = (wanted: string): typeof events => events.filter(({ type }) => type === wanted)
      const cut = all('session/end-seed').find(({ data }) => data.inherited)?.seq ?? 0
      return {
        files: [afterReading.length, logsBeside(path).length, modeOf(copy), before.equals(readFileSync(path))],
        header: ['createdAt', 'parentSession', 'isSeeded', 'agentPreset'].map((key) => Reflect.get(stored, key)),
        hasChecksums: framesOf(readFileSync(copy)).every(hasChecksum),
        aroundTheFork: [events[cut - 1]?.type, events[cut + 1]?.type],
        prompt: all('system/message').at(-1)?.data.message.content,
        sources: all('user/message').map(({ data }) => data.source.kind),
        tokens: all('assistant/message').map(({ data }) => data.usage.inputTokens),
        attempts: all('assistant/attempt').length,
        titled: all('session/title').map(({ data }) => events[data.messageSeqs[0]]?.data.content[0].text),
        times: [events[0]?.time, all('user/message')[0]?.time],
      }
    },
    expected: {
      files: [1, 2, '600', true],
      header: [7, 'before', true, 'ptc'],
      hasChecksums: true,
      aroundTheFork: ['turn/end', 'turn/start'],
      prompt: [{ type: 'text', text: 'Be brief.' }],
      sources: ['user', 'plugin:lookout', 'user'],
      tokens: [10, 10, 10],
      attempts: 1,
      titled: ['Look.', 'Again.'],
      times: [1000, 1002],
    },
    control: { why: 'The session had another preset.', given: { agentPreset: 'minimal' }, mustFail: ['header'] },
  }),

  trial({
    id: 'session/upgrade-refusals',
    claim:
      'An old log with an unknown event or field, a gap, or events that do not fit together is not upgraded, and stays.',
    source,
    needs: ['log-migration'],
    given: { isDamaged: true },
    async act(desk, { isDamaged }) {
      const flaws: Record<string, [string | RegExp, string]> = {
        event: ['"session/title"', '"session/teapot"'],
        field: ['{"turn":1}', '{"turn":1,"teapot":1}'],
        gap: [/^.*"session\/title".*\n/m, ''],
        garbage: [/^.*"session\/title".*$/m, '{'],
        turn: ['{"turn":1}', '{"turn":2}'],
        call: ['"callId":"call-2","name"', '"callId":"call-3","name"'],
        role: ['"role":"user"', '"role":"assistant"'],
      }
      const upgraded = []
      for (const [name, [from, to]] of Object.entries(flaws)) {
        const { id, cwd } = place(desk, name)
        const path = busyDay().store(desk.dsh, { id, cwd }, (lines) => (isDamaged ? lines.replace(from, to) : lines))
        const before = readFileSync(path)
        const isRefused = await desk.warm.resume(id).then(
          () => false,
          () => true,
        )
        if (!isRefused || logsBeside(path).length > 1 || !before.equals(readFileSync(path))) upgraded.push(name)
        // A search reads every log, and would fail on this one.
        if (isRefused) rmSync(dirname(path), { recursive: true })
      }
      return { upgraded }
    },
    expected: { upgraded: [] },
    control: { why: 'The logs are sound.', given: { isDamaged: false }, mustFail: ['upgraded'] },
  }),
]
