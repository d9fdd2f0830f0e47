import { EnvironmentError } from '../../files/errors.ts'
import { tail } from '../process/errors.ts'
import { findProgram, withThisNode } from '../process/system.ts'
import type { TempFolder } from '../process/temp.ts'

const DEADLINE_MS = 900_000

/** npm's own peer resolution spins for minutes on DSH's graph. Its own retries would hide a dead registry for as long. */
const FLAGS = [
  '--legacy-peer-deps',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
  '--fetch-retry-mintimeout=500',
  '--fetch-retry-maxtimeout=2000',
]

/** A user's own settings for these would give a tree that DSH cannot run from, or none. */
const LAYOUT = [
  '--package-lock=true',
  '--save=true',
  '--include=optional',
  '--install-strategy=hoisted',
  '--global=false',
  '--dry-run=false',
]

/**
 * Model keys, and the settings with which `npm run` would point this npm at its own project.
 * Tokens stay, since an .npmrc may name any of them.
 */
const WITHHELD = /API_?KEY$|^npm_(?:package|lifecycle|config_(?:local_|global_)?prefix)/i

/** Runs the user's npm, with their registry settings, and gives its stdout. */
export async function npm(args: string[], folder: TempFolder, purpose: string): Promise<string> {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)))
  const env = { ...withThisNode(inherited), ...folder.ownerEnv(), TMPDIR: folder.path }
  const options = {
    cwd: folder.path,
    env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    timeout: DEADLINE_MS,
  } as const
  const { execa } = await import('execa')
  const result = await execa(findProgram('npm') ?? 'npm', [...args, ...FLAGS, ...LAYOUT], options)
  if (!result.failed) return result.stdout
  const said = (result.stderr ?? '')
    .split('\n')
    .filter((line) => !/^npm (?:warn|error A complete log|error +at )/.test(line))
  throw new EnvironmentError(`could not ${purpose}:\n${tail(said.join('\n')) || result.shortMessage}`)
}
