import type { Command } from 'commander'
import { shellQuote } from '../../kit/process/command.ts'
import { InputError } from '../../files/errors.ts'
import { shownPath } from '../../files/files.ts'
import { lessonFolder } from '../../kit/learn/course/course.ts'
import { commandFor, runDemo } from '../../kit/learn/demo.ts'
import { renderTranscript } from '../../kit/learn/views/transcript.ts'
import { printable } from '../../files/text.ts'
import { redact } from '../../kit/secrets/redact.ts'
import type { RuntimeOptions } from '../runtime-option.ts'
import * as shared from './context.ts'

export function defineRun(learn: Command): void {
  const description = "Run one real turn with a lesson's files, and show what the model was sent and what it did."
  const command = shared.addLessonArguments(shared.subcommand(learn, 'run', description, ['run 01']), { parts: false })
  shared.addGradingOptions(command).action(run)
}

async function run(word: string | undefined, options: shared.LessonOptions & RuntimeOptions): Promise<void> {
  const { course, selection } = await shared.contextOf(word, options)
  const folder = lessonFolder(course, selection.id)
  const readme = shownPath(`${folder}/README.md`)
  const { demo } = selection.lesson
  if (!demo) throw new InputError(`lesson ${selection.id} is not one turn. ${readme} shows how to run it by hand.`)

  const {
    run,
    problem = '',
    asTheirs,
  } = await shared.onGradingRuntime(course, selection.id, options, (runtime) => runDemo(folder, demo, runtime))
  const told = [run && renderTranscript(run, shared.paint), printable(problem)].filter(Boolean).join('\n\n')
  console.log(redact(asTheirs(told)))
  const goThere = shownPath(folder) === '.' ? '' : `  cd ${shellQuote(shownPath(folder))}\n`
  console.log(`\n${shared.paint('bold', 'The same by hand')} (DSH is real; the model is the script ${demo.script})`)
  console.log(`${goThere}  ${commandFor(demo)}\n\nNext: follow ${readme}, with "dsh-kit learn watch" running.`)
  process.exitCode = run?.exit === 0 && !problem ? 0 : 1
}
