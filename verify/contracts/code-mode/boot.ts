import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Call, call, startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

/** An agent that can run programs: in Code Mode, and as workflows. */
export const programTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [
      ...line.core.rows.sandboxedTools,
      ...line.core.rows.subagents,
      ...(line.core.codeMode.rows.bare ?? []),
      ...line.providersOf('workflowEngine'),
      'tool-workflow',
      'commands',
      'jobs',
      'tool-jobs',
    ],
    patches: [
      INSIDE,
      insert(
        pluginRow('code-mode/presenter', { mode: line.core.codeMode.mode }),
        pluginRow('agent/levers'),
        pluginRow('tools/definitions'),
        pluginRow('code-mode/muster'),
      ),
    ],
  }),
  needs: ['sandbox'],
  start: startDesks,
})

export const program = (code: string, more: object = {}): Call =>
  call('run_code', { code, description: 'Run', ...more })
