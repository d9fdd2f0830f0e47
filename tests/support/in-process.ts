import { format } from 'node:util'
import { vi } from 'vitest'
import { exitCodeFor } from '../../cli/exit.ts'
import { programFor } from '../../cli/program.ts'
import { BIN } from './cli.ts'

let isBusy = false

/**
 * As `dshKit`, but in this process, which spares a start: for a refusal or a listing, where the process is not the
 * subject. It borrows the working folder and the output, so no concurrent test may call it.
 */
export async function dshKitHere(args, { cwd = '.' } = {}) {
  if (isBusy) throw new Error('two commands cannot run in this process at once')
  isBusy = true
  const said = { stdout: '', stderr: '', all: '' }
  const note = (name, text) => {
    for (const key of [name, 'all']) said[key] += text
    return true
  }
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => note('stdout', text)),
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => note('stderr', text)),
    vi.spyOn(console, 'log').mockImplementation((...parts) => note('stdout', `${format(...parts)}\n`)),
    vi.spyOn(console, 'error').mockImplementation((...parts) => note('stderr', `${format(...parts)}\n`)),
  ]
  const [before, argv] = [process.cwd(), process.argv]
  try {
    process.argv = [process.execPath, BIN, ...args]
    process.chdir(cwd)
    const parsing = (await programFor(args)).parseAsync(args, { from: 'user' })
    const exitCode = await parsing.then(() => process.exitCode ?? 0, exitCodeFor)
    const [stdout, stderr, all] = Object.values(said).map((text) => text.replace(/\n$/, ''))
    return { exitCode, stdout, stderr, all }
  } finally {
    for (const spy of spies) spy.mockRestore()
    process.chdir(before)
    process.argv = argv
    process.exitCode = undefined
    isBusy = false
  }
}
