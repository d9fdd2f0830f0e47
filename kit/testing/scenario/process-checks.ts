import { realpathSync } from 'node:fs'
import { sep } from 'node:path'
import type { Dsh } from '../dsh.ts'
import { assertBoots } from '../../harness/health.ts'
import { ProcessError, tail } from '../../process/errors.ts'
import type { Ending } from '../../harness/run.ts'
import { EnvironmentError, InputError, messageOf } from '../../../files/errors.ts'
import type { Check } from '../../report/results.ts'
import { diagnoseAids, diagnoseFailedWait, explain } from '../../diagnose/index.ts'
import { checksOf } from '../expect/judge.ts'
import { textVerdict } from '../expect/verdict.ts'
import { checkEnding, checkRows, faultless } from '../unasked.ts'
import type { Host } from './host.ts'
import type { Scenario } from './load.ts'
import { notesOnLoan, usesIn } from '../../harness/home/add-ons.ts'

let plainBoot: Promise<void> | undefined

/** After a failed boot: throws if that is the runtime's fault and not the user's. It is found out once. */
export function blameRuntimeIfBroken({ instance }: Dsh): Promise<void> {
  return (plainBoot ??= assertBoots(instance.runtime))
}

export async function checkProcesses({ endings, dsh }: Host, failedToBoot: boolean): Promise<Check[]> {
  const checks = []
  for (const ending of endings) {
    const ended = checkEnding(ending)
    checks.push(await checkRows(ending.stderr, dsh, failedToBoot && ended.ok), ended)
  }
  return checks
}

/** A warm process is asked to exit with 0, whatever became of its turns. */
export function checkShutdown({ exit, stderr }: Ending): Check {
  return faultless('the process exited with 0', '0', exit === 0 ? [] : [`${exit}\n${tail(stderr)}`.trim()])
}

export function judgeStderr(scenario: Scenario, stderr: string): Check[] {
  return [scenario, ...scenario.turns].flatMap(({ expect, place }) =>
    expect.stderr === undefined ? [] : checksOf([textVerdict(['stderr'], expect.stderr, stderr)], '', place),
  )
}

/** Why a process ended, or was ended, under the kit's hands. */
export async function checkMishap(error: unknown, host: Host): Promise<Check> {
  if (error instanceof InputError || error instanceof EnvironmentError) throw error
  const { dsh } = host
  await host.discard()
  if (dsh.model.requests.length === 0) await blameRuntimeIfBroken(dsh)
  if (!(error instanceof ProcessError)) return faultless('the turn ran', 'DSH runs the turn', [messageOf(error)])

  const rows = await checkRows(error.stderr, dsh)
  if (!rows.ok) return rows
  const faults = (await diagnoseFailedWait(error, dsh)).map(explain)
  const stderr = error.stderr.trim() && `end of stderr:\n${tail(error.stderr)}`
  return faultless(
    'the process ended by itself',
    'DSH finishes the turn and shuts down',
    [...faults, stderr].filter(Boolean),
  )
}

/** What loaded only through the kit. For a package that comes with linking it, so the cure differs. */
export function notesOnAids({ endings, launch, dsh: { instance } }: Host): string[] {
  const paths = (launch.plugins ?? []).map((plugin) => (typeof plugin === 'string' ? plugin : plugin.use))
  const aids = endings.flatMap((ending) => ending.aids)
  const isInPackage = ({ importer }: Ending['aids'][number]): boolean =>
    paths.some((path) => importer.startsWith(realpathSync(path) + sep))
  const cure = 'The package was linked, not installed. "dsh-kit check" tries it as its users install it.'
  const imports = [
    ...diagnoseAids({ aids: aids.filter((aid) => !isInPackage(aid)) }),
    ...diagnoseAids({ aids: aids.filter(isInPackage) }).map((diagnosis) => ({ ...diagnosis, cure })),
  ].map(explain)
  return [...imports, ...notesOnLoan(instance.runtime, usesIn(instance.addOnLog))]
}
