// Runs the learner's own programs as children of a DSH handle.
import { extname } from 'node:path'
import { KIT_BIN } from '../../../files/kit-files.ts'
import { compileCacheDir } from '../../../launcher/cache-dir.js'
import { WATCH_VARIABLE } from '../../harness/drivers/sdk-launch.ts'
import { kitRow } from '../../harness/home/kit-layer.ts'
import type { Child } from '../../process/child.ts'
import { defaultTimeoutMs } from '../../process/deadline.ts'
import type { Dsh } from '../../testing/dsh.ts'
import type { ProgramOptions } from '../lesson.ts'
import { WATCHES } from './own-errors.ts'
import { WITHOUT_ACCOUNTS, withoutIdleRows } from './idle-rows.ts'

const NODE = [process.execPath, '--disable-warning=ExperimentalWarning']
const INTERPRETERS: Record<string, string[]> = { '.sh': ['bash'], '.py': ['python3', '-B'] }

export async function startProgram(dsh: Dsh, path: string, options: ProgramOptions = {}): Promise<Child> {
  const { args = [], cwd, stdin, timeoutMs, interpreter, shell = extname(path) === '.sh' } = options
  dsh.instance.addCommand('dsh-kit', [process.execPath, KIT_BIN])
  const env = {
    ...(shell && (await dsh.shell(shell === true ? {} : shell))),
    DSH_KIT_TIMEOUT: String(defaultTimeoutMs() / 1000),
    NODE_COMPILE_CACHE: compileCacheDir(),
    [WATCH_VARIABLE]: watchOfSdk(dsh),
    ...options.env,
  }
  const [command = '', ...flags] = INTERPRETERS[extname(path)] ?? NODE
  return dsh.spawn({ command: interpreter ?? command, args: [...flags, path, ...args], cwd, env }, { stdin, timeoutMs })
}

/** Lets the grader see the rows of a DSH that the program starts through `sdkLaunch`. Nothing in it resolves otherwise. */
function watchOfSdk({ instance }: Dsh): string {
  const layers = {
    sdk: [
      instance.patchFile([{ insert: [kitRow('row-watch')] }, ...withoutIdleRows(instance.line), ...WITHOUT_ACCOUNTS]),
    ],
  }
  const { env } = instance.plan([], { aids: false, exitGuard: false, imports: WATCHES }, { layers }).command
  const { NODE_OPTIONS, NODE_COMPILE_CACHE, DSH_KIT_SETTINGS } = env
  return JSON.stringify({ NODE_OPTIONS, NODE_COMPILE_CACHE, DSH_KIT_SETTINGS })
}
