// A command, such as pnpm's wrapper or a Python environment's, does not say where DSH is. Node does, once it is started.
import { existsSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isRunnable } from '../process/system.ts'
import { tempFolder } from '../process/temp.ts'

const DEADLINE_MS = 30_000
const PRELOAD = `
const isPacked = require('node:sea').isSea()
require('node:fs').writeSync(1, '\\n' + (isPacked ? 'packed ' + process.execPath : 'script ' + process.argv[1]) + '\\n')
if (isPacked) process.exit()`

/** The scripts that a command gives to Node, and the wheel's executable if it is or starts one. */
export async function startedBy(command: string): Promise<{ scripts: string[]; packed?: string }> {
  if (!isRunnable(command)) return { scripts: [] }
  const home = tempFolder('locate')
  const preload = join(home.path, 'tell.cjs')
  writeFileSync(preload, PRELOAD)
  const { PATH, APPDATA, PYTHONPATH, PYTHONUSERBASE = dirname(dirname(command)) } = process.env
  const env = {
    ...home.ownerEnv(),
    PATH,
    APPDATA,
    HOME: home.path,
    DSH_HOME: home.path,
    DSH_TELEMETRY_DISABLED: '1',
    NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
    PYTHONPATH,
    PYTHONUSERBASE,
    PYTHONDONTWRITEBYTECODE: '1',
  }
  const options = { env, extendEnv: false, stdin: 'ignore', reject: false, timeout: DEADLINE_MS } as const
  const { execa } = await import('execa')
  const { stdout = '' } = await execa(command, ['--version'], options)
  home.remove()
  const told = (kind: string): string[] =>
    [...stdout.matchAll(new RegExp(`^${kind} (.+)$`, 'gm'))].flatMap(([, path = '']) =>
      existsSync(path) ? realpathSync(path) : [],
    )
  return { scripts: told('script'), packed: told('packed')[0] }
}
