import { renameSync } from 'node:fs'
import { Folder } from './folder.ts'
import { kitRow } from './kit-layer.ts'
import type { Instance } from '../instance.ts'
import type { Launch } from './options.ts'
import { kitModule } from '../../../files/kit-files.ts'
import type { HttpRequest, Progress, Stubs } from '../../in-dsh/stubs.ts'

/** The kit's side of the files through which DSH learns of stubs, recorded results and approvals. */
export class StubFiles {
  readonly #folder: Folder
  #edition = 0

  constructor(instance: Instance) {
    this.#folder = new Folder(instance.root.at('kit/stubs'))
  }

  /** What a process needs to play any of these stages. */
  launch(stages: Stubs[]): Launch {
    const needsAnswers = stages.some(({ approvals, replay }) => approvals || Object.keys(replay).length > 0)
    const hasStubs = stages.some(({ http }) => http.length > 0)
    return {
      env: { DSH_KIT_STUBS: this.#folder.path },
      imports: [kitModule(hasStubs ? 'kit/in-dsh/http-stubs' : 'kit/in-dsh/network-guard')],
      patches: needsAnswers ? [[{ insert: [kitRow('stub-answers')] }]] : [],
    }
  }

  set(stage: Stubs): void {
    this.#replace('stubs.json', stage)
    this.#replace('progress.json', { edition: ++this.#edition, counts: {} } satisfies Progress)
  }

  /** The outbound requests since the last call. */
  takeRequests(): HttpRequest[] {
    if (!this.#folder.has('requests.jsonl')) return []
    renameSync(this.#folder.at('requests.jsonl'), this.#folder.at('taken.jsonl'))
    const lines = this.#folder.read('taken.jsonl')?.split('\n') ?? []
    return lines.slice(0, -1).map((line) => JSON.parse(line))
  }

  /** A warm DSH may be reading, so it must never see half a file. */
  #replace(name: string, value: unknown): void {
    renameSync(this.#folder.write('next.json', JSON.stringify(value)), this.#folder.at(name))
  }
}
