// How a process is known to be ours. The reaper loads this too, so it imports no package.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Command } from './command.ts'
import { findProgram } from './system.ts'

/**
 * Every process that we start carries this variable, and hands it to its own children: a path below the temporary root.
 * DSH strips `DSH_*` variables from its shells, hence the prefix.
 */
export const OWNER_VARIABLE = 'KIT_OWNER'

const PRLIMIT = '/usr/bin/prlimit'
const MARKED_LIMITS = /^Max (?:file locks|realtime timeout) +(\S+) +(\S+)/gm
const DIGITS = 9

let hasFreeLimits: boolean | undefined

/**
 * A child can clear its environment and leave its group and its parent, but it keeps its resource limits. So on Linux the
 * owner and the two folders above it are also spelt, as huge numbers, in two limits that hold no program back.
 */
export function marked(plan: Command): Command {
  const owner = plan.env[OWNER_VARIABLE]
  // A program that is missing must fail to start, not exit with prlimit's complaint.
  if (!owner || !findProgram(plan.command, plan.env.PATH ?? '', plan.cwd)) return plan
  const [own, folder, root] = [owner, dirname(owner), dirname(dirname(owner))].map(numberOf)
  return withLimits(plan, `${own}${folder}`, `${root}${root}`)
}

/** For a process that must outlive the owner of this one. */
export function unmarked(plan: Command): Command {
  return withLimits(plan, 'unlimited', 'unlimited')
}

/** A test of the text of /proc/PID/limits. */
export function limitsName(owner: string): (limits: string) => boolean {
  const wanted = numberOf(owner)
  return (limits) =>
    [...limits.matchAll(MARKED_LIMITS)].some(
      ([, soft = '']) => soft.length === 2 * DIGITS && (soft.startsWith(wanted) || soft.endsWith(wanted)),
    )
}

export function canMark(): boolean {
  return (hasFreeLimits ??= existsSync(PRLIMIT) && existsSync('/proc/self/limits') && hardLimitsAreFree())
}

function withLimits(plan: Command, locks: string, realtime: string): Command {
  if (!canMark()) return plan
  return {
    ...plan,
    command: PRLIMIT,
    args: [`--locks=${locks}:`, `--rttime=${realtime}:`, '--', plan.command, ...plan.args],
  }
}

function hardLimitsAreFree(): boolean {
  const limits = [...readFileSync('/proc/self/limits', 'utf8').matchAll(MARKED_LIMITS)]
  return limits.length === 2 && limits.every(([, , hard]) => hard === 'unlimited')
}

function numberOf(path: string): string {
  const least = 10 ** (DIGITS - 1)
  return String(least + (createHash('sha256').update(path).digest().readUInt32BE() % (9 * least)))
}
