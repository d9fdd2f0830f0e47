// The live processes, as each system shows them. It is read while a process exits, so all of it is synchronous.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { limitsName, OWNER_VARIABLE } from './marks.ts'

export interface LiveProcess {
  pid: number
  parent: number
  /** It bears the mark of the owner that was asked about, or of a path below it. */
  isMarked: boolean
  commandLine(): string
}

export type ProcessTable = (owner: string) => LiveProcess[]

const PS_DEADLINE_MS = 10_000

/** Linux. */
export const fromProc: ProcessTable = (owner) => {
  const mark = `\0${OWNER_VARIABLE}=${owner}`
  const isInLimits = limitsName(owner)
  const pids = readdirSync('/proc').map(Number).filter(Boolean)
  return pids.flatMap((pid) => {
    const words = procFile(pid, 'cmdline')
    // A kernel thread, or a process that has ended and waits for its parent.
    if (!words) return []
    const environment = `\0${procFile(pid, 'environ')}`
    const stat = procFile(pid, 'stat')
    return {
      pid,
      parent: Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]),
      isMarked:
        environment.includes(`${mark}\0`) || environment.includes(`${mark}/`) || isInLimits(procFile(pid, 'limits')),
      commandLine: () => words.replaceAll('\0', ' ').trim(),
    }
  })
}

/** macOS and the BSDs, whose `ps` prints the environment after the command. */
export const fromPs: ProcessTable = (owner) => {
  const mark = ` ${OWNER_VARIABLE}=${owner}`
  const lines = ps('axeww', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=', '-o', 'command=')
  return [...lines.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S*(.*)$/gm)].map(([, pid = '', parent, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    isMarked: `${rest} `.includes(`${mark} `) || `${rest}`.includes(`${mark}/`),
    commandLine: () => ps('ww', '-o', 'command=', '-p', pid).trim(),
  }))
}

/** Windows shows no other process's environment. There a child is ended with its tree, and with this process. */
export const processTable: ProcessTable =
  process.platform === 'win32' ? () => [] : existsSync('/proc/self/environ') ? fromProc : fromPs

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

function ps(...args: string[]): string {
  // In any other locale, a path that is not ASCII would be printed in escapes.
  const env = { LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }
  return (
    spawnSync('/bin/ps', args, { env, encoding: 'utf8', maxBuffer: Infinity, timeout: PS_DEADLINE_MS }).stdout ?? ''
  )
}
