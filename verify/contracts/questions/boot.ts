import { insert, pluginRow } from '../../support/core/rows.ts'
import { startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

/** An agent with a user to ask, goals to pursue and children to help. */
export const teamTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [
      ...line.core.rows.subagents,
      'tool-subagent-list-agents',
      'tool-subagent-fork',
      'attachment-local',
      'commands',
      'user-questions',
      'plan-mode',
      'goal',
      'command-goal',
      'goal-round-driver',
      'tool-goal',
    ],
    patches: [
      INSIDE,
      insert(
        { id: 'tool-ask-user', name: '@deepseek-ai/dsh-tool-ask-user' },
        pluginRow('agent/levers'),
        pluginRow('questions/person'),
        pluginRow('subagents/host'),
        pluginRow('commands/menu'),
      ),
    ],
  }),
  start: startDesks,
})
