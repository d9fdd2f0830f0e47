// The stock row stays off. Each trial mounts its plugin anew, with a collector on loopback as its only exporter.
import { defineContract, type Setup } from 'dsh-kit'
import { insert } from '../../support/core/rows.ts'
import type { Data, Lab } from '../../support/trials/lab.ts'
import { sideTrial as trial } from './side-bench.ts'

const source = 'packages/session/session-telemetry-otel/README.md'
const ROW = 'session-telemetry-otel'
const PATIENCE_MS = 30_000

const attributesOf = ({ attributes }: Data): Data =>
  Object.fromEntries(attributes.map(({ key, value }: Data) => [key, Object.values(value)[0]]))

/** What the collector has once `work` is done and the plugin has shut down. */
async function collected(
  lab: Lab,
  config: object,
  work: () => Promise<unknown>,
): Promise<Record<'records' | 'resources' | 'marks', Data[]>> {
  const { url, seen } = await lab.serve(() => ({}))
  await lab.mount(ROW, {
    ...config,
    exporter: { url, timeoutMillis: PATIENCE_MS },
    processor: { exportTimeoutMillis: PATIENCE_MS },
    shutdownTimeoutMillis: PATIENCE_MS,
  })
  await work()
  await lab.order('unmount', ROW)
  const bodies = seen.map(({ body }) => String(body))
  const logs: Data[] = bodies.flatMap((body) => JSON.parse(body).resourceLogs)
  return {
    records: logs.flatMap(({ scopeLogs }) => scopeLogs).flatMap(({ logRecords }) => logRecords),
    resources: logs.map(({ resource }) => attributesOf(resource)),
    marks: [...new Set(bodies.join().match(/[A-Z]+(?=-MARK)|keyless/g))].toSorted(),
  }
}

async function talkAndGiveFeedback(lab: Lab): Promise<void> {
  await lab.annex('other').run('OTHER-MARK')
  await lab.run('BEFORE-MARK')
  await lab.command('/feedback FEEDBACK-MARK')
  await lab.run('AFTER-MARK')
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
    async act(lab, { isSwapped }) {
      const config = isSwapped ? { mode: lab.line.pick({ '0.2': 'DISABLED', '0.1': 'FEEDBACK_ONLY' }) } : {}
      return { sent: (await collected(lab, config, () => talkAndGiveFeedback(lab))).marks }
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
    async act(lab, { off }) {
      const disabled = await collected(lab, { mode: off }, () => talkAndGiveFeedback(lab.annex('off')))
      const onFeedback = await collected(lab, { mode: 'FEEDBACK_ONLY' }, () => talkAndGiveFeedback(lab))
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
    async act(lab, { tool }) {
      const { records, resources } = await collected(lab, { mode: 'FEEDBACK_ONLY' }, async () => {
        await lab.run('One.', [{ tool: 'look' }, 'Done.'])
        await lab.command('/feedback Good.')
        await lab.run('Two.', [{ tool }, { status: 401 }])
        await lab.command('/feedback Bad.')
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
          `${resources[0]?.['user.id']}\n` === lab.dsh.home.read('.anonymous-user-id'),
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
    async act(lab, { hidden }) {
      await lab.plugin(
        [],
        `ctx.on('session-telemetry/record', (_record, next) => {
          const record = next(), text = JSON.stringify(record.body)
          if (text.includes('THROWN-MARK')) throw new Error('No.')
          return { ...record, body: JSON.parse(text.replaceAll('${hidden}-MARK', 'MASKED-MARK')) }
        })`,
      )
      const { marks } = await collected(lab, { mode: 'FEEDBACK_ONLY' }, async () => {
        await lab.run('SECRET-MARK')
        await lab.run('Two.', [{ text: 'THROWN-MARK', chunkSize: 99 }])
        await lab.command('/feedback FEEDBACK-MARK')
      })
      return { sent: marks, session: (await lab.run('Three.')).requests[0]?.messages[0]?.text }
    },
    expected: { sent: ['FEEDBACK', 'MASKED'], session: 'SECRET-MARK' },
    control: { why: 'It hides something else.', given: { hidden: 'OTHER' }, mustFail: ['sent'] },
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
