// Finds the negatives that hold only because they name what cannot occur.
// One fails where its likely meaning does not hold. Where the words could be meant as written, it is a warning.
import { globSync } from 'tinyglobby'
import { nearest } from '../../../files/nearest.ts'
import type { DataPath } from '../../../files/yaml-file.ts'
import type { Finding } from '../../diagnose/index.ts'
import type { Folder } from '../../harness/home/folder.ts'
import { type Run, sighted } from '../../harness/run.ts'
import { surveyStock } from '../../harness/survey/stock.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { checkOf, type Verdicts } from '../unasked.ts'
import { offeredTools } from './judge.ts'
import { likelyPattern, listOf, unquoted } from './text.ts'
import type { Expectations } from './types.ts'

interface Doubt {
  at: DataPath
  cause: string
  cure: string
  isFault: boolean
}

interface Stated {
  expect: Expectations
  place?: (...at: DataPath) => string
}

export async function checkVacuous(
  stated: Stated[],
  runs: Run[],
  workspace: Folder,
  runtime: Runtime,
): Promise<Verdicts> {
  const faults: Finding[] = []
  const warnings: Finding[] = []
  for (const { expect, place } of stated) {
    const doubts = [
      ...(await toolDoubts(expect, runs, runtime)),
      ...(await eventDoubts(expect, runs, runtime)),
      ...fileDoubts(expect, workspace),
      ...textDoubts(expect, []),
    ]
    for (const { at, cause, cure, isFault } of doubts)
      (isFault ? faults : warnings).push({ code: 'cannot-fail', cause, cure, place: place?.('expect', ...at) })
  }
  return { checks: faults.length > 0 ? [checkOf('each expectation can fail', faults)] : [], warnings }
}

async function toolDoubts({ neverCalled, tools }: Expectations, runs: Run[], runtime: Runtime): Promise<Doubt[]> {
  const offered = offeredTools(runs.flatMap(({ requests }) => requests))
  const called = runs.flatMap(({ calls, nestedCalls }) => [...calls, ...nestedCalls].map(({ tool }) => tool))
  const seen = new Set([...offered, ...called, ...runs.flatMap((run) => sighted(run, 'tool').map(({ name }) => name))])
  const unseen = (names: string | string[] | undefined): string[] => listOf(names).filter((name) => !seen.has(name))
  const [uncalled, hidden] = [unseen(neverCalled), unseen(Array.isArray(tools) ? [] : tools?.notContains)]
  if (uncalled.length + hidden.length === 0) return []

  const stock = (await surveyStock(runtime, 'headless'))?.tools ?? []
  const doubt = (at: DataPath, name: string, present: string[], isSure: (meant: string) => boolean): Doubt[] => {
    const words = name.split(/[\s,]+/).filter(Boolean)
    const meant = words.length > 1 ? words.find((word) => seen.has(word)) : likelyName(name, [...seen, ...stock])
    if (stock.includes(name) || (meant === undefined && at[0] === 'tools')) return []
    const cure =
      words.length > 1 ? `Write a list: [${words.join(', ')}].` : meant ? `Did you mean "${meant}"?` : 'Check the name.'
    const isFault = meant !== undefined && present.includes(meant) && (words.length > 1 || isSure(meant))
    return [{ at, cause: `No tool is named "${name}", so this cannot fail.`, cure, isFault }]
  }
  return [
    ...uncalled.flatMap((name) => doubt(['neverCalled'], name, called, () => true)),
    // A tool that a plugin withholds is never seen, and may well be named much like one that it offers.
    ...hidden.flatMap((name) =>
      doubt(['tools', 'notContains'], name, offered, (meant) => lettersOf(meant) === lettersOf(name)),
    ),
  ]
}

function likelyName(name: string, known: string[]): string | undefined {
  const stem = name.replace(/^\/\^?|\$?\/\w*$|\.?\*/g, '')
  return nearest(unquoted(name), known) ?? (stem === name ? undefined : known.find((other) => other.includes(stem)))
}

const lettersOf = (name: string): string => [...name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')].toSorted().join('')

async function eventDoubts({ events = [] }: Expectations, runs: Run[], runtime: Runtime): Promise<Doubt[]> {
  const seen = runs.flatMap((run) => run.events.map(({ type }) => type))
  const absent = [...events.entries()].flatMap(([index, event]) =>
    typeof event !== 'string' && event.count === 0 && !seen.includes(event.type) ? { index, type: event.type } : [],
  )
  const known = absent.length > 0 ? ((await surveyStock(runtime, 'headless'))?.eventTypes ?? []) : []
  return absent.flatMap(({ index, type }) => {
    if (known.includes(type)) return []
    const meant = nearest(type, [...seen, ...known])
    const cure = meant ? `Did you mean "${meant}"?` : 'Check the type, unless it is one that your plugin appends.'
    const cause = `DSH has no event "${type}", so this count cannot fail.`
    return { at: ['events', index], cause, cure, isFault: meant !== undefined && seen.includes(meant) }
  })
}

function fileDoubts({ files = {} }: Expectations, workspace: Folder): Doubt[] {
  return Object.entries(files).flatMap(([name, wanted]) => {
    const isAbsent = wanted === false || (wanted as { exists?: boolean }).exists === false
    const meant = unquoted(name.trim()).replaceAll('\\', '/').replace(/^~\//, '')
    if (!isAbsent || (meant === name && !/[*?]/.test(name))) return []
    const [found] = globSync(meant, { cwd: workspace.path, dot: true, onlyFiles: false, expandDirectories: false })
    const cause = `"${name}" is taken as one exact name, so this cannot fail${found ? `, although ${found} exists` : ''}.`
    const cure = meant === name ? 'It is no pattern: name each file.' : `Did you mean "${meant}"?`
    return { at: ['files', name], cause, cure, isFault: found !== undefined }
  })
}

/** `notContains` at any depth. A regular expression there that would match has failed already, in `textHolds`. */
function textDoubts(value: unknown, at: DataPath): Doubt[] {
  if (!(value instanceof Object) || at[0] === 'tools') return []
  return Object.entries(value).flatMap(([key, inner]) => {
    if (key !== 'notContains') return textDoubts(inner, [...at, key])
    return [inner].flat().flatMap((part) => {
      if (typeof part !== 'string') return []
      const doubt = (cause: string, cure: string): Doubt[] => [{ at: [...at, key], cause, cure, isFault: false }]
      if (likelyPattern(part))
        return doubt(
          `notContains takes plain text, and ${part} looks like a regular expression.`,
          'List the texts that must not occur.',
        )
      if (unquoted(part) === part) return []
      return doubt(`The curly quotes in ${part} are part of the text.`, `Did you mean "${unquoted(part)}"?`)
    })
  })
}
