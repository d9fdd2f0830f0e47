// What the subcommands of `learn` share.
import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Runtime } from '../../kit/runtimes/runtime.ts'
import { InputError } from '../../files/errors.ts'
import { LESSONS } from '../../kit/learn/edition.ts'
import { type Course, dshFor, findCourse } from '../../kit/learn/course/course.ts'
import { Progress } from '../../kit/learn/course/progress.ts'
import { select, type Selection } from '../../kit/learn/selection.ts'
import { fit } from '../../kit/learn/views/fit.ts'
import { paintFor } from '../../kit/report/terminal/paint.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime } from '../runtime-option.ts'

/** Shorter than other commands' deadline, since a learner is watching. */
const TIMEOUT_SECONDS = 15

export interface LessonOptions {
  dir?: string
  part?: string
}

export interface Context {
  course: Course
  progress: Progress
  selection: Selection
}

export const paint = paintFor(process.stdout)

export function subcommand(learn: Command, name: string, description: string, examples: string[]): Command {
  const help = examples.map((example) => `  dsh-kit learn ${example}`).join('\n')
  return learn.command(name).description(description).addHelpText('after', `\nExample:\n${help}`)
}

export function addDirOption(command: Command): Command {
  return command.option('--dir <folder>', 'the course (default: the one that holds the current folder)')
}

export function addLessonArguments(command: Command, { parts = true } = {}): Command {
  command.argument('[lesson]', "a number or a name (default: this folder's lesson, else the first not done)")
  if (parts) command.option('--part <part>', 'one part, by number or name; 09.2 is short for 09 --part 2')
  return addDirOption(command)
}

export function addGradingOptions(command: Command): Command {
  addRuntimeOptions(command)
  const timeout = command.options.find(({ long }) => long === '--timeout')
  if (timeout) timeout.description = `the deadline of each wait on your code (default: ${TIMEOUT_SECONDS})`
  return command
}

export function onGradingRuntime<Value>(
  course: Course,
  id: string,
  options: RuntimeOptions,
  work: (runtime: Runtime) => Value,
): Promise<Awaited<Value>> {
  const { dsh, hint } = options.dsh ? { dsh: options.dsh } : dshFor(course, id)
  if (hint) console.error(`dsh-kit: note: ${hint}`)
  return onRuntime({ timeout: TIMEOUT_SECONDS, ...options, dsh }, work)
}

export function print(text: string): void {
  console.log(fit(text, process.stdout.columns))
}

export function warn(message: string): void {
  console.error(`dsh-kit: warning: ${message}`)
}

export async function contextOf(
  word: string | undefined,
  options: LessonOptions,
  { needsCourse = true } = {},
): Promise<Context> {
  const course = findCourse(options.dir) ?? (needsCourse ? undefined : findCourse(LESSONS))
  if (!course) {
    throw new InputError(
      `there is no course in ${resolve(options.dir ?? '.')} or above it. Go to your course's folder, or make one: dsh-kit learn init my-course`,
    )
  }
  const progress = new Progress(course, warn)
  return { course, progress, selection: await select(course, progress, word, options.part) }
}
