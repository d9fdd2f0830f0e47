import type { Results } from './results.ts'
import { describeProblem } from './terminal/problem.ts'
import { oneLine, printable } from '../../files/text.ts'
import { type Problem, problemsOf, shortfallOf } from './verdict.ts'

const LINE_OF_FILE = /^(.+?):(\d+)(?::\d+)?$/s

/**
 * One GitHub workflow command for each problem.
 * `inRepository` turns a path as a result gives it into a path from the repository's root, if it lies there.
 */
export function renderAnnotations(
  run: Results,
  inRepository: (path: string) => string | undefined,
  titleSuffix = '',
): string[] {
  const lines = problemsOf(run).map((problem) => {
    const [, file, line] = LINE_OF_FILE.exec(placeOf(problem)) ?? []
    const path = file && inRepository(file)
    const place: Record<string, string> = path && line ? { file: path, line } : {}
    return errorCommand({ ...place, title: problem.id + titleSuffix }, describeProblem(problem))
  })
  const shortfall = shortfallOf(run)
  return shortfall ? [...lines, errorCommand({ title: `dsh-kit${titleSuffix}` }, printable(shortfall))] : lines
}

/** The runner obeys `::` after any indent and `##[` anywhere, so text from a run must hold neither. */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, '$1\\::').replaceAll('##[', '##\\[')
}

function placeOf({ result }: Problem): string {
  const failed = result?.evidence.filter(({ ok }) => !ok) ?? []
  const places = [...failed.flatMap((check) => [...(check.findings ?? []), check]), result].map((one) => one?.place)
  return places.find((place) => place && LINE_OF_FILE.test(place)) ?? ''
}

function errorCommand(properties: Record<string, string>, message: string): string {
  const pairs = Object.entries(properties).map(
    ([name, value]) => `${name}=${oneLine(value).replace(/[%:,]/g, encodeURIComponent)}`,
  )
  return `::error ${pairs.join(',')}::${message.replace(/[%\n]/g, encodeURIComponent)}`
}
