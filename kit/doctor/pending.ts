// Finds the line to blame for each row that stayed pending in the trial.
import type { Runtime } from '../runtimes/runtime.ts'
import { type Finding, quoted } from '../diagnose/finding.ts'
import { surveyStock } from '../harness/survey/stock.ts'
import type { Casebook } from './casebook.ts'
import { firstExamined, type Stack } from './stack.ts'
import { isDisabled, placeOf, setterOf, type Tree } from './tree.ts'
import type { RowState } from '../in-dsh/settings.ts'

interface Case {
  runtime: Runtime
  stack: Stack
  tree: Tree
  casebook: Casebook
}

interface Waiting {
  id: string
  services: string[]
}

export async function reportPending(found: Finding[], rows: RowState[], context: Case): Promise<void> {
  const { tree, casebook } = context
  const bystanders: Waiting[] = []
  for (const { row: id, cause, cure } of found) {
    const { name = '', waitsFor: services = [] } = rows.find((state) => state.id === id) ?? {}
    const row = tree.rows.findLast(
      (other) => (other.id === id || casebook.moduleOf(other) === name) && !isDisabled(other),
    )
    // The user's own doing is a row that they insert, enable, or give a new inject list.
    const written = row?.history.findLast(
      ({ layer, data }, index) => layer.examined && (index === 0 || 'inject' in data || 'disabled' in data),
    )
    if (written) {
      report(placeOf(written), cause, cure, casebook)
      casebook.leftOut.add(written.data)
    } else bystanders.push({ id: row?.id ?? name, services })
  }
  if (bystanders.length > 0) await reportBystanders(bystanders, context)
}

/** Disabling one provider can leave dozens of rows pending, which is one finding. */
async function reportBystanders(rows: Waiting[], { runtime, stack, tree, casebook }: Case): Promise<void> {
  const providers = (await surveyStock(runtime, stack.profile))?.services ?? {}
  const services = [...new Set(rows.flatMap((row) => row.services))]
  const blamed = services.flatMap((service) => {
    const provider = tree.find(providers[service] ?? '')
    const written = provider && setterOf(provider, 'disabled')
    return written?.layer.examined ? { service, place: placeOf(written, 'disabled') } : []
  })
  const unplaced = services.map((service) => ({ service, place: firstExamined(stack) }))
  for (const { service, place } of blamed.length > 0 ? blamed : unplaced) {
    const ids = rows.filter((row) => row.services.includes(service)).map(({ id }) => id)
    const cause = `Nothing provides the service "${service}" now, which leaves ${quoted(ids)} pending.`
    report(place, cause, 'Keep a row that provides it, or disable those rows too.', casebook)
  }
}

function report(place: string, cause: string, cure: string, casebook: Casebook): void {
  if (casebook.isPartial) casebook.note(place, `${cause} A row that could not be started here may provide it.`)
  else casebook.add('row-pending', place, cause, cure)
}
