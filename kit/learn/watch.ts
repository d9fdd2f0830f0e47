// Regrades one lesson on each save.
import { basename } from 'node:path'
import { type FSWatcher, watch } from 'chokidar'
import { KIT_BIN } from '../../files/kit-files.ts'
import { messageOf } from '../../files/errors.ts'
import type { Course } from './course/course.ts'
import type { PartOutcome } from './grading/outcome.ts'
import type { Selection } from './selection.ts'

/** An editor's save is often several events. */
const SETTLE_MS = 150
const POLL_MS = 300

/** Editors' own files, and what running a lesson by hand leaves behind. */
const NOT_WORK = /^(?:node_modules|__pycache__|\.git|\.#.*|4913)$|(?:~|\.sw[a-p]|\.tgz|\.log)$/

export interface Grading {
  outcomes: PartOutcome[]
  /** Warnings, or why there are no outcomes. */
  messages: string
}

export interface Listener {
  onStart(): void
  onEnd(grading: Grading): void
}

export interface Watching {
  poll?: boolean
  /** As the flags of `learn check`. */
  dsh?: string
  timeout?: number
}

/** Each grading is a `learn check` process, so that a new save can cut it short. */
export class Regrader {
  readonly #args: string[]
  readonly #listener: Listener
  readonly #watcher: FSWatcher
  #timer: NodeJS.Timeout | undefined
  #running: AbortController | undefined

  constructor(course: Course, { id, lesson, parts }: Selection, listener: Listener, options: Watching) {
    const { poll = false, dsh, timeout } = options
    const folder = `${course.root}/${id}`
    const part = parts.length < lesson.parts.length ? parts.flatMap(({ name }) => ['--part', name]) : []
    const flags = [...(dsh ? ['--dsh', dsh] : []), ...(timeout ? ['--timeout', String(timeout)] : [])]
    this.#args = [KIT_BIN, 'learn', 'check', id, ...part, '--dir', course.root, '--json', ...flags]
    this.#listener = listener
    this.#watcher = watch(folder, {
      ignoreInitial: true,
      ignored: (path) => NOT_WORK.test(basename(path)),
      usePolling: poll,
      interval: POLL_MS,
    })
      // The first grading waits for the watcher, or a save between the two would be missed.
      .on('ready', () => this.regrade())
      .on('all', () => this.regrade())
      .on('error', (error) => listener.onEnd({ outcomes: [], messages: `${messageOf(error)}. Try --poll.` }))
  }

  regrade(): void {
    this.#cancel()
    this.#timer = setTimeout(() => void this.#grade(), SETTLE_MS)
  }

  close(): Promise<void> {
    this.#cancel()
    return this.#watcher.close()
  }

  #cancel(): void {
    clearTimeout(this.#timer)
    this.#running?.abort()
  }

  async #grade(): Promise<void> {
    this.#running = new AbortController()
    const { signal } = this.#running
    this.#listener.onStart()
    const { execa } = await import('execa')
    const { stdout, stderr } = await execa(process.execPath, this.#args, {
      cancelSignal: signal,
      stdin: 'ignore',
      reject: false,
    })
    if (signal.aborted) return
    const outcomes = stdout.endsWith('}') ? JSON.parse(stdout).parts : []
    this.#listener.onEnd({ outcomes, messages: stderr.replace(/^dsh-kit: using DSH .*\n?/m, '') })
  }
}
