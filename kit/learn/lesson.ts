import type { Capability } from '../harness/capabilities.ts'
import type { Launch } from '../harness/home/options.ts'
import type { Line } from '../harness/lines/line.ts'
import type { Child, Exit } from '../process/child.ts'
import type { Run } from '../harness/run.ts'
import type { Assertions } from '../testing/checks.ts'
import type { Dsh, DshOptions } from '../testing/dsh.ts'
import type { Random } from './grading/random.ts'

/** The default export of a lesson's `verify.ts`. */
export interface Lesson {
  title: string
  parts: Part[]
  /** The turn that `learn run` shows. */
  demo?: Demo
}

/** File names are relative to the lesson's folder. */
export interface Demo {
  task: string
  /** A model script. */
  script: string
  patches: string[]
  wire?: Launch['wire']
}

/** A piece of a lesson that can be checked alone. Parts run side by side and share nothing. */
export interface Part<Step extends string = string> {
  /** Names the part for `--part`, in `hints.md` and in saved progress, so it never changes. */
  name: string
  title: string
  /** The learner's files, the main one first. */
  edit: string[]
  /** Without one of these, the part is reported as not run. */
  needs?: Capability[]
  /** For each step's id, what holds once it is done. They are listed in this order. */
  steps: Record<Step, string>
  grade(grader: Grader<Step>): Promise<void>
}

export interface ProgramOptions {
  args?: string[]
  env?: Record<string, string>
  /** The default is the handle's workspace. */
  cwd?: string
  /** Text to pipe in, or `true` to leave stdin open. */
  stdin?: string | true
  timeoutMs?: number
  /** The program that runs the file, in place of the usual one. */
  interpreter?: string
  /** Puts `dsh` and `pnpm` on PATH, as `dsh.shell()` does. The default is true for a `.sh` file. */
  shell?: boolean | Launch
}

export interface Grader<Step extends string = string> {
  /** A throwaway copy of the learner's lesson folder, in which their imports resolve. */
  folder: string
  /** What differs between lines of DSH. */
  line: Line
  random: Random
  /** The deadline of one wait: 15 seconds, or the learner's `--timeout`. */
  timeoutMs: number
  /** The path of a file in `folder`. A missing one ends the part with a plain message. */
  file(name: string): string
  /** The path of the lesson's own `probes/NAME.ts`, in a form that DSH can load. */
  probe(name: string): string
  /** As `openDsh`, and closed for you. A row that DSH leaves out ends the part, unless `leavesOut` has its id. */
  open(options?: DshOptions & { leavesOut?: string[] }): Promise<Dsh>
  /** Checks for one step, which is done if it has at least one and all hold. `advice` is shown with a failure. */
  step(id: Step, advice?: string): Assertions
  /** Gives the run back, unless DSH never began its turn: then it ends the part and says why. */
  booted(run: Run): Run
  /** Starts a learner's `.ts`, `.js`, `.sh` or `.py` file with the handle's home, model and deadlines. */
  start(dsh: Dsh, name: string, options?: ProgramOptions): Promise<Child>
  /** As `start`, to its end. A program that cannot even be loaded ends the part and says why. */
  run(dsh: Dsh, name: string, options?: ProgramOptions): Promise<Exit>
  /** Whether every scenario in a `*.dsh.yaml` file of `folder` passes. */
  scenariosPass(name: string): Promise<boolean>
  /** Something for the learner to know that is no failure. */
  note(text: string): void
}

export function defineLesson(lesson: Lesson): Lesson {
  return lesson
}

/** Ties the ids that `grade` may use to the keys of `steps`. */
export function definePart<Step extends string>(part: Part<Step>): Part {
  return part
}
