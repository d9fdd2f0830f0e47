import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Desk, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const signals = insert(pluginRow('commands/signals'))

// With no `goal-round-driver`, a goal stays as the command left it.
export const commandTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [
      ...line.core.rows.sandboxedTools,
      ...line.core.rows.compaction,
      'commands',
      'command-feedback',
      'command-compact',
      'goal',
      'command-goal',
      'plan-mode',
    ],
    patches: [signals],
  }),
  start: startDesks,
})

/** What each line answers, as `outcome: text`. */
export async function answers(desk: Desk, ...lines: string[]): Promise<string[]> {
  const all: string[] = []
  for (const line of lines) {
    const { command } = await desk.command(line)
    all.push([command?.outcome, command?.text].filter(Boolean).join(': '))
  }
  return all
}

export const outcomeIn = (answer: string): string | undefined => answer.split(':')[0]
