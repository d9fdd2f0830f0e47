import { redact } from '../secrets/redact.ts'

const TAIL_LINES = 25
const TAIL_CHARACTERS = 4000

/** How a process that the kit was waiting on went wrong. */
export type Mishap = 'exited' | 'timed-out' | 'flooded'

/** A process failed the kit's wait on it. The message gives its fate, the command, then the end of stderr. */
export class ProcessError extends Error {
  override readonly name = 'ProcessError'
  readonly mishap: Mishap
  /** What became of it, as the rest of a sentence: `was killed: …`. */
  readonly fate: string
  readonly stderr: string

  constructor(mishap: Mishap, fate: string, { command, stderr }: { command: string; stderr: string }) {
    const end = tail(stderr)
    super(redact(`The process ${fate}\ncommand: ${command}\n${end ? `end of stderr:\n${end}` : 'stderr was empty'}`))
    this.mishap = mishap
    this.fate = redact(fate)
    this.stderr = stderr
  }
}

/** The last lines of some output, less the stack frames that would crowd out the message. */
export function tail(output: string): string {
  const lines = redact(output.slice(-TAIL_CHARACTERS * 16)).split('\n')
  const telling = lines.filter(
    (line) => line.trim() !== '' && !/^\s+(?:at .*(?::\d+:\d+|\))|\.\.\. \d+ lines matching)/.test(line),
  )
  return telling.slice(-TAIL_LINES).join('\n').slice(-TAIL_CHARACTERS)
}
