import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Dsh } from '../../../kit/testing/dsh.ts'
import { tail } from '../../../kit/process/errors.ts'
import type { JsonObject } from '../../support/automation/json-lines.ts'

/** Runs a Python program that reads one JSON value from stdin and prints one. */
export async function runPython(
  dsh: Dsh,
  program: string,
  input: object,
  env: Record<string, string>,
): Promise<JsonObject> {
  // A run has a home folder of its own, so Python must be told where the user's packages are.
  const { PYTHONPATH = '', PYTHONUSERBASE = join(homedir(), '.local') } = process.env
  const python = { command: 'python3', args: ['-c', program], env: { ...env, PYTHONPATH, PYTHONUSERBASE } }
  const { exit, stdout, stderr } = await dsh.spawn(python, { stdin: JSON.stringify(input) }).exited()
  if (exit !== 0) throw new Error(`Python exited with code ${exit}:\n${tail(stderr)}`)
  return JSON.parse(stdout)
}
