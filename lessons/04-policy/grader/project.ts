import { callTool, type Dsh, type DshOptions, type Grader, type Run, say, type ToolCall } from 'dsh-kit'

export type Call = [tool: string, input: object]

/** The session's folder, inside the workspace. It is not the process's, so process.cwd() gives a wrong answer. */
export const PROJECT = 'project'

export interface Project {
  dsh: Dsh
  /** The folder that the gate is told to allow. */
  out: string
  /** What the grader's writes put into files, and what its files hold before. */
  fresh: string
  old: string
  write(path: unknown): Call
  edit(path: string): Call
  /** Makes files that hold `old`. */
  plant(...paths: string[]): void
  read(path: string): string | undefined
  /** One turn in which the model makes these calls. Gives each call's outcome under its key. */
  turn<Key extends string>(calls: Record<Key, Call>): Promise<{ run: Run; seen: Record<Key, ToolCall | undefined> }>
}

/** A small DSH with the real file tools, and the learner's gate. The stock sandbox allows the whole of PROJECT. */
export async function openProject({ open, file, random }: Grader, options: DshOptions = {}): Promise<Project> {
  const [out, fresh, old] = [random.token(), random.token(), random.token()]
  const dsh = await open({
    ...options,
    profile: 'bare',
    rows: ['sandbox-policy', 'fs-sandbox', 'tool-fs', 'approval', ...(options.rows ?? [])],
    patches: [file('cordis.patch.yml'), [{ id: 'gate', config: { writable: out } }], ...(options.patches ?? [])],
  })
  dsh.workspace.write(`${PROJECT}/.keep`, '')
  return {
    dsh,
    out,
    fresh,
    old,
    write: (path) => ['write', { file_path: path, content: fresh }],
    edit: (path) => ['edit', { file_path: path, old_string: old, new_string: fresh }],
    plant: (...paths) => paths.forEach((path) => dsh.workspace.write(`${PROJECT}/${path}`, old)),
    read: (path) => dsh.workspace.read(`${PROJECT}/${path}`),
    async turn<Key extends string>(calls: Record<Key, Call>) {
      dsh.model.script([...Object.values<Call>(calls).map(([tool, input]) => callTool(tool, input)), say('Done.')])
      const run = await (await dsh.warm()).run('Write it up.', { cwd: PROJECT })
      const seen = Object.fromEntries(Object.keys(calls).map((key, index) => [key, run.calls[index]]))
      return { run, seen: seen as Record<Key, ToolCall | undefined> }
    },
  }
}
