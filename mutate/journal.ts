// What a run has found so far. Each entry is a line of its own, so a run that is ended goes on where it stopped.
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { readText } from '../files/files.ts'
import type { Probe } from './probes.ts'
import type { Mutant } from './sample.ts'

export type Verdict = 'caught' | 'survived' | 'not reached' | 'stops the boot'

type Entry =
  | { files: string[] }
  | { probe: string; reach: string }
  | { probe: string; passedWith: string[] }
  | { mutant: string; verdict: Verdict; by?: string }

const MOST_BYTES = 2 ** 28

/** It reads the files of all shards in the folder, and adds to its own. */
export class Journal {
  /** The runtime's files that the stock profiles load. */
  files: string[] | undefined
  readonly #file: string
  readonly #reach = new Map<string, Buffer>()
  readonly #passes = new Set<string>()
  readonly #verdicts = new Map<string, { verdict: Verdict; by?: string }>()

  constructor(folder: string, shard: string) {
    mkdirSync(folder, { recursive: true })
    this.#file = join(folder, `${shard}.jsonl`)
    for (const file of globSync('*.jsonl', { cwd: folder, absolute: true }).toSorted())
      for (const line of readText(file, MOST_BYTES).split('\n')) if (line.endsWith('}')) this.#take(JSON.parse(line))
  }

  reachOf({ name }: Probe): Buffer | undefined {
    return this.#reach.get(name)
  }

  /** Whether it passes with no mutant. One that does not is noted as reaching nothing. */
  isUsable(probe: Probe): boolean {
    return this.reachOf(probe)?.some(Boolean) ?? false
  }

  hasPassed({ name }: Probe, { id }: Mutant): boolean {
    return this.#passes.has(`${name} ${id}`)
  }

  verdictOn({ id }: Mutant): { verdict: Verdict; by?: string } | undefined {
    return this.#verdicts.get(id)
  }

  noteFiles(files: string[]): void {
    this.#add({ files })
  }

  noteReach({ name }: Probe, bits: Buffer): void {
    this.#add({ probe: name, reach: bits.toString('base64') })
  }

  notePass({ name }: Probe, mutants: Mutant[]): void {
    this.#add({ probe: name, passedWith: mutants.map(({ id }) => id) })
  }

  noteVerdict({ id }: Mutant, verdict: Verdict, by?: string): void {
    this.#add({ mutant: id, verdict, by })
  }

  /** The line break comes first, so that a line that was cut short spoils no other. */
  #add(entry: Entry): void {
    appendFileSync(this.#file, `\n${JSON.stringify(entry)}`)
    this.#take(entry)
  }

  #take(entry: Entry): void {
    if ('files' in entry) this.files = entry.files
    else if ('reach' in entry) this.#reach.set(entry.probe, Buffer.from(entry.reach, 'base64'))
    else if ('passedWith' in entry) for (const id of entry.passedWith) this.#passes.add(`${entry.probe} ${id}`)
    else this.#verdicts.set(entry.mutant, entry)
  }
}
