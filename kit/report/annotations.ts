import type { Results } from './results.ts'
import { describeProblem } from './terminal/problem.ts'
import { oneLine } from '../../files/text.ts'
import { nothingRan, type Problem, problemsOf, whyNothingRan } from './verdict.ts'

/**
 * One GitHub workflow command for each problem.
 * `inRepository` turns a path as a result gives it into a path from the repository's root.
 */
export function renderAnnotations(run: Results, inRepository: (path: string) => string, titleSuffix = ''): string[] {
  const lines = problemsOf(run).map((problem) => {
    const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/s.exec(placeOf(problem)) ?? []
    const place: Record<string, string> = file && line ? { file: inRepository(file), line } : {}
    return errorCommand({ ...place, title: problem.id + titleSuffix }, describeProblem(problem))
  })
  return nothingRan(run) ? [...lines, errorCommand({ title: `dsh-kit${titleSuffix}` }, whyNothingRan(run))] : lines
}

/** The runner obeys `::` after any indent and `##[` anywhere, so text from a run must hold neither. */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, '$1\\::').replaceAll('##[', '##\\[')
}

function placeOf({ result }: Problem): string {
  return result?.evidence.find(({ ok, place }) => !ok && place)?.place ?? result?.place ?? ''
}

function errorCommand(properties: Record<string, string>, message: string): string {
  const pairs = Object.entries(properties).map(
    ([name, value]) => `${name}=${oneLine(value).replace(/[%:,]/g, encodeURIComponent)}`,
  )
  return `::error ${pairs.join(',')}::${message.replace(/[%\n]/g, encodeURIComponent)}`
}
