import { relative, resolve } from 'node:path'
import type { Command } from 'commander'
import { InputError } from '../files/errors.ts'
import { writeText } from '../files/files.ts'
import { renderAnnotations, withoutWorkflowCommands } from '../kit/report/annotations.ts'
import { compare } from '../kit/report/compare.ts'
import { renderHtml } from '../kit/report/html/page.ts'
import { renderJunit } from '../kit/report/junit.ts'
import { renderMarkdown } from '../kit/report/markdown/verified.ts'
import type { Result, Results } from '../kit/report/results.ts'
import { checkWritable } from '../kit/report/targets.ts'
import { startLiveLine } from '../kit/report/terminal/live-line.ts'
import { type Paint, paintFor } from '../kit/report/terminal/paint.ts'
import { renderResultLine } from '../kit/report/terminal/result-line.ts'
import { renderSummary } from '../kit/report/terminal/summary.ts'
import { exitCodeOf } from '../kit/report/verdict.ts'
import { redactDeep } from '../kit/secrets/redact.ts'
import { openForUpdate } from '../verify/baseline.ts'

const DESCRIPTIONS = {
  json: 'write the results as JSON',
  junit: 'write JUnit XML',
  html: 'write one self-contained HTML page',
  markdown: 'write Markdown that is the same on every run',
}

export type ReportKind = keyof typeof DESCRIPTIONS
export type ReportOptions = { [Kind in ReportKind | 'baseline']?: string | undefined } & { updateBaseline?: boolean }

export interface Progress {
  onResult(result: Result): void
  stop(): void
}

const KINDS = Object.keys(DESCRIPTIONS) as ReportKind[]
const STDOUT = '-'

/** Where text for people goes: stderr once a report has claimed stdout. */
let humanStream: NodeJS.WriteStream = process.stdout

export function addReportOptions(command: Command, kinds: ReportKind[]): void {
  for (const kind of kinds) command.option(`--${kind} <file>`, `${DESCRIPTIONS[kind]} ("-" for stdout)`)
}

/** Call it before anything runs. It refuses a target that cannot be written, or that would replace an input. */
export function checkReportOptions(options: ReportOptions, inputs: string[] = []): void {
  const claims = new Map(inputs.map((path) => [resolve(path), 'an input']))
  if (options.baseline) claims.set(resolve(options.baseline), '--baseline')
  for (const [kind, target] of targetsOf(options)) {
    const key = target === STDOUT ? target : resolve(target)
    if (claims.has(key)) {
      throw new InputError(`--${kind} and ${claims.get(key)} both name "${target}". Give each its own file.`)
    }
    claims.set(key, `--${kind}`)
    if (target === STDOUT) humanStream = process.stderr
    else checkWritable(target, `--${kind}`)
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
  return {
    onResult(result) {
      done += 1
      failed += Number(result.status === 'fail')
      live.above(() => say((paint) => renderResultLine(redactDeep(result), paint)))
    },
    stop: live.stop,
  }
}

/** Prints the failures and the summary, writes the files asked for, and returns the exit code. */
export function finishReports(results: Results, options: ReportOptions): number {
  const run = redactDeep(results)
  say((paint) => `\n${renderSummary(run, paint)}`)
  annotate(run)
  const comparison = compare([{ name: '', run }])
  writeReports(options, {
    json: () => `${JSON.stringify(run, null, 2)}\n`,
    junit: () => renderJunit(comparison.columns),
    html: () => renderHtml(comparison),
    markdown: () => renderMarkdown(run),
  })
  return exitCodeOf(run)
}

export function say(render: (paint: Paint) => string): void {
  const text = render(paintFor(humanStream))
  humanStream.write(`${process.env.GITHUB_ACTIONS ? withoutWorkflowCommands(text) : text}\n`)
}

export function annotate(run: Results, titleSuffix?: string): void {
  if (!process.env.GITHUB_ACTIONS) return
  const inRepository = (path: string): string => relative(process.env.GITHUB_WORKSPACE ?? '.', path)
  for (const line of renderAnnotations(run, inRepository, titleSuffix)) humanStream.write(`${line}\n`)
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
