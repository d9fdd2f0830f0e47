// Usage: npm run mutate -- --help. The method is in docs/mutation.md.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Command, InvalidArgumentError, Option } from 'commander'
import { globSync } from 'tinyglobby'
import { runCommand } from '../cli/exit.ts'
import { parseShard } from '../cli/shard-option.ts'
import { EnvironmentError, InputError } from '../files/errors.ts'
import { writeText } from '../files/files.ts'
import { KIT_ROOT } from '../files/kit-files.ts'
import { nearest } from '../files/nearest.ts'
import { lineNameOf } from '../kit/harness/lines/index.ts'
import { withDefaults } from '../kit/process/defaults.ts'
import { canMark } from '../kit/process/marks.ts'
import { resolveOwnName } from '../kit/runner/own-name.ts'
import { SCOPE } from '../kit/runtimes/packages.ts'
import { LOCKED, resolveRuntime } from '../kit/runtimes/resolve.ts'
import { onLine } from '../verify/contract.ts'
import { selectContracts, type Shard } from '../verify/select.ts'
import { Journal } from './journal.ts'
import { allMutants, judge, type Plan } from './mutate.ts'
import { readPlanted } from './planted.ts'
import { bootProbes, sceneProbes } from './probes.ts'
import { listOf, scoreOf } from './report.ts'
import { sampleOf } from './sample.ts'

interface Options {
  dsh: string
  seed: string
  count?: number
  planted?: string
  package?: string[]
  shard?: Shard
  out: string
  timeout: number
}

const DEFAULT_COUNT = 300

function parseCount(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number from 1 to 9999.')
}

/** A journal holds for one set of contracts and one way to make mutants. */
function editionOf(ids: string[]): string {
  const sources = globSync(['verify/{contracts,support}/**', 'mutate/changes.ts'], { cwd: KIT_ROOT }).toSorted()
  const edition = createHash('sha256').update(ids.join())
  for (const file of sources) edition.update(readFileSync(join(KIT_ROOT, file)))
  return edition.digest('hex').slice(0, 8)
}

async function mutate(filters: string[], options: Options): Promise<void> {
  const {
    seed,
    count = options.planted ? 0 : DEFAULT_COUNT,
    shard: { index, count: shards } = { index: 1, count: 1 },
  } = options
  if (!canMark())
    throw new EnvironmentError('mutants need Linux and `prlimit`, which keep them from killing other processes.')
  const entries = await selectContracts(filters)
  const runtime = await resolveRuntime(options.dsh)
  const contracts = entries.map(({ contract }) => onLine(contract, lineNameOf(runtime.version)))
  const folder = resolve(options.out, `${runtime.version}-${editionOf(contracts.map(({ id }) => id))}`)
  const plan: Plan = {
    runtime,
    journal: new Journal(folder, `shard-${index}-of-${shards}`),
    boots: await bootProbes(runtime),
    scenes: await sceneProbes(runtime, contracts),
    tell: (line) => console.error(`mutate: ${line}`),
  }
  const all = await allMutants(plan)
  const loaded = [...new Set(all.map((mutant) => mutant.package.replace(SCOPE, '')))]
  const wanted = options.package?.map((name) => name.replace(SCOPE, '')) ?? loaded
  const unknown = wanted.find((name) => !loaded.includes(name))
  if (unknown !== undefined) {
    const guess = nearest(unknown, loaded)
    throw new InputError(`--package ${unknown}: no stock profile loads it.${guess ? ` Did you mean "${guess}"?` : ''}`)
  }
  const planted = options.planted ? readPlanted(options.planted, runtime, all) : []
  const pool = all.filter((mutant) => wanted.includes(mutant.package.replace(SCOPE, '')))
  const drawn = sampleOf(pool, seed, count, planted)
  plan.tell(
    `${planted.length} planted, and ${drawn.length} of ${pool.length} possible mutants in ${wanted.length} packages; the journal is in ${folder}`,
  )
  await judge(
    plan,
    all,
    [...planted, ...drawn].filter((_mutant, at) => at % shards === index - 1),
  )

  for (const [name, sample] of Object.entries({ planted, [`seed-${encodeURIComponent(seed)}`]: drawn })) {
    if (sample.length === 0) continue
    const list = join(folder, `${name}.tsv`)
    writeText(list, `${listOf(runtime, plan.journal, sample)}\n`)
    console.log(`${scoreOf(plan.journal, sample)}\n\nEach mutant is in ${list}\n`)
  }
}

resolveOwnName()
await runCommand(() =>
  new Command('npm run mutate --')
    .description("Make small changes to a copy of DSH's own code, and report how many the catalogue catches.")
    .argument('[filter...]', 'the contracts to run, as for `dsh-kit verify`')
    .addOption(new Option('--dsh <version>', 'a locked runtime').choices(LOCKED).default(LOCKED[0]))
    .option('--seed <text>', 'chooses the sample', '1')
    .option('--count <n>', `how many mutants (default: ${DEFAULT_COUNT}, or none with --planted)`, parseCount)
    .option('--planted <file>', 'a list of regressions that someone chose')
    .option('--package <names...>', 'only in these packages, such as dsh-tool-fs')
    .option('--shard <i/n>', 'judge the i-th of n parts of the sample', parseShard)
    .option('--out <folder>', 'where the journal is kept; run again to go on', join(KIT_ROOT, '.mutate'))
    .option('--timeout <seconds>', 'the deadline of each wait', parseCount, 30)
    .exitOverride()
    .action((filters: string[], options: Options) =>
      withDefaults({ timeoutMs: options.timeout * 1000 }, () => mutate(filters, options)),
    )
    .parseAsync(),
)
