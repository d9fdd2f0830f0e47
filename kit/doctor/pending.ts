// Finds the line to blame for each row that stayed pending in the trial.
import type { Runtime } from '../runtimes/runtime.ts'
import { type Diagnosis, quoted } from '../diagnose/diagnosis.ts'
import { surveyStock } from '../harness/survey/stock.ts'
import type { Findings } from './findings.ts'
import { firstExamined, type Stack } from './stack.ts'
import { isDisabled, placeOf, setterOf, type Tree } from './tree.ts'

interface Case {
  runtime: Runtime
  stack: Stack
  tree: Tree
  findings: Findings
}

interface Waiting {
  id: string
  services: string[]
}

export async function reportPending(pending: Map<string, string[]>, found: Diagnosis[], context: Case): Promise<void> {
  const { tree, findings } = context
  const bystanders: Waiting[] = []
  for (const { row: name = '', cause, cure } of found) {
    const services = pending.get(name)
    if (!services) continue
    const row = tree.rows.findLast((other) => findings.moduleOf(other) === name && !isDisabled(other))
    // The user's own doing is a row that they insert, enable, or give a new inject list.
    const written = row?.history.findLast(
      ({ layer, data }, index) => layer.examined && (index === 0 || 'inject' in data || 'disabled' in data),
    )
    if (written) {
      report(placeOf(written), cause, cure, findings)
      findings.leftOut.add(written.data)
    } else bystanders.push({ id: row?.id ?? name, services })
  }
  if (bystanders.length > 0) await reportBystanders(bystanders, context)
}

/** Disabling one provider can leave dozens of rows pending, which is one finding. */
async function reportBystanders(rows: Waiting[], { runtime, stack, tree, findings }: Case): Promise<void> {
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
    report(place, cause, 'Keep a row that provides it, or disable those rows too.', findings)
  }
}

function report(place: string, cause: string, cure: string, findings: Findings): void {
  if (findings.isPartial) findings.note(place, `${cause} A row that could not be started here may provide it.`)
  else findings.add(place, cause, cure)
}
