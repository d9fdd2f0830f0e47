import { insert, pluginRow } from '../../support/core/rows.ts'
import type { Values } from '../composition/plugins/values.ts'
import { departures } from '../composition/stock/departures.ts'
import { appTrial as trial } from './boot.ts'
import { presetsOf } from './presets.ts'

export default trial({
  id: 'web/stock-values',
  claim: "The profile `web` and its agent presets run each of their line's rows with their line's limits and switches.",
  source: 'packages/bundle/web-app/README.md',
  async act(client) {
    // 0.1 mounts a preset for its first session.
    for (const { id } of await presetsOf(client))
      await client.neighbour(id).open({ cwd: client.folder, agentPreset: id })
    return departures(client.line, 'web', (await (await client.web.fetch('/values')).json()) as Values)
  },
  expected: { missing: [], changed: [] },
  control: {
    why: 'One row is off, and another has a limit of its own.',
    setup: {
      patches: [
        insert(pluginRow('web/values')),
        [
          { id: 'session-stats', disabled: true },
          { id: 'message-feedback', config: { maxNoteBytes: 7 } },
        ],
      ],
    },
    mustFail: ['missing', 'changed'],
  },
})
