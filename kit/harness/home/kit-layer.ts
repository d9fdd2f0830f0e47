import { pathToFileURL } from 'node:url'
import { kitModule } from '../../../files/kit-files.ts'
import type { Adapter, Driver } from '../lines/line.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Launch } from './options.ts'
import { disable, type Patch, type Row } from './patch.ts'
import { stockRows } from './stock-rows.ts'
import { lineOf } from '../lines/index.ts'

/**
 * DSH's retry count stays; its pauses, 15 s in all, do not. A pause of 0 would fail the boot.
 * The longest pause is left alone, since DSH does not retry at all when `retry-after` asks for more than that.
 */
const QUICK_RETRIES = { retryPolicy: { mode: 'normal', backoff: { initialDelayMs: 1 } } }

/** The profiles that the kit makes in each home. They have no app of their own. */
export function kitProfiles(runtime: Runtime): Record<string, string[]> {
  const line = lineOf(runtime)
  return { bare: [], base: [line.bundles[0]] }
}

export function adapterFor(runtime: Runtime, { wire }: Launch): Adapter {
  const line = lineOf(runtime)
  return line.adapters[wire ?? line.stockWire]
}

/** The patch that goes under the caller's own: a small profile's rows, the route to the mock, and the driver's app. */
export function kitLayer(runtime: Runtime, launch: Launch, profile: string, driver?: Driver): Patch {
  const line = lineOf(runtime)
  const adapter = adapterFor(runtime, launch)
  const isBare = profile === 'bare'
  const ids = new Set([...(isBare ? [...line.coreRows, adapter.row] : []), ...(launch.rows ?? [])])
  const rows = [
    ...stockRows(runtime, [...ids]),
    ...(launch.approvals ? [kitRow('approver', { answers: launch.approvals })] : []),
  ]
  return [
    ...(rows.length > 0 ? [{ insert: rows }] : []),
    ...(isBare ? [] : line.quiet),
    { id: adapter.row, config: adapter.config({ ...QUICK_RETRIES, ...launch.adapterConfig }) },
    { id: 'agent-default-model', config: adapter.selection },
    ...(driver ? appLayer(runtime, adapter, profile, driver) : []),
  ]
}

function appLayer(runtime: Runtime, { selection }: Adapter, profile: string, driver: Driver): Patch {
  const line = lineOf(runtime)
  if (driver === 'web') return []
  if (driver === 'headless') return profile === 'headless' ? [] : [{ insert: stockRows(runtime, line.headlessRows) }]
  const noRunner = profile === 'headless' ? disable(...line.headlessRows) : []
  if (driver === 'warm') return [...noRunner, { insert: [kitRow('warm-driver')] }]
  const server = line.serverRow(driver, selection)
  if (profile === driver) return server.config ? [{ id: server.id, config: server.config }] : []
  return [...noRunner, { insert: [kitRow('boot-gate'), { ...server, inject: ['booted'] }] }]
}

export function standInLayer(runtime: Runtime): Patch {
  const line = lineOf(runtime)
  return [...disable(...line.headlessRows), { insert: [kitRow('stand-in-runner')] }]
}

export function kitRow(name: string, config?: unknown): Row {
  return { id: `kit-${name}`, name: pathToFileURL(kitModule(`kit/in-dsh/${name}`)).href, config }
}
