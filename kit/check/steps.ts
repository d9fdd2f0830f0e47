import type { Result } from '../report/results.ts'
import type { Finding } from '../diagnose/index.ts'
import { findingText } from '../report/wording.ts'

const CLAIMS = {
  pack: 'The folder packs into a tarball.',
  install: '"dsh plugin add" installs it.',
  files: 'The package holds its bundle patch and its entry.',
  copies: "It brings no second copy of DSH's own packages.",
  boot: 'DSH boots with it, and every row starts.',
  turn: 'A turn completes.',
  exit: 'DSH then ends by itself, and leaves nothing running.',
  reopen: 'The session opens again in a new process.',
  'code-mode': 'A turn completes in Code Mode.',
}

export type Step = keyof typeof CLAIMS

/** Gathers one result for each step, timed from the step before. */
export class Steps {
  readonly results: Result[] = []
  /** Rewrites a finding for the user, who knows the plugin by its source and not by its installed copy. */
  translate: (finding: Finding) => Finding = (finding) => finding
  readonly #onResult: (result: Result) => void
  #startedAt = performance.now()

  constructor(onResult: (result: Result) => void) {
    this.#onResult = onResult
  }

  /** Gives true if the step held. */
  add(step: Step, found: Finding[], extra: Pick<Result, 'notes' | 'warnings' | 'timeline' | 'adapter'> = {}): boolean {
    const faults = found.map(this.translate)
    const check = { name: step, expected: 'no fault' }
    const evidence = faults.map((finding, index) => {
      const name = faults.length > 1 ? `${step} ${index + 1}` : step
      return { ...check, name, ok: false, observed: findingText(finding), findings: [finding], place: finding.place }
    })
    const held = faults.length === 0
    const result: Result = {
      id: `check/${step}`,
      claim: CLAIMS[step],
      status: held ? 'pass' : 'fail',
      via: 'native',
      ms: Math.round(performance.now() - this.#startedAt),
      evidence: held ? [{ ...check, ok: true, observed: 'no fault' }] : evidence,
      hazard: false,
      flaky: false,
      ...extra,
    }
    this.#startedAt = performance.now()
    this.results.push(result)
    this.#onResult(result)
    return held
  }
}
