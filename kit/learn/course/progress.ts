import { existsSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { lock } from 'proper-lockfile'
import { z } from 'zod'
import { messageOf } from '../../../files/errors.ts'
import { shownPath, writeText } from '../../../files/files.ts'
import { type Course, STATE_FOLDER } from './course.ts'

const FORMAT = 1
/** The second holds the same, and takes over when the first is damaged. */
const COPIES = ['progress.json', 'progress.spare.json']
/** A lock left by a killed kit goes stale well within the retries. */
const LOCKING = { stale: 2000, retries: { retries: 50, minTimeout: 100, maxTimeout: 100 } }

// Loose, so that what another version of the kit wrote is written back as it was.
const partSchema = z.looseObject({ done: z.boolean().optional(), hints: z.int().min(0).optional() })
const progressSchema = z.looseObject({ format: z.int().min(1), parts: z.record(z.string(), partSchema) })
const newerSchema = z.object({ format: z.number().gt(FORMAT) })

type Saved = z.output<typeof progressSchema>
export type PartProgress = z.output<typeof partSchema>

/** Which parts are done, and how many hints were shown. No fault in the file stops a command. */
export class Progress {
  readonly #course: Course
  readonly #warn: (message: string) => void
  #saved: Saved

  constructor(course: Course, warn: (message: string) => void) {
    this.#course = course
    this.#warn = warn
    this.#saved = this.#read().saved
  }

  of(lesson: string, part: string): PartProgress {
    return this.#saved.parts[`${lesson}/${part}`] ?? {}
  }

  /** Changes the named parts of one lesson, on top of whatever another process has saved meanwhile. */
  async update(lesson: string, changes: Record<string, PartProgress>): Promise<void> {
    const apply = (): void => {
      for (const [part, change] of Object.entries(changes)) {
        this.#saved.parts[`${lesson}/${part}`] = { ...this.of(lesson, part), ...change }
      }
    }
    apply()
    if (!this.#course.isLearners) return
    try {
      // Nothing is awaited while the lock is held, so it cannot be found compromised.
      const release = await lock(this.#path(''), { ...LOCKING, lockfilePath: this.#path('lock') })
      try {
        this.#rewrite(apply)
      } finally {
        await release()
      }
    } catch (error) {
      this.#warn(`progress was not saved: ${messageOf(error)}`)
    }
  }

  #rewrite(apply: () => void): void {
    const { saved, damaged, isNewer } = this.#read()
    if (isNewer) throw new Error(`a newer dsh-kit wrote ${shownPath(this.#path(''))}. It is left as it is. Upgrade.`)
    for (const path of damaged) {
      const aside = `${path}.damaged-${Date.now()}`
      renameSync(path, aside)
      this.#warn(`${shownPath(path)} was damaged, and is kept as ${shownPath(aside)}. Check your progress with "list".`)
    }
    this.#saved = saved
    apply()
    for (const name of COPIES) writeText(this.#path(name), `${JSON.stringify(saved, null, 2)}\n`)
  }

  #read(): { saved: Saved; damaged: string[]; isNewer: boolean } {
    const copies = COPIES.map((name) => this.#path(name))
      .filter((path) => existsSync(path))
      .map((path) => ({ path, data: readJson(path) }))
      .map((copy) => ({ ...copy, saved: progressSchema.safeParse(copy.data).data }))
    return {
      saved: copies.find(({ saved }) => saved)?.saved ?? { format: FORMAT, parts: {} },
      damaged: copies.filter(({ saved }) => !saved).map(({ path }) => path),
      isNewer: copies.some(({ data }) => newerSchema.safeParse(data).success),
    }
  }

  #path(name: string): string {
    return join(this.#course.root, STATE_FOLDER, name)
  }
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)))
  } catch {
    return undefined
  }
}
