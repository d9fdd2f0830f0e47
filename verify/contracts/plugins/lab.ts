import { insert, pluginRow } from '../../support/core/rows.ts'
import { call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const labTrial = trialsOn({
  setup: { profile: 'bare', rows: ['timer', 'credentials'], patches: [insert(pluginRow('plugins/lab'))] },
  start: startDesks,
})

/** An `act` that runs this experiment of the plugin `lab` inside DSH. */
export function inDsh(name: string): (desk: Desk, given: object) => Promise<Record<string, unknown>> {
  return async (desk, given) => {
    const [told = ''] = await desk.told(call('lab', { text: JSON.stringify({ name, given }) }))
    if (!told.startsWith('{')) throw new Error(told)
    return JSON.parse(told)
  }
}
