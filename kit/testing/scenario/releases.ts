import { InputError } from '../../../files/errors.ts'
import { chooseDsh } from '../../runtimes/choose.ts'
import { pluginsOf, type Scenario } from './load.ts'

/** A flag overrides what any file names. */
export function scenariosByRelease(
  scenarios: Scenario[],
  flags: string[] | undefined,
  onHint: (hint: string) => void,
): Map<string, Scenario[]> {
  if (flags) return new Map(flags.map((dsh) => [dsh, scenarios]))
  const byRelease = new Map<string, Scenario[]>()
  const hints = new Set<string>()
  for (const alike of Map.groupBy(scenarios, (one) => JSON.stringify([one.file, one.dsh, pluginsOf(one)])).values()) {
    const [first] = alike as [Scenario]
    const { all, hint } = chooseDsh({ named: first.dsh, stance: 'stored', plugins: pluginsOf(first), from: first.file })
    if (hint) hints.add(hint.replace('with --dsh,', 'with "dsh:" in the scenario, with --dsh,'))
    for (const dsh of all) byRelease.set(dsh, [...(byRelease.get(dsh) ?? []), ...alike])
  }
  for (const hint of hints) onHint(hint)
  const order = new Map(scenarios.map((scenario, at) => [scenario, at]))
  for (const own of byRelease.values()) own.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))
  return byRelease
}

/** The last release would overwrite what the others wrote, and each would pass. */
export function refuseRivalSnapshots(byRelease: Map<string, Scenario[]>): void {
  const writers = Map.groupBy([...byRelease.values()].flat(), ({ snapshot }) => snapshot)
  const [scenario] = [...writers].find(([snapshot, { length }]) => snapshot && length > 1)?.[1] ?? []
  if (scenario && byRelease.size > 1)
    throw new InputError(
      `${scenario.place()}: --update would write this snapshot from several releases. Name one with --dsh.`,
    )
}
