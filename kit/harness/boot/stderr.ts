// Reads DSH's own words about a boot, in the wording of either line.
import type { RowState } from '../../in-dsh/settings.ts'
import { tail } from '../../process/errors.ts'

/** What ended a process, other than a row that did not start. */
export type Fatal =
  | { kind: 'repeated-id'; id: string }
  | { kind: 'missing-patch'; file: string }
  | { kind: 'bad-patch'; file: string; reason: string; line?: number }
  | { kind: 'uncaught'; error: string; trace: string }

/** Enough for any trace of DSH's; a plugin may have printed megabytes before it. */
const TRACE_CHARACTERS = 200_000

/** The rows that stderr names as not started. A pending one of 0.1 has only a name, which then stands as its id. */
export function rowsOnStderr(stderr: string): RowState[] {
  const text = stderr.slice(-TRACE_CHARACTERS)
  return [
    ...failedInChain(text),
    ...failedInTable(text),
    ...failedInWarning(text),
    ...pending(text),
    ...refusalsOnStderr(text),
  ]
}

/** The innermost row of a chain such as "failed to apply loader entry include (…): failed to import loader entry x (…): …". */
function failedInChain(text: string): RowState[] {
  const matches = [...text.matchAll(/^.*failed to (?:import|apply) loader entry (\S+) \((.*?)\): (.*)$/gm)]
  const failures = matches.map(({ 1: id = '', 2: name = '', 3: error = '', index }, position) => {
    return { id, name, state: 'failed' as const, error, trace: text.slice(index, matches[position + 1]?.index) }
  })
  const own = failures.filter(({ error }) => !/^(?:loader (?:entries|fibers) failed|duplicate loader)/.test(error))
  // Node prints an error again for each level of its causes.
  return [...Map.groupBy(own, ({ id }) => id).values()].flatMap((copies) =>
    copies.slice(0, 1).map((first) => ({ ...first, trace: copies.map(({ trace }) => trace).join('') })),
  )
}

/** Where a required row did not start, 0.2 lists each failed one as its id, its package and an indented trace. */
function failedInTable(text: string): RowState[] {
  const entries = text.matchAll(/^ {2}(\S+)(?: \(required\))?\n {4}Package: (.*)\n((?: {4}.*\n?)*)/gm)
  return [...entries].map(([, id = '', name = '', detail = '']) => failed(id, name, detail.replace(/^ {4}/gm, '')))
}

/** Otherwise it warns, with one `id (name): detail` for each, and the detail's further lines below. */
function failedInWarning(text: string): RowState[] {
  const warning = /^dsh: warning: .* did not activate\n([^]*)/m.exec(text)?.[1] ?? ''
  const entries = warning.matchAll(/^(\S+) \((\S+)\): (?!pending )(.*(?:\n(?: .*|\w*Error\b.*))*)/gm)
  return [...entries].map(([, id = '', name = '', detail = '']) => failed(id, name, detail))
}

function failed(id: string, name: string, detail: string): RowState {
  const trace = detail.replace(/^failed to import: /, '')
  return { id, name, state: 'failed', error: /^(?:\w*Error(?: \[\w+\])?: )?(.*)/.exec(trace)?.[1], trace }
}

function pending(text: string): RowState[] {
  const lines = [...text.matchAll(/^[ \t-]*([^\s-].*?)(?: \((.*)\))?: pending \(waiting for services?: (.*?)\)/gm)]
  const table = /^Plugins waiting for services.*\n.*\n((?: {2}.*\n?)*)/m.exec(text)?.[1] ?? ''
  const cells = [...table.matchAll(/^ {2}(\S+)()(?: \(required\))? +(.*)/gm)]
  return [...lines, ...cells].map(([, id = '', name, services = '']) => {
    return { id, name: name || id, state: 'pending', waitsFor: services.split(', ') }
  })
}

