import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Call, call, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const agentTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [
      ...line.providersOf('sessionProjections', 'mcpResources'),
      'commands',
      'approval',
      'timeout-policy',
      'repeat-tool-reminder',
      'tool-todo',
    ],
    patches: [
      insert(
        pluginRow('agent/levers'),
        pluginRow('tools/definitions'),
        pluginRow('tools/stages'),
        pluginRow('commands/menu'),
        pluginRow('mcp/shelf'),
      ),
    ],
  }),
  start: startDesks,
})

export const echo = (text: string): Call => call('echo', { text })

/** A call whose body pulls one of the plugin's levers, such as `steer @@left`. */
export const pull = (text: string): Call => call('pull', { text })
