// Notes each program that a plugin starts and that is not there, and keeps a trial from starting any other.
import childProcess, { ChildProcess } from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { basename, delimiter, resolve } from 'node:path'
import { frames, isUsers, usersPlace } from './call-site.ts'
import { currentTrial, stop } from './trial.ts'
import { tell, wrap } from './watching.ts'

interface Start {
  file: string
  args: string[]
  cwd?: unknown
  PATH?: string
}

const SHELL_WORDS = new Set(
  'alias case cd command eval exec exit export for hash if read set source trap type ulimit umask unset until wait while'.split(
    ' ',
  ),
)

/** Taken before the fence wraps it, which would charge these looks to the plugin. */
const { existsSync } = fs

/** What else wants to know of a start. */
export const onStart: ((start: Start) => void)[] = []

function note(start: Start): void {
  const trial = currentTrial()
  const place = usersPlace() ?? trial?.place
  if (!place) return
  const { file, args, cwd, PATH = process.env.PATH ?? '' } = start
  const script =
    /^(?:ba|da|z)?sh$/.test(basename(file)) && args.includes('-c') ? args[args.indexOf('-c') + 1] : undefined
  const program = script === undefined ? file : /^\s*([\w./-]+)(?:\s|$)/.exec(script)?.[1]
  const folders = program?.includes('/') ? [typeof cwd === 'string' ? cwd : '.'] : PATH.split(delimiter)
  const isMissing =
    program && !SHELL_WORDS.has(program) && !folders.some((folder) => existsSync(resolve(folder, program)))
  if (isMissing) {
    const files = frames().flatMap((frame) => (isUsers(frame.file) ? frame.file : []))
    tell({ kind: 'program', program, place, files: [...new Set(files)] })
  }
  for (const listener of onStart) listener(start)
  // To start what is not there does no harm, and shows what the plugin makes of that.
  if (trial && !(isMissing && script === undefined)) throw stop(trial, `runs "${program ?? file}"`)
}

wrap<Start & { envPairs?: string[] }>(ChildProcess.prototype, 'spawn', ({ file, args = [], cwd, envPairs }, call) => {
  note({
    file,
    args: args.slice(1),
    cwd,
    PATH: envPairs?.find((pair) => pair.startsWith('PATH='))?.slice('PATH='.length),
  })
  return call()
})

for (const method of ['spawnSync', 'execFileSync', 'execSync']) {
  wrap<string>(childProcess, method, (file, call, [, ...rest]) => {
    const args = (rest.find(Array.isArray) ?? []).map(String)
    const options = rest.find((part) => part instanceof Object && !Array.isArray(part))
    const { cwd, env, shell } = (options ?? {}) as childProcess.SpawnSyncOptions
    const command =
      shell || method === 'execSync' ? { file: 'sh', args: ['-c', [file, ...args].join(' ')] } : { file, args }
    if (typeof file === 'string') note({ ...command, cwd, PATH: env?.PATH })
    return call()
  })
}

syncBuiltinESMExports()
