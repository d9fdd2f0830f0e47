import { type Command, InvalidArgumentError, Option } from 'commander'
import { summarize } from '../kit/runtimes/summary.ts'
import { InputError } from '../files/errors.ts'
import { writeText } from '../files/files.ts'
import { identityOf, inputThatReads } from '../kit/report/inputs.ts'
import { checkWritable } from '../kit/report/targets.ts'
import { oneLine } from '../files/text.ts'
import { chooseDsh } from '../kit/runtimes/choose.ts'
import { applyBaseline, openForUpdate, readBaseline, updateBaseline } from '../verify/baseline.ts'
import { type Entry, sourcesOf } from '../verify/catalogue.ts'
import type { Coverage } from '../verify/coverage.ts'
import { selectContracts, type Shard } from '../verify/select.ts'
import { preflight, runContracts } from '../verify/verify.ts'
import { addMatrixOptions, flagged, type MatrixOptions, onEachRuntime } from './matrix.ts'
import {
  addReportOptions,
  checkReportOptions,
  finishReports,
  type ReportOptions,
  say,
  startProgress,
  writeReports,
} from './reporting.ts'
import { parseShard } from './shard-option.ts'

interface VerifyOptions extends MatrixOptions, ReportOptions {
  require?: string[]
  controls?: boolean
  updateBaseline?: boolean
  repeat: number
  shard?: Shard
  list?: boolean
  coverage?: boolean
  coverageJson?: string
}

const MOST_REPEATS = 1000

const HELP = `
Example:
  dsh-kit verify
  dsh-kit verify headless 'sdk/*' --controls
  dsh-kit verify schedule --dsh 0.1.0-rc.8 --dsh 0.2.1-rc.2 --html matrix.html
  dsh-kit verify --dsh latest --require sdk,webhook --baseline dsh-baseline.yaml
  dsh-kit verify ./my-contracts.ts`

export function define(command: Command): void {
  command
    .description('Run the real DSH against a scripted model, and report which of its contracts hold.')
    .argument('[filter...]', 'an area, an id, a glob, or a file of your own contracts')
    .addOption(
      new Option('--list', 'list the contracts and run nothing').conflicts([
        'junit',
        'html',
        'markdown',
        'updateBaseline',
      ]),
    )
    .option('--require <capabilities>', 'exit 3 before anything runs unless DSH has these (comma-separated)', parseList)
    .option('--controls', 'also run each contract under its sabotage, which it must notice')
    .addOption(
      new Option('--coverage', "report which of DSH's packages and functions never ran").conflicts([
        'controls',
        'list',
      ]),
    )
    .addOption(
      new Option('--coverage-json <file>', 'also write each such function as JSON').implies({ coverage: true }),
    )
    .option('--baseline <file>', 'fail on any change from this baseline')
    .option('--update-baseline', 'rewrite the baseline from this run, keeping its reasons')
    .option('--repeat <n>', 'run each contract n times, and mark those that vary as flaky', parseRepeat, 1)
    .option('--shard <i/n>', 'run the i-th of n parts; `dsh-kit report` merges them', parseShard)
  addMatrixOptions(command)
  addReportOptions(command, ['json', 'junit', 'html', 'markdown'])
  command.addHelpText('after', HELP).action(async (filters: string[], options: VerifyOptions) => {
    const entries = await selectContracts(filters, options.shard)
    if (options.list) return list(entries, options)
    process.exitCode = await verify(entries, filters, options)
  })
}

