import type { Wire } from '../../../mock-llm/index.ts'
import { SCOPE } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { disable, type Patch } from '../home/patch.ts'
import { BUNDLES, findStockRow, rowsOf } from '../home/stock-rows.ts'
import { mentions } from '../survey/mentions.ts'
import { type Adapter, adaptersOf } from './adapters.ts'
import type { AutomationFacts, CoreFacts } from './facts.ts'
import { FACTS, type LineName, lineNameOf, type PerLine } from './index.ts'
import { scheduleTraits, type ScheduleTraits } from './schedules.ts'

export type Driver = 'headless' | 'sdk' | 'acp' | 'web' | 'warm'

/** What only a boot of the runtime can tell. */
export interface Traits {
  stockWire: Wire
  /** The id of the row that provides each service on the profile `headless`. */
  providers: Record<string, string>
  /** The services that each module waits for. */
  needs: Record<string, string[]>
}

/** One runtime as the kit knows it: what its line is expected to do, and what was observed of how to drive it. */
export interface Line {
  name: LineName
  /** False: this is not the release on which the line's expectations were seen. */
  tested: boolean
  /** This line's value. */
  pick<Values extends PerLine<unknown>>(values: Values): Values[LineName]
  core: CoreFacts & {
    /** The `mode` of the row `tools` that turns Code Mode on, and the stock rows that the kit's profiles lack for it. */
    codeMode: { mode: string; rows: Record<string, string[]> }
    /** The stock rows that give the `bare` profile a feature. */
    rows: typeof FEATURE_ROWS
  }
  automation: AutomationFacts & ScheduleTraits
  /** The bundles that define stock rows, the base first. */
  bundles: [base: string, ...others: string[]]
  stockWire: Wire
  adapters: Record<Wire, Adapter>
  /** The rows of the `bare` profile, less the adapter's. */
  coreRows: string[]
  /** The rows that make a profile a one-shot command. */
  headlessRows: string[]
  /** Turns off what a scripted run has no use for, on any profile but `bare`. */
  quiet: Patch
  /** False: `sdk`, `sdk-minimal` and `acp` have to be made. */
  shipsSdkProfiles: boolean
  defaultProfiles: Record<Driver, string>
  /** The stock rows that provide these services. One that this DSH does not have gives none. */
  providersOf(...services: string[]): string[]
  /** The stock rows whose services a stock row's module, or a server's, waits for. */
  rowsNeededBy(module: string): string[]
}

const CORE_ROWS = [
  'timer',
  'llm',
  'llm-retry',
  'session',
  'session-persistence-jsonl',
  'agent',
  'agent-default-model',
  'agent-loop',
  'tools',
  'system-prompt',
]

const SHELL_ROWS = ['subprocess', 'sandbox', 'sandbox-policy', 'bash-sandbox', 'approval', 'permission', 'shell-env']

const FEATURE_ROWS = {
  sandboxedTools: [...SHELL_ROWS, 'tool-bash', 'fs-sandbox', 'tool-fs'],
  instructions: ['sandbox-policy', 'fs-sandbox', 'tool-fs', 'agent-instructions'],
  skills: ['skill', 'skill-filesystem', 'tool-skill'],
  compaction: ['token-meter', 'compaction-basic'],
  subagents: [
    'session-projection',
    'subagent',
    'subagent-spawn-in-process',
    'subagent-fork-in-process',
    'tool-subagent',
    'tool-subagent-control',
  ],
}

export function buildLine(runtime: Runtime, { stockWire, providers, needs }: Traits): Line {
  const name = lineNameOf(runtime.version)
  const { seenOn, core, automation } = FACTS[name]
  const present = (ids: string[]): string[] => ids.filter((id) => findStockRow(runtime, id))
  const providersOf: Line['providersOf'] = (...services) => present(services.flatMap((one) => providers[one] ?? []))
  const shipsSdkProfiles = runtime.shipped.has(`${SCOPE}dsh-sdk-app`)
  const servers = shipsSdkProfiles ? { sdk: 'sdk', acp: 'acp' } : { sdk: 'base', acp: 'base' }
  // A runner that takes --session-id asks the query service for the session, and does not wait for it.
  const forSessionIds = mentions(runtime, 'sessionQuery', 'dsh-headless') ? providersOf('sessionQuery') : []
  const featureRows = Object.entries(FEATURE_ROWS).map(([feature, ids]) => [feature, present(ids)])

  return {
    name,
    tested: runtime.version === seenOn,
    pick: (values) => values[name],
    core: {
      ...core,
      get codeMode() {
        return codeModeOf(runtime)
      },
      rows: Object.fromEntries(featureRows),
    },
    get automation() {
      return { ...automation, ...scheduleTraits(runtime) }
    },
    bundles: BUNDLES,
    stockWire,
    adapters: adaptersOf(runtime, stockWire),
    coreRows: [...present(CORE_ROWS), ...forSessionIds],
    headlessRows: ['headless-startup', 'headless-runner'],
    quiet: disable('session-title-llm'),
    shipsSdkProfiles,
    defaultProfiles: { headless: 'headless', warm: 'headless', web: 'web', ...servers },
    providersOf,
    rowsNeededBy: (module) => providersOf(...(needs[module] ?? [])),
  }
}

function codeModeOf(runtime: Runtime): Line['core']['codeMode'] {
  const ids = ['code-runtime', 'ptc-runtime'].filter((id) => findStockRow(runtime, id))
  const inBase = rowsOf(runtime, BUNDLES[0]).map(({ id }) => id)
  return {
    mode: mentions(runtime, '"ptc"', 'dsh-tools') ? 'ptc' : 'code',
    rows: { bare: ids, base: ids.filter((id) => !inBase.includes(id)) },
  }
}
