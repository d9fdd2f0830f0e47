import type { Finding } from '../diagnose/index.ts'
import type { Result } from '../report/results.ts'
import { findingText } from '../report/wording.ts'
import { redactDeep } from '../secrets/redact.ts'

const CLAIMS = {
  pack: 'The folder packs into a tarball.',
  install: '"dsh plugin add" installs it.',
  files: 'The package holds its bundle patch, its entry and its browser half.',
  copies: "It brings no second copy of DSH's own packages.",
  boot: 'DSH boots with it, and every row starts.',
  turn: 'A turn completes.',
  exit: 'DSH then ends by itself, and leaves nothing running.',
  restart: 'It starts again in a new process.',
  web: 'It starts again in a new process, on the profile "web".',
  reopen: 'The session opens again in a new process.',
  prompt: 'Several turns of one session complete.',
  stock: 'What works without it works with it.',
  tools: 'Its tools, called with made-up input, show no fault.',
  commands: 'Its commands show no fault.',
  skills: 'Its skills load.',
  models: 'Its providers list their models.',
  routes: 'Its routes answer a GET.',
  settings: 'The web app shows its settings.',
  'code-mode': 'A turn completes in Code Mode.',
  page: 'The page boots, takes a turn and shows the settings, with no error in a browser half.',
  home: 'It works where DSH_HOME is not set.',
  folder: 'It works where DSH is started outside the workspace.',
  reload: 'It comes back whole when its rows are reloaded.',
  uninstall: 'Once it is removed, DSH boots and takes a turn.',
}

export type Step = keyof typeof CLAIMS

export interface Outcome extends Pick<Result, 'notes' | 'timeline' | 'adapter' | 'screenshot'> {
  faults?: Finding[]
  warnings?: Finding[]
  /** Why nothing of the step was tried. It is then no pass. */
  reason?: string
}

/** Gathers one result for each step, timed from the step before. */
export class Steps {
  readonly results: Result[] = []
  /** What was left out, each as the end of a sentence that starts with "Not tried:". */
  readonly untried: string[] = []
  /** Rewrites a finding for the user, who knows the plugin by its source and not by its installed copy. */
  translate: (finding: Finding) => Finding = (finding) => finding
  readonly #onResult: (result: Result) => void
  readonly #said = new Set<string>()
  #startedAt = performance.now()

  constructor(onResult: (result: Result) => void) {
    this.#onResult = onResult
  }

  /** Those that no step has reported yet. Each boot repeats what a plugin does as it starts. */
  unsaid(findings: Finding[]): Finding[] {
    return findings.filter((finding) => !this.#said.has(findingText(this.translate(finding))))
  }

  /** Gives true if the step held. */
  add(step: Step, { faults: found = [], warnings: cautions = [], ...extra }: Outcome = {}): boolean {
    const [faults, warnings] = [found, this.unsaid(cautions)].map((findings) => {
      const byText = new Map(
        findings.map(this.translate).map(({ file: _file, ...finding }) => [findingText(finding), finding]),
      )
      for (const text of byText.keys()) this.#said.add(text)
      return redactDeep([...byText.values()])
    }) as [Finding[], Finding[]]
    const check = { name: step, expected: 'no fault' }
    const evidence = faults.map((finding, index) => {
      const name = faults.length > 1 ? `${step} ${index + 1}` : step
      return { ...check, name, ok: false, observed: findingText(finding), findings: [finding], place: finding.place }
    })
    const status = faults.length > 0 ? 'fail' : extra.reason ? 'unsupported' : 'pass'
    const result: Result = {
      id: `check/${step}`,
      claim: CLAIMS[step],
      status,
      via: 'native',
      ms: Math.round(performance.now() - this.#startedAt),
      evidence: status === 'pass' ? [{ ...check, ok: true, observed: 'no fault' }] : evidence,
      hazard: false,
      flaky: false,
      ...extra,
      reason: status === 'unsupported' ? extra.reason : undefined,
      ...(extra.notes && { notes: redactDeep(extra.notes) }),
      ...(warnings.length > 0 && { warnings }),
    }
    this.#startedAt = performance.now()
    this.results.push(result)
    this.#onResult(result)
    return faults.length === 0
  }

  /** Ends the notes with what was not tried. */
  close(): void {
    const last = this.results.at(-1)
    const stopped =
      last?.id === 'check/uninstall' ? [] : [`all that comes after ${last?.id}: mend the fault, and run check again`]
    const lines = redactDeep([...this.untried, ...stopped]).map((line) => `  ${line}`)
    if (last) last.notes = [...(last.notes ?? []), `Not tried:\n${lines.join('\n')}`]
  }
}
