import type { Instance } from '../harness/instance.ts'
import type { Run } from '../harness/run.ts'
import type { HttpRequest } from '../in-dsh/stubs.ts'
import type { Check } from '../report/results.ts'
import { checksOf, judgeEffects } from './expect/judge.ts'
import { describeFailures, judgeRun, validated } from './expect/run.ts'
import { expectedFailures } from './expect/sequences.ts'
import type { Expectations } from './expect/types.ts'
import { checkVacuous } from './expect/vacuous.ts'
import type { Reopener } from './reopen.ts'
import * as unasked from './unasked.ts'

/** `http` is `undefined` where outbound requests are not watched. */
export async function assertRun(
  instance: Instance,
  run: Run,
  expectations: Expectations,
  { http, reopener }: { http: HttpRequest[] | undefined; reopener: Reopener },
): Promise<void> {
  const expected = validated(expectations)
  if (expected.http && !http) throw new Error('Requests are seen only if openDsh is given "http". Give it http: [].')
  const { runtime, workspace, model } = instance
  const neverBooted = unasked.neverBooted(run)
  const boot = await unasked.checkBoot(run, runtime, [expected], neverBooted)
  const checks: Check[] = [...boot.checks, ...judgeRun({ exit: 0, ...expected }, run)]
  if (!neverBooted) {
    const unused = model.unused()
    const work = { runs: [run], expectations: [expected], excused: expectedFailures(expected, run), unused }
    const doubts = await checkVacuous([{ expect: expected }], [run], workspace, runtime)
    for (const { cause, cure } of doubts.warnings) console.warn(`dsh-kit: warning: ${cause} ${cure}`)
    checks.push(
      ...checksOf(judgeEffects(expected, workspace, http ?? [])),
      ...unasked.checkWork(work).checks,
      ...doubts.checks,
      unasked.checkStubbed(http ?? []),
      unasked.checkEnding(run),
    )
  }
  // A session that a live process holds is not another's to open.
  if (run.sessionId && run.exit !== null)
    checks.push(unasked.checkReopened(await reopener.failureOf(run.sessionId).finally(() => reopener.close())))
  if (checks.some(({ ok }) => !ok)) throw new Error(describeFailures(checks, run))
}
