// The stock row stays off. Each trial mounts its plugin anew, with a collector on loopback as its only exporter.
import { defineContract, type Setup } from 'dsh-kit'
import { insert } from '../../support/core/rows.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { sideTrial as trial } from './boot.ts'

const source = 'packages/session/session-telemetry-otel/README.md'
const ROW = 'session-telemetry-otel'
const PATIENCE_MS = 30_000

const attributesOf = ({ attributes }: Data): Data =>
  Object.fromEntries(attributes.map(({ key, value }: Data) => [key, Object.values(value)[0]]))

/** What the collector has once `work` is done and the plugin has shut down. */
async function collected(
  desk: PluginDesk,
  config: object,
  work: () => Promise<unknown>,
): Promise<Record<'records' | 'resources' | 'marks', Data[]>> {
  const { url, seen } = await desk.serve(() => ({}))
  await desk.mount(ROW, {
    ...config,
    exporter: { url, timeoutMillis: PATIENCE_MS },
    processor: { exportTimeoutMillis: PATIENCE_MS },
    shutdownTimeoutMillis: PATIENCE_MS,
  })
  await work()
  await desk.order('unmount', ROW)
  const bodies = seen.map(({ body }) => String(body))
  const logs: Data[] = bodies.flatMap((body) => JSON.parse(body).resourceLogs)
  return {
    records: logs.flatMap(({ scopeLogs }) => scopeLogs).flatMap(({ logRecords }) => logRecords),
    resources: logs.map(({ resource }) => attributesOf(resource)),
    marks: [...new Set(bodies.join().match(/[A-Z]+(?=-MARK)|keyless/g))].toSorted(),
  }
}

async function talkAndGiveFeedback(desk: PluginDesk): Promise<void> {
  await desk.another('other').run('OTHER-MARK')
  await desk.run('BEFORE-MARK')
  await desk.command('/feedback FEEDBACK-MARK')
  await desk.run('AFTER-MARK')
}

const withRow =
  (id: string): Setup =>
  (line) => ({
    profile: 'bare',
    model: ['Hi.'],
    rows: line.providersOf('otel'),
    patches: [insert({ id, name: '@deepseek-ai/dsh-session-telemetry-otel', config: { mode: 'DISABLED' } })],
  })

