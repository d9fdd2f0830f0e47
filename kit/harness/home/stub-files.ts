import { renameSync } from 'node:fs'
import { kitModule } from '../../../files/kit-files.ts'
import type { Moment, RecordedRequest, Stubs } from '../../in-dsh/stubs.ts'
import type { Instance } from '../instance.ts'
import { Folder } from './folder.ts'
import { kitRow } from './kit-layer.ts'
import type { Launch } from './options.ts'
import { rememberSecrets } from '../../secrets/redact.ts'

export interface StubsUsed {
  /** The positions of the HTTP stubs that answered. */
  http: Set<number>
  approvals: number
  answers: number
  replay: Record<string, number>
}

/** The kit's side of the files through which DSH learns of stubs, recorded results and answers. */
export class StubFiles {
  readonly #folder: Folder
  #edition = 0
  #read = { length: 0, byEdition: new Map<number | undefined, RecordedRequest[]>() }

  constructor(instance: Instance) {
    this.#folder = new Folder(instance.root.at('kit/stubs'))
  }

  /** What a process needs to use any of these sets. With `listsCommands`, it also notes each session's commands. */
  launch(sets: Stubs[], listsCommands = false): Launch {
    const needsAnswers = sets.some(
      ({ approvals, answers, replay }) => approvals ?? answers ?? Object.keys(replay).length,
    )
    const hasStubs = sets.some(({ http }) => http.length > 0)
    const config = { answersQuestions: sets.some(({ answers }) => answers) }
    return {
      env: { DSH_KIT_STUBS: this.#folder.path },
      imports: [kitModule(hasStubs ? 'kit/in-dsh/http-stubs' : 'kit/in-dsh/network-guard')],
      patches: needsAnswers || listsCommands ? [[{ insert: [kitRow('stub-answers', config)] }]] : [],
    }
  }

  /** Gives the set's number. An earlier set stays, for the work that was begun under it. */
  set(stubs: Stubs): number {
    rememberSecrets(stubs, 'field')
    this.#folder.write(`stubs-${++this.#edition}.json`, JSON.stringify(stubs))
    this.atStep(0)
    return this.#edition
  }

  atStep(step: number): void {
    // A warm DSH may be reading, so it must never see half a file.
    const moment: Moment = { edition: this.#edition, step }
    renameSync(this.#folder.write('next.json', JSON.stringify(moment)), this.#folder.at('now.json'))
  }

  /** The outbound requests that work under a set has caused, however late, and then those of the shutdown. */
  requestsOf(edition: number = this.#edition): RecordedRequest[] {
    const text = this.#folder.read('requests.jsonl') ?? ''
    if (text.length !== this.#read.length) {
      const all: RecordedRequest[] = text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
      const byEdition = Map.groupBy(all, (request) => (request.step === undefined ? undefined : request.edition))
      this.#read = { length: text.length, byEdition }
    }
    return [edition, undefined].flatMap((key) => this.#read.byEdition.get(key) ?? [])
  }

  usedBy(edition: number): StubsUsed {
    const counts: Record<string, number> = JSON.parse(this.#folder.read(`counts-${edition}.json`) ?? '{}')
    const under = (kind: string): [string, number][] =>
      Object.entries(counts).flatMap(([key, count]) =>
        key.startsWith(`${kind} `) ? [[key.slice(kind.length + 1), count]] : [],
      )
    return {
      http: new Set(under('http').map(([index]) => Number(index))),
      approvals: counts.approvals ?? 0,
      answers: counts.answers ?? 0,
      replay: Object.fromEntries(under('replay')),
    }
  }
}
