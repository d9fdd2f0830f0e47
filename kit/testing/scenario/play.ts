import { cpSync } from 'node:fs'
import type { Script } from '../../../mock-llm/index.ts'
import type { Folder } from '../../harness/home/folder.ts'
import type { Run } from '../../harness/run.ts'
import { finalText, type SessionEvent } from '../../harness/session/events.ts'
import type { HttpRequest } from '../../in-dsh/stubs.ts'
import type { Check } from '../../report/results.ts'
import { checksOf, judgeEffects, judgeTurn, type Seen } from '../expect/judge.ts'
import { expectedFailures } from '../expect/sequences.ts'
import type { Expectations } from '../expect/types.ts'
import type { StubFiles } from '../../harness/home/stub-files.ts'
import * as unasked from '../unasked.ts'
import type { Host } from './host.ts'
import type { Scenario, Turn } from './load.ts'

export const DEFAULT_SCRIPT: Script = { replies: ['Done.'], repeatLast: true }

/** Runs one scenario's turns and judges them. What it has found stays readable if the process fails on the way. */
export class Play {
  readonly checks: Check[] = []
  readonly runs: Run[] = []
  readonly #scenario: Scenario
  readonly #host: Host
  readonly #stage: StubFiles
  readonly #workspace: Folder
  readonly #http: HttpRequest[] = []

  constructor(scenario: Scenario, host: Host, stage: StubFiles, workspace: Folder) {
    this.#scenario = scenario
    this.#host = host
    this.#stage = stage
    this.#workspace = workspace
  }

  get events(): SessionEvent[] {
    return this.runs.flatMap(({ events }) => events)
  }

  get sessionId(): string | undefined {
    return this.runs.at(-1)?.sessionId
  }

  async run(): Promise<void> {
    const { turns, files, stage } = this.#scenario
    for (const [name, content] of Object.entries(files)) {
      if (typeof content === 'string') this.#workspace.write(name, content)
      else cpSync(content.from, this.#workspace.at(name), { recursive: true, dereference: true })
    }
    this.#stage.set(stage)
    this.#host.dsh.model.script(DEFAULT_SCRIPT)
    let wasPlayed = true
    for (const [index, turn] of turns.entries()) wasPlayed &&= await this.#turn(turn, index)
    if (this.sessionId) await this.#host.release(this.sessionId)
    this.#http.push(...this.#stage.takeRequests())

    const seen = this.#whole()
    if (wasPlayed) this.#judge(this.#scenario, seen, this.#http, '')
    if (!this.runs.some(unasked.neverBooted)) this.#checkCalls(seen)
  }

  /** The requests that DSH made after the last turn, or in one that it did not survive, count too. */
  checkRequests(): Check {
    return unasked.checkStubbed([...this.#http, ...this.#stage.takeRequests()])
  }

  /** Gives false if the turns after this one would make no sense. */
  async #turn(turn: Turn, index: number): Promise<boolean> {
    const { turns, expect } = this.#scenario
    const prefix = turns.length > 1 ? `turn ${index + 1}: ` : ''
    const add = (check: Check, place: string): boolean => {
      this.checks.push({ ...check, name: prefix + check.name, ...(!check.ok && { place }) })
      return check.ok
    }
    const failure = turn.restart ? await this.#host.restart(this.sessionId ?? '') : undefined
    if (failure !== undefined) return add(unasked.checkReopened(failure), turn.place('restart'))

    const { dsh } = this.#host
    if (turn.model) dsh.model.script(turn.model.script)
    const run = await this.#host.run(turn.task, { sessionId: this.sessionId, cwd: this.#workspace.path })
    this.runs.push(run)
    const hasBooted = !unasked.neverBooted(run)
    // The check of the rows says why; all else would be noise.
    if (!hasBooted && !unasked.expectsFailedBoot(expect)) return false

    const next = turns[index + 1]
    const stating = (next ? [turn] : [turn, this.#scenario]).filter((each) => each.expect.exit !== undefined)
    const exits = (stating.length > 0 ? stating : [turn]).map((each) =>
      add(unasked.checkExit(run, each.expect.exit, dsh), each.place('expect', 'exit')),
    )
    const wentWell = exits.every(Boolean)
    const http = this.#stage.takeRequests()
    this.#http.push(...http)
    this.#judge(turn, run, http, prefix)

    const { model } = turns.slice(0, index + 1).findLast((each) => each.model) ?? turn
    const isScriptOver = model && hasBooted && wentWell && (!next || next.model)
    const unused = isScriptOver ? dsh.model.unusedSteps() : []
    const step = /^(?:rules\[\d+\]\.)?replies\[\d+\]/.exec(unused[0] ?? '')?.[0].match(/\w+/g) ?? []
    add(unasked.checkScript(run, unused), model?.place(...step) ?? turn.place())
    return wentWell
  }

  #judge({ expect, place }: Turn | Scenario, seen: Seen, http: HttpRequest[], prefix: string): void {
    const verdicts = [...judgeTurn(expect, seen), ...judgeEffects(expect, this.#workspace, http)]
    this.checks.push(...checksOf(verdicts, prefix, place))
  }

  #checkCalls(seen: Seen): void {
    const { turns, expect, stage } = this.#scenario
    const { dsh } = this.#host
    const expectations: Expectations[] = [expect, ...turns.map((turn) => turn.expect)]
    const recordedErrors = new Map(
      Object.entries(stage.replay).map(([tool, results]) => [tool, results.filter(({ error }) => error)]),
    )
    const expected = [
      ...expectedFailures(expect, seen),
      ...this.runs.flatMap((run, index) => expectedFailures(turns[index]?.expect ?? {}, run)),
      ...[...seen.calls, ...seen.nestedCalls].filter(({ tool, result }) =>
        recordedErrors.get(tool)?.some(({ text }) => text === result),
      ),
    ]
    this.checks.push(unasked.checkOffered(seen, expectations, dsh), unasked.checkToolErrors(seen, expected, dsh))
  }

  #whole(): Seen {
    const { runs, events } = this
    return {
      events,
      final: finalText(runs.at(-1)?.events ?? []),
      calls: runs.flatMap(({ calls }) => calls),
      nestedCalls: runs.flatMap(({ nestedCalls }) => nestedCalls),
      requests: runs.flatMap(({ requests }) => requests),
    }
  }
}
