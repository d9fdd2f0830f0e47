// A wheel holds DSH as one executable, with its packages in a file system of its own. Only the executable can read that.
import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { EnvironmentError, InputError, messageOf } from '../../../files/errors.ts'
import { tail } from '../../process/errors.ts'
import { systemEnvironment } from '../../process/system.ts'
import type { TempFolder } from '../../process/temp.ts'
import { unzip } from '../pypi/unzip.ts'

const DEADLINE_MS = 600_000
const PROGRAMS = join('deepseek_harness_runtime', 'runtime')
const SIDECAR = /-(?:rg|spawn-helper)(?:\.exe)?$/
const DONE = 'dsh-kit: unpacked'

/** The inner file system is there only after the preloads have run, and has no recursive copy. */
const PRELOAD = `
const fs = require('node:fs'), path = require('node:path')
const { to, folders } = JSON.parse(process.env.KIT_UNPACK)
function copy(from, to) {
  if (!fs.statSync(from).isDirectory()) return fs.writeFileSync(to, fs.readFileSync(from))
  fs.mkdirSync(to, { recursive: true })
  for (const name of fs.readdirSync(from)) copy(path.join(from, name), path.join(to, name))
}
process.on('exit', () => {
  try {
    // The entry stands beside the packages, or in one of them.
    const [root] = path.dirname(process.pkg.entrypoint).split(path.sep + 'node_modules' + path.sep)
    for (const folder of folders) copy(path.join(root, folder), path.join(to, folder))
    fs.writeSync(1, '${DONE}')
  } catch (error) {
    fs.writeSync(2, error.message)
  }
})`

/** Takes the executable and its sidecars out of a wheel, and gives the executable's path. */
export async function executableIn(wheel: string, label: string, work: TempFolder): Promise<string> {
  const isProgram = (name: string): boolean => /^deepseek_harness_runtime\/runtime\/[^/]+$/.test(name)
  await unzip(wheel, work.path, isProgram).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall ? error : new InputError(`${label}: this is not a whole wheel: ${messageOf(error)}`)
  })
  const folder = join(work.path, PROGRAMS)
  const names = existsSync(folder) ? readdirSync(folder) : []
  const name = names.find((each) => /^[^.]+(?:\.exe)?$/.test(each) && !SIDECAR.test(each))
  if (!name) throw new InputError(`${label}: there is no DSH in this wheel. Give one of deepseek-harness-runtime-bin.`)
  chmodSync(join(folder, name), 0o755)
  return join(folder, name)
}

/** Has the executable copy its files to `tree`: all of them, or some `folders`. */
export async function unpack(executable: string, tree: string, work: TempFolder, folders = ['.']): Promise<void> {
  const home = join(work.path, 'home')
  mkdirSync(home, { recursive: true })
  const preload = join(home, 'unpack.cjs')
  writeFileSync(preload, PRELOAD)
  const env = {
    ...work.ownerEnv(),
    PATH: process.env.PATH,
    ...systemEnvironment(home, home),
    HOME: home,
    TMPDIR: home,
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
    KIT_UNPACK: JSON.stringify({ to: tree, folders }),
  }
  const options = { cwd: home, env, extendEnv: false, stdin: 'ignore', reject: false, timeout: DEADLINE_MS } as const
  const { execa } = await import('execa')
  const { stdout = '', stderr = '', shortMessage } = await execa(executable, ['--version'], options)
  if (stdout.includes(DONE)) return
  if (/ENOSPC|EDQUOT|EFBIG/.test(stderr)) throw new Error(tail(stderr))
  throw new EnvironmentError(
    `cannot unpack ${basename(executable)}: ${tail(stderr) || shortMessage || 'it holds no packages'}\n` +
      'It must be able to run on this machine. Otherwise take DSH from npm, with --dsh npm:VERSION.',
  )
}
