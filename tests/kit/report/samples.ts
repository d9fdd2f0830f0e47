import * as fc from 'fast-check'

export const SEEDED = { seed: 20_260_101, numRuns: 150 }
export const noPaint = (_style, text) => text

export function result(id, status = 'pass', more = {}) {
  const evidence =
    status === 'unsupported'
      ? []
      : [{ name: 'exit-code', ok: status === 'pass', expected: 'is 0', observed: status === 'pass' ? '0' : '7' }]
  return {
    id,
    claim: `The claim of ${id}.`,
    status,
    via: 'native',
    ms: 1200,
    evidence,
    hazard: false,
    flaky: false,
    ...more,
  }
}

export function run(results, more = {}) {
  return { format: 1, command: 'verify', runtime: { version: '0.1.0-rc.8' }, results, ...more }
}

/** One result of each kind. */
export function mixedRun(more = {}) {
  const timeline = [
    { ms: 0, kind: 'user', text: 'Count notes.txt' },
    { ms: 40, kind: 'call', text: 'word_count {"path":"notes.txt"}' },
    { ms: 55, kind: 'result', text: '2 words' },
    { ms: 1300, kind: 'end', text: 'completed' },
  ]
  return run(
    [
      result('headless/answer', 'pass', { control: 'caught', timeline, notes: ['loaded through the resolve hook'] }),
      result('headless/sigterm', 'pass', { hazard: true, advice: 'Read the log, not the exit code.' }),
      result('json-stream/lines', 'pass', { via: 'kit' }),
      result('sdk/run', 'fail', {
        via: 'add-on',
        timeline,
        place: 'a b/x.dsh.yaml:4',
        rerun: 'dsh-kit verify sdk/run',
      }),
      result('sdk/close', 'expected-fail', { via: 'add-on', reason: 'It leaks a child.' }),
      result('schedule/cron', 'unsupported', { missing: ['schedule.cron'] }),
    ],
    more,
  )
}

/** A run of `check`. Each plugin is `[name, the step that fails or none, its range]`. */
export function checkRun(version, plugins) {
  const steps = (plugin, failing) =>
    ['install', 'boot'].map((step) => result(`${plugin}/check/${step}`, step === failing ? 'fail' : 'pass', { plugin }))
  return run(
    plugins.flatMap(([plugin, failing]) => steps(plugin, failing)),
    {
      command: 'check',
      runtime: { version },
      ranges: plugins.map(([plugin, , range]) => ({ plugin, admits: true, barred: false, ...range })),
    },
  )
}

const PIECES = [
  [
    '<script>alert(1)</script>',
    '</pre>',
    '<img src=x onerror=alert(1)>',
    '<!--',
    ']]>',
    '&amp;',
    '&',
    '"',
    "'",
    '<',
    '>',
  ],
  ['`', '```', '**', '_', '__x__', '[a](b)', '![a](b)', '|', '\\', '# ', '- ', '1. ', '~~', '---', 'https://a.example'],
  ['\n', '\n\n', '\r', '\r\n', '\t', '    ', '\u001b[31m', '\u009b2J', '\0', '\u0007', '\ud800', '\uffff', '\u202e'],
  ['::error::x', '\n::add-mask::x', '##[error]x', '%0A', '%', ',', ':', '[[ATTACHMENT|a]]', '中文', '😀', 'a', '/'],
].flat()

export const hostileText = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 2 })), { maxLength: 6 })
  .map((pieces) => `${pieces.join('')}x`)

/** A run with `text` in every field that a plugin, a contract or a results file could fill. */
export function runOf(text) {
  const everywhere = (status, more) =>
    result(`${text}/${status}`, status, {
      ...Object.fromEntries(
        ['claim', 'advice', 'reason', 'adapter', 'source', 'rerun', 'controlNote'].map((key) => [key, text]),
      ),
      place: `${text}:3`,
      notes: [text],
      borrowed: { release: text, packages: [text], shim: text },
      warnings: [{ code: text, cause: text, cure: text, place: text, row: text }],
      evidence: [{ name: text, ok: status === 'pass', expected: text, observed: text, diff: text }],
      timeline: [{ ms: 0, kind: 'user', text }],
      ...more,
    })
  return run(
    [
      everywhere('pass', { hazard: true }),
      everywhere('fail', { error: text, control: 'missed' }),
      everywhere('expected-fail'),
      everywhere('unsupported', { missing: [text] }),
    ],
    {
      runtime: { version: text, addOns: { [text]: text }, notes: [text] },
      filters: [text],
      changes: [{ id: `${text}/gone`, message: text }],
    },
  )
}
