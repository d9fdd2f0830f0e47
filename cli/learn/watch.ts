import { AsyncResource } from 'node:async_hooks'
import { emitKeypressEvents, type Key } from 'node:readline'
import type { Command } from 'commander'
import { messageOf } from '../../files/errors.ts'
import { type Course, lessonFolder } from '../../kit/learn/course/course.ts'
import { Progress } from '../../kit/learn/course/progress.ts'
import { revealHint } from '../../kit/learn/hints.ts'
import { allLessons, partAtHand, type Selection } from '../../kit/learn/selection.ts'
import { renderHints } from '../../kit/learn/views/hints.ts'
import { renderBar, renderList } from '../../kit/learn/views/standing.ts'
import { renderScreen, type Screen } from '../../kit/learn/views/watch-screen.ts'
import { Regrader } from '../../kit/learn/watch.ts'
import type { RuntimeOptions } from '../runtime-option.ts'
import * as shared from './context.ts'

const CLEAR = '\u001b[H\u001b[2J'

type WatchOptions = shared.LessonOptions & RuntimeOptions & { poll?: boolean }

export function defineWatch(learn: Command): void {
  const command = shared.subcommand(learn, 'watch', 'Regrade a lesson each time you save.', [
    'watch',
    'watch 03 --poll',
  ])
  shared.addLessonArguments(command).option('--poll', 'look for changes on a timer, for a mount with no change events')
  shared.addGradingOptions(command).action(async (word: string | undefined, options: WatchOptions) => {
    const { course, selection } = await shared.contextOf(word, options)
    await shared.onGradingRuntime(course, selection.id, options, async () => {
      const session = new Session(course, await allLessons(course), selection, options)
      await readKeys(AsyncResource.bind((key) => session.press(key)))
      await session.close()
    })
  })
}

class Session {
  readonly #course: Course
  readonly #lessons: Selection[]
  readonly #options: WatchOptions
  #screen!: Omit<Screen, 'bar'>
  #regrader!: Regrader

  constructor(course: Course, lessons: Selection[], first: Selection, options: WatchOptions) {
    this.#course = course
    this.#lessons = lessons
    this.#options = options
    this.#open(first)
  }

  async press(key: string): Promise<void> {
    try {
      if (key === 'r') this.#regrader.regrade()
      if (key === 'l') this.#show({ aside: renderList(this.#lessons, this.#progress(), shared.paint) })
      if (key === 'n') await this.#next()
      if (key === 'h') await this.#hint()
    } catch (error) {
      this.#show({ aside: messageOf(error) })
    }
  }

  close(): Promise<void> {
    return this.#regrader.close()
  }

  async #hint(): Promise<void> {
    const { selection, grading } = this.#screen
    const part = grading?.outcomes.length ? partAtHand(selection, grading.outcomes) : undefined
    const revealed = await revealHint(this.#progress(), part ? { ...selection, parts: [part] } : selection)
    this.#show({ aside: renderHints(selection, revealed, shared.paint) })
  }

  async #next(): Promise<void> {
    const { selection } = this.#screen
    const { id, lesson, parts } = selection
    const nextPart = lesson.parts[lesson.parts.findLastIndex((part) => parts.includes(part)) + 1]
    const next = nextPart ? { ...selection, parts: [nextPart] } : this.#lessons.find((other) => other.id > id)
    if (!next) return this.#show({ aside: 'This is the last lesson.' })
    const previous = this.#regrader
    this.#open(next)
    await previous.close()
  }

  #open(selection: Selection): void {
    const folder = lessonFolder(this.#course, selection.id)
    this.#screen = { selection, folder, grading: undefined, isGrading: true, aside: undefined }
    this.#regrader = new Regrader(
      this.#course,
      selection,
      {
        onStart: () => this.#show({ isGrading: true }),
        onEnd: (grading) => this.#show({ grading, isGrading: false, aside: undefined }),
      },
      this.#options,
    )
  }

  #show(change: Partial<Screen>): void {
    this.#screen = { ...this.#screen, ...change }
    const { isTTY } = process.stdout
    // In a log, the last outcome is not repeated while the next is on its way.
    if (!isTTY && change.isGrading) return
    const bar = renderBar(this.#lessons, this.#progress(), shared.paint)
    shared.print(`${isTTY ? CLEAR : '\n'}${renderScreen({ ...this.#screen, bar }, shared.paint)}`)
  }

  /** Read anew each time, since the grading process writes it. */
  #progress(): Progress {
    return new Progress(this.#course, shared.warn)
  }
}

/** Until q, Ctrl-C or Ctrl-D. With no stdin there are no keys, and the watch goes on until it is signalled. */
async function readKeys(onKey: (key: string) => Promise<void>): Promise<void> {
  const { stdin } = process
  emitKeypressEvents(stdin)
  if (stdin.isTTY) stdin.setRawMode(true)
  let handled = Promise.resolve()
  await new Promise<void>((quit) => {
    stdin.on('keypress', (_text, { name = '', ctrl }: Key) => {
      if (name === 'q' || (ctrl && ['c', 'd'].includes(name))) quit()
      else handled = handled.then(() => onKey(name))
    })
  })
  if (stdin.isTTY) stdin.setRawMode(false)
  stdin.destroy()
  await handled
}
