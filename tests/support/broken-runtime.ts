import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { tempFolder } from '../../kit/process/temp.ts'
import { installLocked } from '../../kit/runtimes/install-locked.ts'
import { dshKit } from './cli.ts'

/** A copy of the locked runtime, made of hard links. Declare it with `using`. */
export async function copyOfRuntime(version) {
  const original = await installLocked(version)
  const folder = tempFolder('.copy', dirname(dirname(original)))
  await execa('cp', ['-al', `${original}/.`, folder.path])
  const at = (file) => join(folder.path, 'node_modules', '@deepseek-ai', file)
  return {
    path: folder.path,
    at,
    /** `file` is below @deepseek-ai/. It throws if `from` is not in it. */
    edit({ file, from, to }) {
      const before = readFileSync(at(file), 'utf8')
      const after = before.replace(from, () => to)
      if (after === before) throw new Error(`${file} does not hold ${from}`)
      // Writing through the link would change the original too.
      rmSync(at(file))
      writeFileSync(at(file), after)
    },
    [Symbol.dispose]: () => folder.remove(),
  }
}

/** Runs `verify AREA` on a copy of DSH with one replacement in its own code. */
export async function verifyBroken(area, change, flags = []) {
  using copy = await copyOfRuntime()
  copy.edit(change)
  const { exitCode, stdout, stderr } = await dshKit(['verify', area, '--dsh', copy.path, '--json', '-', ...flags])
  const { results = [] } = JSON.parse(stdout || '{}')
  const idsWith = (status) => results.filter((result) => result.status === status).map(({ id }) => id)
  return { exitCode, failed: idsWith('fail'), unsupported: idsWith('unsupported'), output: stderr }
}
