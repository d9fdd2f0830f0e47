import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Desk, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const cordisTrial = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['commands', 'timer', 'credentials'],
    patches: [insert(pluginRow('plugins/experiments'))],
  },
  start: startDesks,
})

/** An `act` that runs this experiment within DSH. */
export function experiment(name: string): (desk: Desk, given: object) => Promise<Record<string, unknown>> {
  return (desk, given) => desk.query(`/experiment ${JSON.stringify({ name, given })}`)
}
