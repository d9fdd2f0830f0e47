import { z } from 'zod'
import { Dsh as Harness, openDsh as openHarness } from '../harness/dsh.ts'
import type { Lab } from '../harness/home/lab.ts'
import { type DshOptions as HarnessOptions, type Launch, mergeLaunch } from '../harness/home/options.ts'
import type { Run } from '../harness/run.ts'
import type { HttpRequest, HttpStub } from '../in-dsh/stage.ts'
import { validateValue } from '../../files/validate.ts'
import { checksOf, judgeEffects } from './expect/judge.ts'
import { describeFailures, judgeRun, validated } from './expect/run.ts'
import { expectedFailures } from './expect/sequences.ts'
import type { Expectations } from './expect/types.ts'
import { httpStubSchema } from './http-schema.ts'
import { Reopener } from './reopen.ts'
import { StageFiles } from './stage.ts'
import { transcriptOf } from './transcript.ts'
import * as unasked from './unasked.ts'

export interface DshOptions extends HarnessOptions {
  /** Answers to DSH's outbound requests. With this list, even an empty one, any other request is blocked. */
  http?: HttpStub[]
}

/** Opens a temporary DSH home and workspace, with a scripted model. Close it, or declare it with `await using`. */
export async function openDsh({ http, ...options }: DshOptions = {}): Promise<Dsh> {
  const stubs = http && validateValue(z.array(httpStubSchema), http, 'http')
  const { lab } = await openHarness(options)
  if (!stubs) return new Dsh(lab, options)
  const stage = { http: stubs, replay: {} }
  const files = new StageFiles(lab)
  files.set(stage)
  return new Dsh(lab, mergeLaunch(options, files.launch([stage])), files)
}

/** Starts real DSH processes that share one home, one workspace and one model, and judges what they did. */
export class Dsh extends Harness {
  readonly #launch: Launch
  readonly #stage: StageFiles | undefined
  readonly #requests: HttpRequest[] = []

  /** @internal */
  constructor(lab: Lab, options: HarnessOptions, stage?: StageFiles) {
    super(lab, options)
    this.#launch = options
    this.#stage = stage
  }

  /** The outbound requests so far. They are seen only with the option `http`. */
  get httpRequests(): HttpRequest[] {
    this.#requests.push(...(this.#stage?.takeRequests() ?? []))
    return [...this.#requests]
  }

  /** Throws unless the run meets the expectations, and passes all that a scenario is checked for without asking. */
  async assert(run: Run, expectations: Expectations = {}): Promise<void> {
    const expected = validated(expectations)
    if (expected.http && !this.#stage)
      throw new Error('Requests are seen only if openDsh is given "http". Give it http: [].')
    const neverBooted = unasked.neverBooted(run)
    const checks = judgeRun({ exit: 0, ...expected }, run, this)
    if (!(neverBooted && unasked.expectsFailedBoot(expected)))
      checks.unshift(await unasked.checkRows(run.stderr, this, neverBooted))
    if (!neverBooted) {
      checks.push(
        ...checksOf(judgeEffects(expected, this.workspace, this.httpRequests)),
        unasked.checkOffered(run, [expected], this),
        unasked.checkToolErrors(run, expectedFailures(expected, run), this),
        unasked.checkScript(run, this.model.unusedSteps()),
        unasked.checkStubbed(this.httpRequests),
        unasked.checkEnding(run),
      )
    }
    // A session that a live process holds is not another's to open.
    if (run.sessionId && run.exit !== null) {
      const reopener = new Reopener(this.lab, this.#launch)
      checks.push(unasked.checkReopened(await reopener.failureOf(run.sessionId).finally(() => reopener.close())))
    }
    if (checks.some(({ ok }) => !ok)) throw new Error(describeFailures(checks, run))
  }

  /** The run's tasks, replies, calls and results, as text that is the same every time. */
  transcript(run: Run): string {
    return transcriptOf(run.events, this.lab)
  }
}
