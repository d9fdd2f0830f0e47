// What the graders of the seven parts share.
import type { Dsh, DshOptions, Grader, Run, SessionEvent } from 'dsh-kit'
import type { Sighting } from '../probes/witness.ts'

export type Exit = Awaited<ReturnType<Grader['run']>>
export type ModelRequest = Run['requests'][number]
type ProgramOptions = Parameters<Grader['run']>[2]

/** A learner's program boots a full DSH before it does anything, so it gets more than one wait's time. */
export const programMs = ({ timeoutMs }: Grader): number => 2 * timeoutMs

export function openOnMessages(grader: Grader, options: DshOptions = {}): Promise<Dsh> {
  return grader.open({ wire: 'messages', timeoutMs: programMs(grader), ...options })
}

/** Runs a learner's program. `ifStuck` says what usually keeps this one from ending. */
export async function runProgram(
  grader: Grader,
  dsh: Dsh,
  name: string,
  { ifStuck, ...options }: ProgramOptions & { ifStuck: string },
): Promise<Exit> {
  try {
    return await grader.run(dsh, name, options)
  } catch (error) {
    if ((error as { mishap?: string }).mishap !== 'timed-out') throw error
    throw new Error(`${name} did not end. ${ifStuck} On a slow machine, raise --timeout.`, { cause: error })
  }
}

/** How a program ended, for the "observed" line. */
export function account({ exit, stdout, stderr }: Exit): string {
  const telling = stderr.split('\n').filter((line) => line.trim() !== '' && !/^\s+at /.test(line))
  const parts = [`exit ${exit}`, `stdout: ${stdout.trim() || '(empty)'}`]
  return [...parts, ...(telling.length > 0 ? [`stderr: ${telling.slice(0, 8).join('\n')}`] : [])].join(' | ')
}

/** What follows `label: ` on each line of stdout that starts so. */
export function printed({ stdout }: Exit, label: string): string[] {
  return stdout
    .split('\n')
    .flatMap((line) => (line.startsWith(`${label}: `) ? line.slice(label.length + 2).trim() : []))
}

export function ofType(events: SessionEvent[], type: string): SessionEvent[] {
  return events.filter((event) => event.type === type)
}

export interface Witness {
  plugin: { use: string; config: object }
  seen(state: Sighting['state']): Sighting[]
}

/** A plugin to load into a DSH that the learner's program starts, and what it has seen. */
export function witness({ probe, random }: Grader, { workspace }: Dsh): Witness {
  const name = `${random.token()}.jsonl`
  const lines = (): string[] => (workspace.read(name) ?? '').split('\n').filter(Boolean)
  return {
    plugin: { use: probe('witness'), config: { file: workspace.at(name) } },
    seen: (state) => lines().flatMap((line) => [JSON.parse(line) as Sighting].filter((one) => one.state === state)),
  }
}
