import type { Command } from 'commander'
import { defineCheck } from './learn/check.ts'
import { defineInit, definePython, defineUpgrade } from './learn/init.ts'
import { defineRun } from './learn/run.ts'
import { defineHint, defineList, defineReset, defineSolution } from './learn/study.ts'
import { defineWatch } from './learn/watch.ts'

const SUBCOMMANDS = [
  defineInit,
  defineList,
  defineRun,
  defineCheck,
  defineWatch,
  defineHint,
  defineSolution,
  defineReset,
  definePython,
  defineUpgrade,
]

const HELP = `
Example:
  dsh-kit learn init my-course
  cd my-course
  dsh-kit learn run 01
  dsh-kit learn watch`

export function define(command: Command): void {
  command.description('Take a course on DSH that the real DSH grades, with no API key.').addHelpText('after', HELP)
  for (const add of SUBCOMMANDS) add(command)
}
