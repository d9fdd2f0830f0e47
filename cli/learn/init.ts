import type { Command } from 'commander'
import { shellQuote } from '../../kit/process/command.ts'
import { initCourse } from '../../kit/learn/course/init.ts'
import { counted } from '../../files/text.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime } from '../runtime-option.ts'
import { subcommand } from './context.ts'

export function defineInit(learn: Command): void {
  const description = 'Copy the exercises into a folder of your own. It never overwrites a file.'
  const command = subcommand(learn, 'init', description, ['init my-course'])
  addRuntimeOptions(command.argument('<dir>', 'a new folder, or a course to bring up to date'))
  command.action(async (dir: string, options: RuntimeOptions) => {
    const { added, kept } = await onRuntime(options, (runtime) => initCourse(dir, runtime))
    const keptNote = kept > 0 ? `; kept ${counted(kept, 'file')} already there` : ''
    console.log(`Added ${counted(added, 'file')} to ${dir}${keptNote}.

Next:
  cd ${shellQuote(dir)}
  export PATH="$PWD/node_modules/.bin:$PATH"   # gives you dsh-kit, and a Node that runs TypeScript
  dsh-kit learn run 01`)
  })
}
