import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process'
import { createRequire } from 'node:module'
import type { Command } from './command.ts'

export interface Started {
  subprocess: ChildProcess
  /** Once the process has ended and its output is closed. The message says why it could not start. */
  settled: Promise<{ originalMessage?: string }>
}

/**
 * Starts a process in a group of its own. Loading execa costs more than all else here, so it is left for what Node does
 * badly: finding a program on Windows, and saying why one does not start.
 */
export function start(plan: Command, stdin: 'ignore' | 'pipe', ipc: boolean): Started {
  const { command, args, cwd, env } = plan
  // Windows has no groups, and itself ends a child that is not detached when its parent ends.
  const options = { cwd, env, detached: process.platform !== 'win32', serialization: 'json' } as const
  const stdio: SpawnOptions['stdio'] = [stdin, 'pipe', 'pipe', ...(ipc ? (['ipc'] as const) : [])]
  const started = process.platform === 'win32' ? undefined : startPlainly(plan, { ...options, stdio })
  if (started) return started

  const { execa }: typeof import('execa') = createRequire(import.meta.url)('execa')
  const subprocess = execa(command, args, { ...options, extendEnv: false, buffer: false, reject: false, stdin, ipc })
  return { subprocess: subprocess as unknown as ChildProcess, settled: subprocess }
}

function startPlainly({ command, args }: Command, options: SpawnOptions): Started | undefined {
  try {
    const subprocess = spawn(command, args, options).on('error', () => {})
    if (subprocess.pid === undefined) return undefined
    return { subprocess, settled: new Promise((resolve) => subprocess.once('close', () => resolve({}))) }
  } catch {
    return undefined
  }
}
