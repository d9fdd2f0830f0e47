import { CommanderError } from 'commander'
import { EnvironmentError, InputError } from '../files/errors.ts'
import { guardOutput } from '../kit/process/output.ts'
import { redact } from '../kit/secrets/redact.ts'

/** Does a command's work. What it throws becomes a message and an exit code. */
export async function runCommand(work: () => Promise<unknown>): Promise<void> {
  guardOutput((stream, { message }) => {
    if (stream === 'stdout') console.error(`dsh-kit: cannot write all of the output: ${message}`)
    process.once('exit', (code) => void (process.exitCode = code || 3))
  })
  await work().catch((error: unknown) => {
    process.exitCode = exitCodeFor(error)
  })
}

export function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
  const expected = error instanceof InputError || error instanceof EnvironmentError
  const text = expected ? error.message : error instanceof Error ? error.stack : error
  console.error(redact(`dsh-kit: ${String(text)}`))
  return error instanceof InputError ? 2 : 3
}