export default [
  trial({
    id: 'session/telemetry-by-default',
    claim: {
      '0.2':
        'By default telemetry sends a session only when its user gives feedback: up to that point, with no other session and no key.',
      '0.1': 'By default telemetry sends nothing, even when the user gives feedback.',
    },
    source,
    given: { isSwapped: false },
    async act(desk, { isSwapped }) {
      const config = isSwapped ? { mode: desk.line.pick({ '0.2': 'DISABLED', '0.1': 'FEEDBACK_ONLY' }) } : {}
      return { sent: (await collected(desk, config, () => talkAndGiveFeedback(desk))).marks }
    },
    expected: (line) => ({ sent: line.pick({ '0.2': ['BEFORE', 'FEEDBACK'], '0.1': [] }) }),
    control: { why: 'The mode is the other one.', given: { isSwapped: true }, mustFail: ['sent'] },
  }),

  trial({
    id: 'session/telemetry-modes',
    claim:
      'In the mode `DISABLED` telemetry sends nothing; in `FEEDBACK_ONLY`, nothing but a session with feedback, up to that feedback.',
    source,
    given: { off: 'DISABLED' },
    async act(desk, { off }) {
      const disabled = await collected(desk, { mode: off }, () => talkAndGiveFeedback(desk.another('off')))
      const onFeedback = await collected(desk, { mode: 'FEEDBACK_ONLY' }, () => talkAndGiveFeedback(desk))
      return { disabled: disabled.records.length, 'feedback-only': onFeedback.marks }
    },
    expected: { disabled: 0, 'feedback-only': ['BEFORE', 'FEEDBACK'] },
    control: { why: 'It is not disabled.', given: { off: 'FEEDBACK_ONLY' }, mustFail: ['disabled'] },
  }),

  trial({
    id: 'session/telemetry-records',
    claim:
      "Telemetry sends each event once and in order, marks failed calls and turns as errors, and names the user by the home's anonymous id.",
    source,
    given: { tool: 'missing' },
    async act(desk, { tool }) {
      const { records, resources } = await collected(desk, { mode: 'FEEDBACK_ONLY' }, async () => {
        await desk.run('One.', [{ tool: 'look' }, 'Done.'])
        await desk.command('/feedback Good.')
        await desk.run('Two.', [{ tool }, { status: 401 }])
        await desk.command('/feedback Bad.')
      })
      const events = records.map((record) => ({ ...attributesOf(record), severity: record.severityNumber }))
      const seqs = events.map((event) => Number(event['event.seq']))
      return {
        order: [
          seqs[0],
          seqs.every((seq, index) => index === 0 || seq > Number(seqs[index - 1])),
          events.at(-1)?.['event.type'],
        ],
        errors: events.filter(({ severity }) => severity === 17).map((event) => event['event.type']),
        sessions: [...new Set(events.map((event) => event['session.id']))],
        user: [
          resources[0]?.['service.name'],
          `${resources[0]?.['user.id']}\n` === desk.dsh.home.read('.anonymous-user-id'),
        ],
      }
    },
    expected: {
      order: [0, true, 'feedback/record'],
      errors: ['tool/result', 'turn/end'],
      sessions: ['session-session-telemetry-records'],
      user: ['deepseek-harness', true],
    },
    control: { why: 'The call succeeds.', given: { tool: 'look' }, mustFail: ['errors'] },
  }),

  trial({
    id: 'session/telemetry-redaction',
    claim:
      'A listener on `session-telemetry/record` changes what is sent and not the session; if it throws, that record is withheld.',
    source: 'packages/session/session-telemetry/README.md',
    given: { hidden: 'SECRET' },
    async act(desk, { hidden }) {
      await desk.plugin(
        [],
        `ctx.on('session-telemetry/record', (_record, next) => {
          const record = next(), text = JSON.stringify(record.body)
          if (text.includes('THROWN-MARK')) throw new Error('No.')
          return { ...record, body: JSON.parse(text.replaceAll('${hidden}-MARK', 'MASKED-MARK')) }
        })`,
      )
      const { marks } = await collected(desk, { mode: 'FEEDBACK_ONLY' }, async () => {
        await desk.run('SECRET-MARK')
        await desk.run('Two.', [{ text: 'THROWN-MARK', chunkSize: 99 }])
        await desk.command('/feedback FEEDBACK-MARK')
      })
      return { sent: marks, session: (await desk.run('Three.')).requests[0]?.messages[0]?.text }
    },
    expected: { sent: ['FEEDBACK', 'MASKED'], session: 'SECRET-MARK' },
    control: { why: 'It hides something else.', given: { hidden: 'OTHER' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'session/telemetry-after-reopening',
    claim: {
      '0.2': 'Feedback on a reopened session sends its earlier history too.',
      '0.1': 'Feedback on a reopened session sends only what has happened since.',
    },
    source,
    given: { task: 'AFTER-MARK' },
    async act(desk, { task }) {
      await desk.run('BEFORE-MARK')
      await desk.reopen()
      const { marks } = await collected(desk, { mode: 'FEEDBACK_ONLY' }, async () => {
        await desk.run(task)
        await desk.command('/feedback Good.')
      })
      return { sent: marks }
    },
    expected: (line) => ({ sent: line.pick({ '0.2': ['AFTER', 'BEFORE'], '0.1': ['AFTER'] }) }),
    control: { why: 'The task is another.', given: { task: 'Hello.' }, mustFail: ['sent'] },
  }),

  defineContract({
    id: 'session/telemetry-opt-out',
    claim: '`DSH_TELEMETRY_DISABLED` turns the row `session-telemetry-otel` off, whatever the patches say.',
    source,
    setup: withRow(ROW),
    async run({ dsh, check }) {
      const { rows } = await dsh.headless('Say hi.')
      check('row').equal(
        rows.filter(({ id }) => id.includes('telemetry')).map(({ state }) => state),
        ['disabled'],
      )
    },
    control: { why: 'The row has another id.', setup: withRow('own-telemetry'), mustFail: ['row'] },
  }),
]
