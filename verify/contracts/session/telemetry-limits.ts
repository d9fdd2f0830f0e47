// Each collector here is on loopback.
import { gunzipSync } from 'node:zlib'
import { until } from 'dsh-kit'
import type { Received } from '../../support/trials/loopback.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { loading, returned } from '../model/probes.ts'
import { sideTrial as trial } from './boot.ts'

const source = 'packages/session/session-telemetry-otel/README.md'
const ROW = 'session-telemetry-otel'
const PATIENCE_MS = 30_000

const recordsIn = ({ body, headers }: Received): Data[] =>
  JSON.parse(String(headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body))
    .resourceLogs.flatMap(({ scopeLogs }: Data) => scopeLogs)
    .flatMap(({ logRecords }: Data) => logRecords)
const attributesOf = ({ attributes }: Data): Data =>
  Object.fromEntries(attributes.map(({ key, value }: Data) => [key, Object.values(value)[0]]))

/** Runs `body` with a `reporter` of the `otel` service, shuts that down, and gives its complaints. */
function reporting(desk: PluginDesk, kind: string, options: object, body: string): Promise<Data> {
  return returned(
    desk,
    ['otel'],
    `const complaints = []
    const reporter = ctx.otel.create${kind}Reporter({
      scope: { name: 'kit' }, resourceAttributes: {}, onFailure: (text) => complaints.push(text), ...${JSON.stringify(options)} })
    ${body}
    await reporter.shutdown()
    return complaints.length`,
  )
}

export default [
  trial({
    id: 'session/bad-telemetry-config',
    claim: 'Telemetry does not load with an unknown mode, without an HTTP address, or with a batch or a wait of 0.',
    source,
    given: { shutdownTimeoutMillis: 0 },
    async act(desk, wait) {
      const { url } = await desk.serve(() => ({}))
      const configs = [
        {},
        { mode: 'SOMETIMES' },
        wait,
        { shutdownTimeoutMillis: 2 ** 31 },
        ...['', 'nowhere', url.replace('http', 'ftp')].map((address) => ({ exporter: { url: address } })),
        ...[0, 1.5].map((maxExportBatchSize) => ({ processor: { maxExportBatchSize } })),
      ]
      const base = { mode: 'FEEDBACK_ONLY', exporter: { url } }
      const sharing = await inTurn(['DISABLED', 'FEEDBACK_ONLY'], async (mode) => {
        await desk.mount(ROW, { ...base, mode })
        return desk.ask('sessionTelemetry.sharing')
      })
      return { sharing, loaded: await loading(desk, ROW, configs, base) }
    },
    expected: { sharing: ['disabled', 'feedback-only'], loaded: [{}] },
    control: { why: 'The wait is a second.', given: { shutdownTimeoutMillis: 1000 }, mustFail: ['loaded'] },
  }),

  trial({
    id: 'session/telemetry-batches',
    claim:
      'A session log goes out in requests within the limits of bytes and records. A record that is too large, or over a full queue, is dropped whole.',
    needs: ['otel'],
    given: { maxRequestBytes: 5000 },
    async act(desk, limit) {
      const { url, seen } = await desk.serve(() => ({}))
      const sent = async (options: object, sizes: number[]): Promise<unknown[]> => {
        const complaints = await reporting(
          desk,
          'SessionLog',
          { exporter: { url, timeoutMillis: PATIENCE_MS }, ...options },
          `for (const [seq, size] of [${sizes}].entries())
            reporter.reportSessionLog({ sessionId: 'one', event: { seq, time: 1, data: 'x'.repeat(size) } })`,
        )
        const seqs = seen.splice(0).map((one) => recordsIn(one).map((it) => JSON.parse(attributesOf(it).content).seq))
        return [seqs.map((batch) => batch.join('')), complaints]
      }
      return {
        bytes: await sent(limit, [1500, 6000, 1500, 1500, 1500, 1500]),
        records: await sent({ processor: { maxExportBatchSize: 2, maxQueueSize: 3 } }, Array(6).fill(1)),
        loaded: await loading(
          desk,
          ROW,
          [
            ...[4_000_000, 4_000_001].map((maxRequestBytes) => ({ maxRequestBytes })),
            ...[{ maxQueueSize: 511 }, { maxExportBatchSize: 2049 }, { scheduledDelayMillis: 0 }].map((processor) => ({
              processor,
            })),
          ],
          { mode: 'FEEDBACK_ONLY', exporter: { url } },
        ),
      }
    },
    expected: { bytes: [['02', '34', '5'], 1], records: [['01', '23', '4'], 1], loaded: [{ maxRequestBytes: 4e6 }] },
    control: { why: 'The limit is far higher.', given: { maxRequestBytes: 50_000 }, mustFail: ['bytes'] },
  }),

  trial({
    id: 'session/telemetry-events',
    claim:
      "A plugin's events reach its collector with their severity and its headers, compressed if asked. A redirect is reported, not followed.",
    needs: ['otel'],
    given: { status: 307 },
    async act(desk, { status }) {
      const { url, seen, queue } = await desk.serve(() => ({}))
      const emit = `reporter.emit({ body: 'plain', attributes: { n: 'one' } }); reporter.emit({ body: 'grave', severityNumber: 17 })`
      const send = (more: object = {}): Promise<Data> =>
        reporting(desk, 'Event', { exporter: { url, timeoutMillis: PATIENCE_MS, ...more } }, emit)
      const complaints = [await send({ compression: 'gzip', headers: { 'x-team': 'tides' }, userAgent: 'kit' })]
      queue.push({ status, headers: { location: `${url}/moved` } })
      complaints.push(await send())
      const [first] = seen as [Received]
      return {
        records: recordsIn(first).map((it) => [
          it.body.stringValue,
          it.severityNumber,
          it.severityText,
          attributesOf(it),
        ]),
        headers: ['content-type', 'content-encoding', 'x-team', 'user-agent'].map((name) => first.headers[name]),
        paths: seen.map(({ path }) => path),
        complaints,
      }
    },
    expected: {
      records: [
        ['plain', 9, 'INFO', { n: 'one' }],
        ['grave', 17, 'ERROR', {}],
      ],
      headers: ['application/json', 'gzip', 'tides', 'kit'],
      paths: ['/', '/'],
      complaints: [0, 1],
    },
    control: { why: 'Nothing is redirected.', given: { status: 200 }, mustFail: ['complaints'] },
  }),

  trial({
    id: 'session/telemetry-on-schedule',
    claim:
      "Telemetry sends a session with feedback while DSH runs on, with the session's folder and each event's own time.",
    source,
    given: { command: '/feedback Good.' },
    async act(desk, { command }) {
      const { url, seen } = await desk.serve(() => ({}))
      await desk.mount(ROW, {
        mode: 'FEEDBACK_ONLY',
        exporter: { url, timeoutMillis: PATIENCE_MS },
        processor: { scheduledDelayMillis: 1, exportTimeoutMillis: PATIENCE_MS },
      })
      const { events } = await desk.run('One.')
      await desk.command(command)
      await until('an export', () => seen.length > 0, PATIENCE_MS / 2).catch(() => {})
      const [start] = events.filter(({ type }) => type === 'turn/start')
      const record = seen.flatMap(recordsIn).find((one) => attributesOf(one)['event.type'] === 'turn/start')
      return {
        folder: record && attributesOf(record)['session.cwd'] === desk.path,
        time: record?.timeUnixNano === `${start?.time}000000`,
      }
    },
    expected: { folder: true, time: true },
    control: { why: 'There is no feedback.', given: { command: '/other' }, mustFail: ['folder', 'time'] },
  }),
]
