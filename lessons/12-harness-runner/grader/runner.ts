// Runs the learner's runner as an optimiser would: a folder and a task in, files and JSON out.
import type { Dsh, DshOptions, Grader } from 'dsh-kit'

/** One wait spans a boot and a turn, beside the other parts' boots. */
export const patienceMs = ({ timeoutMs }: Grader): number => Math.max(60_000, timeoutMs)

/** Under the handle's workspace. The names need quoting in a shell and escaping in a URL. */
export const [HARNESS, TASK, OUT] = ['my harness #1', 'the task/task.json', 'out 目录']

export type Request = Dsh['model']['requests'][number]

export interface Case {
  harness: Record<string, string>
  task: object
  model: DshOptions['model']
}

export interface Result {
  taskId?: string
  status?: string
  answer?: string
  error?: { code?: string; message?: string }
}

export interface Rollout {
  dsh: Dsh
  exit: number | null
  stdout: string
  stderr: string
  /** What stdout held, if it was JSON. */
  result: Result | undefined
  trajectory: string | undefined
  requests: readonly Request[]
}

export async function prepare(grader: Grader, { harness, task, model }: Case): Promise<Dsh> {
  const files = Object.entries({ 'README.md': '', ...harness }).map(([name, text]) => [`${HARNESS}/${name}`, text])
  return grader.open({ model, files: { ...Object.fromEntries(files), [TASK]: JSON.stringify(task, null, 2) } })
}

export async function launch(grader: Grader, dsh: Dsh, env?: Record<string, string>): Promise<Rollout> {
  const args = ['--harness-dir', HARNESS, '--task-json', TASK, '--out', OUT]
  const { exit, stdout, stderr } = await grader.run(dsh, 'main.ts', { args, env, timeoutMs: patienceMs(grader) })
  const trajectory = dsh.workspace.read(`${OUT}/trajectory.md`)
  return { dsh, exit, stdout, stderr, result: parsed(stdout), trajectory, requests: dsh.model.requests }
}

export async function rollOut(grader: Grader, given: Case): Promise<Rollout> {
  return launch(grader, await prepare(grader, given))
}

/** Ends the part, with the runner's own words, if its turn never reached the model. */
export function reachedModel(rollout: Rollout): Request {
  const [first] = rollout.requests
  if (first) return first
  const said = rollout.result?.error?.message ?? rollout.stderr.replace(/\n +at .*/g, '').trim()
  throw new Error(`The runner exited with code ${rollout.exit} before the model got a request.\n${said}`.trim())
}

/** The result of the model's newest call of `tool`, as the model got it. */
export function resultOf({ requests }: Rollout, tool: string): string | undefined {
  return requests.flatMap(({ results }) => results).findLast((result) => result.tool === tool)?.text
}

export function parsed<Value = Result>(text: string | undefined): Value | undefined {
  try {
    return JSON.parse(text ?? '') ?? undefined
  } catch {
    return undefined
  }
}