async function verify(entries: Entry[], filters: string[], options: VerifyOptions): Promise<number> {
  const { baseline: baselineFile, shard, controls = false, repeat } = options
  if (options.updateBaseline && !baselineFile)
    throw new InputError('--update-baseline needs --baseline FILE, the file to write.')
  checkReportOptions(options, inputsOf(entries, options))
  if (options.coverageJson) checkCoverageTarget(options.coverageJson, options, inputsOf(entries, options))
  let baseline = baselineFile && !options.updateBaseline ? readBaseline(baselineFile) : undefined
  const wanted = flagged(options) ?? chosenFor(entries, baselineFile)
  if (options.updateBaseline && new Set(wanted).size > 1)
    throw new InputError(`a baseline holds one DSH, and this run has ${wanted.join(' and ')}. Name one with --dsh.`)

  const coverage: Coverage[] = []
  const counting = options.coverage ? await import('../verify/coverage.ts') : undefined
  const files = await onEachRuntime('verify', wanted, options, async (runtime, dsh) => {
    const presence = await preflight(runtime, entries, options.require ?? [])
    const progress = startProgress(entries.length)
    const rerunFlags = flagged(options) || baselineFile || wanted.length > 1 ? ['--dsh', dsh] : []
    const run = (): ReturnType<typeof runContracts> =>
      runContracts(entries, { presence, controls, repeat, rerunFlags }, progress.onResult).finally(progress.stop)
    const [results, counted] = counting ? await counting.withCoverage(runtime, run) : [await run()]
    if (counted) coverage.push(counted)
    return { runtime: summarize(runtime), shard, filters, results }
  })

  const scope = { wholeCatalogue: filters.length === 0 && !shard }
  if (baselineFile && options.updateBaseline && files[0]) {
    const other = updateBaseline(baselineFile, files[0].run, scope)
    const mixed = other ? `. It stays one of DSH ${other}, since its entries outside this run are` : ''
    console.error(`dsh-kit: wrote the baseline ${baselineFile}${mixed}`)
    baseline = readBaseline(baselineFile)
  }
  const judged = files.map(({ name, run }) => ({ name, run: baseline ? applyBaseline(run, baseline, scope) : run }))
  if (counting) for (const one of coverage) say(() => `\n${counting.renderCoverage(one)}`)
  if (options.coverageJson) writeText(options.coverageJson, `${JSON.stringify({ format: 1, coverage }, null, 2)}\n`)
  return finishReports(judged, options)
}

/** With no flag. A baseline or a contract file holds a user's expectations, so it does not move to a newer DSH by itself. */
function chosenFor(entries: Entry[], baselineFile: string | undefined): string[] {
  const baseline = baselineFile === undefined ? undefined : openForUpdate(baselineFile)
  const isStored = Boolean(baseline?.listed.size) || entries.some(({ file }) => file)
  const named = baseline?.dsh
  const { all, hint } = chooseDsh({ named, stance: isStored ? 'stored' : 'newest', from: named && baselineFile })
  const line = named ? `The baseline names DSH ${named}, so this runs on it. Choose another with --dsh.` : hint
  if (line) console.error(`dsh-kit: ${oneLine(line)}`)
  return all
}

function checkCoverageTarget(target: string, options: VerifyOptions, inputs: string[]): void {
  checkWritable(target, '--coverage-json')
  const others = [options.baseline, options.json, options.junit, options.html, options.markdown]
  const isTaken = others.some((other) => other && identityOf(other) === identityOf(target))
  if (isTaken || inputThatReads(target, [...inputs, 'package.json']) !== undefined)
    throw new InputError(`--coverage-json ${target}: the run already reads or writes this file. Name another.`)
}

function inputsOf(entries: Entry[], options: MatrixOptions): string[] {
  return [...sourcesOf(entries).files, ...(flagged(options) ?? [])]
}

function list(entries: Entry[], options: VerifyOptions): void {
  checkReportOptions(options, inputsOf(entries, options))
  const contracts = entries.map(({ contract: { id, claim, needs = [], hazard } }) => ({
    id,
    claim,
    needs,
    hazard: Boolean(hazard),
  }))
  const width = Math.max(...contracts.map(({ id }) => id.length))
  for (const { id, claim, hazard } of contracts) say(() => `${id.padEnd(width)}  ${hazard ? '[hazard] ' : ''}${claim}`)
  writeReports(options, { json: () => `${JSON.stringify({ format: 1, contracts }, null, 2)}\n` })
}

function parseList(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean),
  ]
}

function parseRepeat(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_REPEATS) return Number(text)
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_REPEATS}.`)
}
