import { type Dsh, type HeadlessOptions, type Run, until } from 'dsh-kit'
import { notesOf } from './notes.ts'
import { insert, supportRow } from './rows.ts'

/** Runs a task without the kit's exit guard. A process that stays after its shutdown is killed, and `hangs` says so. */
export async function unguarded(
  dsh: Dsh,
  task: string,
  options: HeadlessOptions = {},
): Promise<Run & { hangs: boolean }> {
  const hangs = (): boolean => notesOf(dsh)('lingers').length > 0
  const run = await dsh.headless(task, {
    ...options,
    exitGuard: false,
    patches: [insert(supportRow('linger-watch')), ...(options.patches ?? [])],
    async during(process) {
      await until('DSH to end or to hang', () => !process.running || hangs())
      if (process.running) await process.kill()
    },
  })
  return { ...run, hangs: hangs() }
}
