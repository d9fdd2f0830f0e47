// Drives the learner's adapter as an orchestrator would: a line in, a line out.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { type Dsh, type Grader, readSessionLog, type SessionLog } from 'dsh-kit'

/** One wait spans a boot and the probes, beside the other parts' boots. */
const patienceMs = ({ timeoutMs }: Grader): number => Math.max(60_000, timeoutMs)

export const STATE = 'state #1'

export interface Agent {
  agentId: string
  sessionId: string
  parentId: string | null
  mode?: string
  running?: boolean
}

export interface Answer {
  ok: boolean
  result?: Partial<Agent & { stopReason: string; output: string; agents: Agent[]; links: object[] }>
  error?: { code: string; message: string; missing?: string[] }
}

export interface Adapter {
  /** The first line, which says whether the run may begin. */
  opened: Answer
  child: Awaited<ReturnType<Grader['start']>>
  /** Sends the commands in one line, so that they run at once. */
  atOnce(commands: object[]): Promise<Answer[]>
  ask(command: object): Promise<Answer>
  /** As `ask`, for a command that must succeed. */
  must(command: object): Promise<NonNullable<Answer['result']>>
  /** Ends stdin, and waits for the exit code. */
  close(): Promise<number | null>
}

export interface Launch {
  tenant: string
  /** By default none, so that a part does not depend on the probes. */
  require?: string[]
  args?: string[]
  env?: Record<string, string>
}

export async function launch(
  grader: Grader,
  dsh: Dsh,
  { tenant, require = [], args = [], env }: Launch,
): Promise<Adapter> {
  const flags = ['--tenant', tenant, '--state', STATE, '--require', require.join(','), ...args]
  const child = await grader.start(dsh, 'main.ts', { args: flags, env, stdin: true, timeoutMs: patienceMs(grader) })
  let taken = 0

  async function nextAnswers(count: number, what: string): Promise<Answer[]> {
    const lines = await child.until(what, () => {
      const fresh = child.stdout.split('\n').slice(taken, -1)
      return fresh.length >= count && fresh.slice(0, count)
    })
    taken += count
    const stray = lines.find((line) => !line.startsWith('{'))
    if (stray !== undefined) throw new Error(`Stdout is for answers only. Log to stderr. It held: ${stray}`)
    return lines.map((line) => JSON.parse(line))
  }

  const atOnce: Adapter['atOnce'] = (commands) => {
    child.raw.stdin.write(`${JSON.stringify(commands)}\n`)
    return nextAnswers(commands.length, `the answer to ${JSON.stringify(commands[0])}`)
  }
  const ask: Adapter['ask'] = async (command) => (await atOnce([command]))[0] as Answer
  const [opened] = (await nextAnswers(1, 'the first line')) as [Answer]
  if (opened.error?.code === 'runtime_ended') throw new Error(`DSH did not start.\n${opened.error.message}`)
  return {
    opened,
    child,
    atOnce,
    ask,
    async must(command) {
      const { result, error } = await ask(command)
      if (result) return result
      throw new Error(`${JSON.stringify(command)} failed with ${error?.code}: ${error?.message}`)
    },
    async close() {
      child.raw.stdin.end()
      return (await child.exited()).exit
    },
  }
}

export function stateFiles(dsh: Dsh): string[] {
  const below = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name)
      return entry.isDirectory() ? below(path) : entry.isFile() ? [path] : []
    })
  return below(dsh.workspace.at(STATE))
}

/** What DSH itself stored. Read it once the adapter has closed. */
export function storedSessions(dsh: Dsh): SessionLog[] {
  return stateFiles(dsh)
    .filter((path) => /\/sessions\/.*\.jsonl(?:\.zstd)?$/.test(path))
    .map(readSessionLog)
}

export function auditEvents(dsh: Dsh, tenant: string): Record<string, unknown>[] {
  const lines = dsh.workspace.read(`${STATE}/${tenant}/audit.jsonl`)?.split('\n') ?? []
  return lines.filter(Boolean).map((line) => JSON.parse(line))
}
