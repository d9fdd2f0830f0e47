import { resolve } from 'node:path'
import type { Command } from 'commander'
import { counted } from '../../files/text.ts'
import { NEWEST } from '../../kit/harness/lines/index.ts'
import { courseAt, dshFor, howToMove } from '../../kit/learn/course/course.ts'
import { initCourse, recordFor } from '../../kit/learn/course/init.ts'
import { upgradeCourse } from '../../kit/learn/course/upgrade.ts'
import { shellQuote } from '../../kit/process/command.ts'
import { chooseDsh } from '../../kit/runtimes/choose.ts'
import { LOCKED } from '../../kit/runtimes/locks.ts'
import { addRuntimeOptions, onRuntime, type RuntimeOptions } from '../runtime-option.ts'
import {
  addDirOption,
  addGradingOptions,
  contextOf,
  type LessonOptions,
  onGradingRuntime,
  subcommand,
} from './context.ts'
import { EnvironmentError } from '../../files/errors.ts'
import { pythonSdk } from '../../kit/runtimes/python-sdk.ts'

export function defineInit(learn: Command): void {
  const description = 'Copy the exercises into a folder of your own. It never overwrites a file.'
  const command = subcommand(learn, 'init', description, ['init my-course'])
  addRuntimeOptions(command.argument('<dir>', 'a new folder, or a course to bring up to date'))
  command.action(async (dir: string, options: RuntimeOptions) => {
    const course = courseAt(resolve(dir))
    const dsh = options.dsh ?? (course ? dshFor(course, '') : chooseDsh({ stance: 'newest' })).dsh
    const { added, kept, edition } = await onRuntime({ ...options, dsh }, (runtime) =>
      initCourse(dir, runtime, recordFor(runtime, dsh)),
    )
    const keptNote = kept > 0 ? `; kept ${counted(kept, 'file')} already there` : ''
    const older = `\n\nLessons 01 to 13 of this course are for DSH ${edition}, and are graded there. Later ones are graded on ${LOCKED[0]}.\n${howToMove(dir)}`
    console.log(`Added ${counted(added, 'file')} to ${dir}${keptNote}.${edition === NEWEST ? '' : older}

Next:
  cd ${shellQuote(dir)}
  export PATH="$PWD/node_modules/.bin:$PATH"   # gives you dsh-kit, and a Node that runs TypeScript
  dsh-kit learn run 01`)
  })
}

export function definePython(learn: Command): void {
  const description = 'Print the path of a Python that has the official SDK, which lesson 09 uses.'
  const command = addDirOption(subcommand(learn, 'python', description, ['python']))
  addGradingOptions(command).action(async (options: LessonOptions & RuntimeOptions) => {
    const { course } = await contextOf(undefined, options)
    const sdk = await onGradingRuntime(course, '', options, pythonSdk)
    if (!sdk)
      throw new EnvironmentError('the official Python SDK needs Python 3.10 or later, and a DSH of 0.2 or later.')
    console.log(sdk.python)
  })
}

export function defineUpgrade(learn: Command): void {
  const description = `Move a course to DSH ${LOCKED[0]}. Your progress stays, and so does each file that you changed.`
  addDirOption(subcommand(learn, 'upgrade', description, ['upgrade'])).action(async (options: LessonOptions) => {
    const { course } = await contextOf(undefined, options)
    const { replaced, toPort } = await onRuntime({ dsh: LOCKED[0] }, (runtime) => upgradeCourse(course, runtime))
    console.log(`The course is on DSH ${LOCKED[0]}. Replaced ${counted(replaced, 'file')} that you had not changed.`)
    if (toPort.length === 0) return
    console.log(`
You changed these, and DSH ${LOCKED[0]} needs them otherwise. They are as you left them:
${toPort.map((name) => `  ${name}`).join('\n')}

Port each with the help of its README, or take the new exercise, which backs yours up: dsh-kit learn reset ${toPort[0]?.slice(0, 2)}`)
  })
}
