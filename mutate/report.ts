import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { byCodeUnit, oneLine } from '../files/text.ts'
import { code, table } from '../kit/report/markdown/escape.ts'
import { SCOPE } from '../kit/runtimes/packages.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import type { Journal, Verdict } from './journal.ts'
import type { Mutant } from './sample.ts'

const VERDICTS: Verdict[] = ['caught', 'survived', 'not reached', 'stops the boot']
const SHOWN_CHARACTERS = 120

/** The score, overall and by package, as Markdown. It holds no code of DSH's. */
export function scoreOf(journal: Journal, sample: Mutant[]): string {
  const countsOf = (mutants: Mutant[]): number[] =>
    VERDICTS.map((verdict) => mutants.filter((mutant) => journal.verdictOn(mutant)?.verdict === verdict).length)
  const [caught = 0, survived = 0, notReached = 0, stops = 0] = countsOf(sample)
  const share = (of: number): string => `${caught} of ${of}${of > 0 ? ` (${Math.round((100 * caught) / of)}%)` : ''}`
  const open = sample.length - caught - survived - notReached - stops
  const packages = [...Map.groupBy(sample, (mutant) => mutant.package)].toSorted(([a], [b]) => a.localeCompare(b))
  return [
    table(
      ['package', ...VERDICTS],
      [
        ...packages.map(([name, mutants]) => [code(name.replace(SCOPE, '')), ...countsOf(mutants).map(String)]),
        ['**all**', ...countsOf(sample).map(String)],
      ],
    ),
    `Caught: ${share(caught + survived + notReached)} that leave DSH booting, and ${share(caught + survived)} in code that a contract runs.`,
    ...(open > 0 ? [`${open} of the ${sample.length} mutants have no verdict yet: their shards have not run.`] : []),
  ].join('\n\n')
}

/** Each mutant's verdict, place and change, one to a line. */
export function listOf({ root }: Runtime, journal: Journal, sample: Mutant[]): string {
  const short = (text: string): string => oneLine(text).slice(0, SHOWN_CHARACTERS)
  return sample
    .toSorted((a, b) => byCodeUnit(a.file, b.file) || a.start - b.start)
    .map((mutant) => {
      const { file, line, kind, start, end, to, effect = '' } = mutant
      const { verdict = 'open', by } = journal.verdictOn(mutant) ?? {}
      const from = readFileSync(join(root, file), 'utf8').slice(start, end)
      return [verdict, `${file}:${line}`, kind, `${short(from)} => ${short(to)}`, by ?? '', oneLine(effect)].join('\t')
    })
    .join('\n')
}
