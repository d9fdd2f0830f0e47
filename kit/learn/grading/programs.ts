// Runs the learner's own programs as children of a DSH handle.
import { extname } from 'node:path'
import { compileCacheDir } from '../../../launcher/cache-dir.js'
import type { Dsh } from '../../testing/dsh.ts'
import { KIT_BIN } from '../../../files/kit-files.ts'
import type { Child } from '../../process/child.ts'
import { defaultTimeoutMs } from '../../process/deadline.ts'
import type { ProgramOptions } from '../lesson.ts'

const NODE = [process.execPath, '--disable-warning=ExperimentalWarning']
const INTERPRETERS: Record<string, string[]> = { '.sh': ['bash'], '.py': ['python3', '-B'] }

export async function startProgram(dsh: Dsh, path: string, options: ProgramOptions = {}): Promise<Child> {
  const { args = [], cwd, stdin, timeoutMs, shell = extname(path) === '.sh' } = options
  dsh.instance.addCommand('dsh-kit', [process.execPath, KIT_BIN])
  const env = {
    ...(shell && (await dsh.shell(shell === true ? {} : shell))),
    DSH_KIT_TIMEOUT: String(defaultTimeoutMs() / 1000),
    NODE_COMPILE_CACHE: compileCacheDir(),
    ...options.env,
  }
  const [command = '', ...flags] = INTERPRETERS[extname(path)] ?? NODE
  return dsh.spawn({ command, args: [...flags, path, ...args], cwd, env }, { stdin, timeoutMs })
}