/** What the version gate turned away, at boot or in `dsh plugin add`. */
export function refusalsOnStderr(text: string): RowState[] {
  const lines = text.matchAll(
    /^dsh: (?:(?:disabling profile plugin(?: row)?|skipping profile bundle) "?(.*?)"?|installation rejected): (.*)/gm,
  )
  return [...lines].map(([, id = '', reason = '']) => {
    const error = reason.replace(/^Error: /, '')
    const [, plugin, requirements] = /^Plugin (\S+) is incompatible .*? requirements (\{.*?\})/.exec(error) ?? []
    const ranges = requirements === undefined ? undefined : (JSON.parse(requirements) as Record<string, string>)
    return { id, name: plugin ?? id, state: 'refused', error, ...(ranges && { ranges }) }
  })
}

export function fatalOnStderr(stderr: string): Fatal | undefined {
  const text = stderr.slice(-TRACE_CHARACTERS)
  const id = /duplicate loader entry id: (.*)/.exec(text)?.[1]
  if (id !== undefined) return { kind: 'repeated-id', id }
  const missing = /^Error: dsh: failed to read (?:overlay|patches) (.*?): Error: ENOENT/m.exec(text)?.[1]
  if (missing !== undefined) return { kind: 'missing-patch', file: missing }
  const [, file, reason = '', line] =
    /^Error: dsh: failed to parse \w+ (.*?): YAMLException: (.*?)(?: \((\d+):\d+\))?$/m.exec(text) ??
    /^Error: dsh: (?:overlay|patches) (?:entry \d+ in )?(.*?) (must be a .*)/m.exec(text) ??
    []
  if (file !== undefined) return { kind: 'bad-patch', file, reason, ...(line && { line: Number(line) }) }

  const hasCrashed =
    /^Node\.js v\d|^dsh: fatal /m.test(text) && !/plugin tree failed to load|did not activate/.test(crashPart(text))
  if (!hasCrashed) return undefined
  const [, error = tail(text)] = /^(?:dsh: fatal [\w ]+: |(?=\w*Error\b))(.*)/m.exec(crashPart(text)) ?? []
  return { kind: 'uncaught', error, trace: crashPart(text) }
}

/** A warning about other rows may stand before the crash. */
function crashPart(text: string): string {
  return text.slice(Math.max(0, text.search(/^dsh: fatal /m)))
}

/** The words in which stderr gives the cause of one row's failure, or with no row, of the process's. */
export function wordsOfFailure({ rows, fatal }: { rows: RowState[]; fatal?: Fatal }, id: string | undefined): string[] {
  const row = rows.find((candidate) => candidate.id === id)
  if (row?.waitsFor)
    return [`pending (waiting for service${row.waitsFor.length > 1 ? 's' : ''}: ${row.waitsFor.join(', ')})`]
  if (row) {
    const details = (row.trace ?? '')
      .split('\n')
      .filter((line) => /^(?:\s*\[cause\]: )?\w*Error\b| +- /.test(line) && !/loader entr|plugin tree/.test(line))
    return [row.error ?? '', ...details].filter(Boolean)
  }
  if (!fatal) return []
  if (fatal.kind === 'repeated-id') return [`duplicate loader entry id: ${fatal.id}`]
  return fatal.kind === 'uncaught' ? [fatal.error] : [fatal.file, 'reason' in fatal ? fatal.reason : 'ENOENT']
}

/** The bundle patch for which `dsh plugin add` turned a package away. `file` is relative to the package. */
export function patchRefusalOnStderr(
  stderr: string,
): { file: string; reason: string; line?: string; isMissing: boolean } | undefined {
  const [, file, reason = ''] =
    /Cannot validate installed package .*? overlay .*?node_modules\/(?:@[^/]+\/)?[^/]+\/(.+?\.\w+):? (.*)/.exec(
      stderr,
    ) ?? []
  return file
    ? { file, reason, line: /\((\d+):\d+\)/.exec(reason)?.[1], isMissing: reason.includes('ENOENT') }
    : undefined
}

/** Whether DSH speaks or stands in a trace there, and not only some other program. */
export function isDshsOwn(stderr: string): boolean {
  return /\/@deepseek-ai\/|^(?:Error: )?dsh: /m.test(stderr)
}
