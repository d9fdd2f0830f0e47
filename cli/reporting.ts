import type { Command } from 'commander'
import { InputError } from '../files/errors.ts'
import { shownPath, writeText } from '../files/files.ts'
import { withoutWorkflowCommands } from '../kit/report/annotations.ts'
import { compare } from '../kit/report/compare.ts'
import { renderHtml } from '../kit/report/html/page.ts'
import { identityOf, inputThatReads } from '../kit/report/inputs.ts'
import { renderJson } from '../kit/report/json.ts'
import { renderJunit } from '../kit/report/junit.ts'
import { renderMarkdownComparison } from '../kit/report/markdown/comparison.ts'
import { renderMarkdown } from '../kit/report/markdown/verified.ts'
import type { ResultsFile } from '../kit/report/merge.ts'
import type { Result, Results } from '../kit/report/results.ts'
import { checkWritable } from '../kit/report/targets.ts'
import { renderComparison } from '../kit/report/terminal/comparison.ts'
import { startLiveLine } from '../kit/report/terminal/live-line.ts'
import { type Paint, paintFor } from '../kit/report/terminal/paint.ts'
import { renderResultLine } from '../kit/report/terminal/result-line.ts'
import { renderSummary } from '../kit/report/terminal/summary.ts'
import { exitCodeOf } from '../kit/report/verdict.ts'
import { redact, redactDeep } from '../kit/secrets/redact.ts'
import { openForUpdate } from '../verify/baseline.ts'
import { addToSummary, annotationsOf } from './github.ts'

const DESCRIPTIONS = {
  json: 'write the results as JSON',
  junit: 'write JUnit XML',
  html: 'write one self-contained HTML page',
  markdown: 'write Markdown',
}

export type ReportKind = keyof typeof DESCRIPTIONS
export type ReportOptions = { [Kind in ReportKind | 'baseline']?: string | undefined } & { updateBaseline?: boolean }

export interface Progress {
  /** Prints a result and counts it. */
  onResult(result: Result): void
  print(result: Result): void
  /** Counts one of the total as done, such as a plugin with its steps. */
  count(results: Result[]): void
  stop(): void
}

const KINDS = Object.keys(DESCRIPTIONS) as ReportKind[]
const STDOUT = '-'

/** Where text for people goes: stderr once a report has claimed stdout. */
let humanStream: NodeJS.WriteStream = process.stdout

export function addReportOptions(command: Command, kinds: ReportKind[]): void {
  humanStream = process.stdout
  for (const kind of kinds) command.option(`--${kind} <file>`, `${DESCRIPTIONS[kind]} ("-" for stdout)`)
}

/**
 * Call it before anything runs. It refuses a target that cannot be written, or that the run reads.
 * `inputs` are files, packages and folders; what they name counts too.
 */
export function checkReportOptions(options: ReportOptions, inputs: string[] = []): void {
  const claims = new Map(options.baseline ? [[identityOf(options.baseline), '--baseline']] : [])
  for (const [kind, target] of targetsOf(options)) {
    if (target === STDOUT) humanStream = process.stderr
    else checkWritable(target, `--${kind}`)
    const key = target === STDOUT ? target : identityOf(target)
    const input = target === STDOUT ? undefined : inputThatReads(target, [...inputs, 'package.json'])
    const isDirect = input !== undefined && identityOf(input) === key
    const rival = claims.get(key) ?? (isDirect ? 'an input' : undefined)
    if (rival) throw new InputError(`--${kind} and ${rival} both name "${target}". Give each its own file.`)
    if (input !== undefined) {
      throw new InputError(
        `--${kind} ${target}: the run reads this file, as part of ${shownPath(input)}. Name another.`,
      )
    }
    claims.set(key, `--${kind}`)
  }
  if (options.baseline && options.updateBaseline) {
    checkWritable(options.baseline, '--baseline')
    openForUpdate(options.baseline)
  }
}

/** Prints a line for each result as it arrives; on a terminal, a live count stands below them. */
export function startProgress(total: number): Progress {
  let done = 0
  let failed = 0
  const live = startLiveLine(process.stderr, () => `${done}/${total} done${failed > 0 ? `, ${failed} failed` : ''}`)
  const print = (result: Result): void => live.above(() => say((paint) => renderResultLine(redactDeep(result), paint)))
  const count = (results: Result[]): void => {
    done += 1
    failed += Number(results.some(({ status }) => status === 'fail'))
  }
  return {
    onResult(result) {
      count([result])
      print(result)
    },
    print,
    count,
    stop: live.stop,
  }
}

/** Prints the failures and the summary, writes the files asked for, and returns the exit code. */
export function finishReports(made: Results | ResultsFile[], options: ReportOptions): number {
  const files = Array.isArray(made) ? made : [{ name: '', run: made }]
  const comparison = compare(files.map(({ name, run }) => ({ name: redact(name), run: redacted(run) })))
  const runs = comparison.columns.map(({ run }) => run)
  const alone = runs.length === 1 && comparison.noun !== 'plugin' ? runs[0] : undefined
  say((paint) => `\n${alone ? renderSummary(alone, paint) : renderComparison(comparison, paint)}`)
  for (const line of annotationsOf(comparison)) humanStream.write(`${line}\n`)
  addToSummary(comparison)
  writeReports(options, {
    json: () => renderJson(comparison),
    junit: () => renderJunit(comparison),
    html: () => renderHtml(comparison),
    markdown: () => (alone?.command === 'verify' ? renderMarkdown(alone) : renderMarkdownComparison(comparison)),
  })
  return exitCodeOf(...runs)
}

/** A screenshot is no text: a chance match in its base64 would only spoil it. */
function redacted({ results, ...run }: Results): Results {
  return {
    ...redactDeep(run),
    results: results.map(({ screenshot, ...result }) => ({ ...redactDeep(result), screenshot })),
  }
}

export function say(render: (paint: Paint) => string): void {
  const text = render(paintFor(humanStream))
  humanStream.write(`${process.env.GITHUB_ACTIONS ? withoutWorkflowCommands(text) : text}\n`)
}

export function writeReports(options: ReportOptions, renderers: Partial<Record<ReportKind, () => string>>): void {
  for (const [kind, target] of targetsOf(options)) {
    const text = renderers[kind]?.() ?? ''
    if (target === STDOUT) process.stdout.write(text)
    else writeText(target, text)
  }
}

function targetsOf(options: ReportOptions): [ReportKind, string][] {
  return KINDS.flatMap((kind) => {
    const target = options[kind]
    return target === undefined ? [] : [[kind, target]]
  })
}
