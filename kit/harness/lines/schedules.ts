import { SCOPE } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Patch } from '../home/patch.ts'
import { BUNDLES, rowsOf } from '../home/stock-rows.ts'
import { mentions } from '../survey/mentions.ts'

/** How a runtime's schedules are driven. */
export interface ScheduleTraits {
  /** The smallest profile on which schedules work. */
  scheduleProfile: string
  /** Mounts what that profile, or `web`, lacks of them. */
  schedulePatch: Patch
  /** What `schedule_create` needs besides a prompt and a selector. */
  scheduleFields: Record<string, string>
}

const SERVICE = 'dsh-schedule'
const TOOLS = 'dsh-tool-schedule'
export const SCHEDULE_PACKAGES = [SERVICE, TOOLS]

export function scheduleTraits(runtime: Runtime): ScheduleTraits {
  const stock = BUNDLES.flatMap((bundle) => rowsOf(runtime, bundle))
  const row = stock.find(({ name }) => name === SCOPE + SERVICE)
  // An agent preset holds its tools' rows in its config.
  const hasTools = !runtime.package(SCOPE + TOOLS) || JSON.stringify(stock).includes(`"${SCOPE}${TOOLS}"`)
  const lacking = [...(row ? [] : [SERVICE]), ...(hasTools ? [] : [TOOLS])]
  return {
    scheduleProfile: row || mentions(runtime, '"sessionController"', SERVICE) ? 'web' : 'bare',
    schedulePatch: [
      ...(row?.disabled === true ? [{ id: row.id, disabled: false }] : []),
      ...lacking.map((name) => ({ insert: [{ id: name.slice('dsh-'.length), name: SCOPE + name }] })),
    ],
    scheduleFields: mentions(runtime, 'args.title', ...SCHEDULE_PACKAGES) ? { title: 'A reminder' } : {},
  }
}
