import type { Instance } from '../harness/instance.ts'
import { kitModule } from '../../files/kit-files.ts'
import type { Sighting } from '../in-dsh/plugin-watch.ts'

/** Add it to a launch's `imports`, and diagnoses can name the tool, key and line that DSH's errors leave out. */
export const PLUGIN_WATCH: string = kitModule('kit/in-dsh/plugin-watch')

/** What the watch saw in the handle's processes, newest first. */
export function sightings<Kind extends Sighting['kind']>(
  dsh: { instance: Instance } | undefined,
  kind: Kind,
): Extract<Sighting, { kind: Kind }>[] {
  return (dsh?.instance.plans ?? [])
    .flatMap((plan) => plan.reports())
    .flatMap((entry) => (entry.type === 'note' && entry.topic === 'sighting' ? (entry.data as Sighting) : []))
    .filter((sighting): sighting is Extract<Sighting, { kind: Kind }> => sighting.kind === kind)
    .toReversed()
}
