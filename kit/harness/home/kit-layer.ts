import { pathToFileURL } from 'node:url'
import { kitModule } from '../../../files/kit-files.ts'
import type { Adapter, ModelSelection } from '../lines/adapters.ts'
import type { Driver, Line } from '../lines/line.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Launch } from './options.ts'
import { disable, type Patch, type Row } from './patch.ts'
import { BUNDLES, stockRows } from './stock-rows.ts'
import { offlineWeb, steadyPage } from '../web/offline.ts'

/**
 * DSH's retry count stays; its pauses, 15 s in all, do not. A pause of 0 would fail the boot.
 * The longest pause is left alone, since DSH does not retry at all when `retry-after` asks for more than that.
 */
const QUICK_RETRIES = { retryPolicy: { mode: 'normal', backoff: { initialDelayMs: 1 } } }

/** The profiles that the kit makes in each home, with their bundles. They have no app of their own. */
export const KIT_PROFILES: Record<string, string[]> = { bare: [], base: [BUNDLES[0]] }

export const SERVER_MODULES = { sdk: '@deepseek-ai/dsh-sdk-jsonrpc-server', acp: '@deepseek-ai/dsh-acp' }

/** A runtime, and what the kit knows of it. */
export interface Release {
  runtime: Runtime
  line: Line
}

export function adapterFor(line: Line, { wire }: Launch): Adapter {
  return line.adapters[wire ?? line.stockWire]
}

/** These stock rows, and those whose services they wait for. */
export function withNeeds({ runtime, line }: Release, ids: string[]): Row[] {
  const all = new Set(ids)
  for (const id of all) {
    for (const row of stockRows(runtime, [id])) for (const needed of line.rowsNeededBy(row.name)) all.add(needed)
  }
  return stockRows(runtime, [...all])
}

/** The patch that goes under the caller's own: a small profile's rows, the route to the mock, and the driver's app. */
export function kitLayer(release: Release, launch: Launch, profile: string, driver?: Driver): Patch {
  const { runtime, line } = release
  const adapter = adapterFor(line, launch)
  const isBare = profile === 'bare'
  const asked = [...new Set(launch.rows)]
  const forServer = driver === 'sdk' || driver === 'acp' ? line.rowsNeededBy(SERVER_MODULES[driver]) : []
  const rows = [
    ...(isBare
      ? withNeeds(release, [...line.coreRows, adapter.row, ...asked, ...forServer])
      : stockRows(runtime, asked)),
    ...(launch.approvals ? [kitRow('approver', { answers: launch.approvals })] : []),
    kitRow('row-watch'),
  ]
  return [
    { insert: rows },
    ...(isBare ? [] : line.quiet),
    { id: adapter.row, config: adapter.config({ ...QUICK_RETRIES, ...launch.adapterConfig }) },
    { id: 'agent-default-model', config: adapter.selection },
    ...(driver ? appLayer(release, adapter, profile, driver) : []),
  ]
}

function appLayer({ runtime, line }: Release, { selection }: Adapter, profile: string, driver: Driver): Patch {
  if (driver === 'web') return offlineWeb(runtime)
  if (driver === 'headless') return profile === 'headless' ? [] : [{ insert: stockRows(runtime, line.headlessRows) }]
  const noRunner = profile === 'headless' ? disable(...line.headlessRows) : []
  const offline = profile === 'web' ? [...offlineWeb(runtime), ...steadyPage(runtime)] : []
  if (driver === 'warm') return [...noRunner, ...offline, { insert: [kitRow('warm-driver')] }]
  const server = serverRow(driver, selection)
  const isShipped = line.shipsSdkProfiles && (profile === driver || profile === `${driver}-minimal`)
  if (isShipped) return server.config ? [{ id: server.id, config: server.config }] : []
  // A DSH that ships the servers requires their rows to start with the boot, so they cannot wait for its end.
  const rows = line.shipsSdkProfiles ? [server] : [kitRow('boot-gate'), { ...server, inject: ['booted'] }]
  return [...noRunner, { insert: rows }]
}

/** The row that serves a protocol on stdio. */
export function serverRow(protocol: 'sdk' | 'acp', selection: ModelSelection): Row {
  const name = SERVER_MODULES[protocol]
  return protocol === 'sdk' ? { id: 'sdk-jsonrpc-server', name } : { id: 'acp', name, config: selection }
}

export function standInLayer(line: Line): Patch {
  return [...disable(...line.headlessRows), { insert: [kitRow('stand-in-runner')] }]
}

export function kitRow(name: string, config?: unknown): Row {
  return { id: `kit-${name}`, name: pathToFileURL(kitModule(`kit/in-dsh/${name}`)).href, config }
}
