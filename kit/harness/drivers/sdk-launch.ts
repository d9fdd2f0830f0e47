import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isScalar, visit } from 'yaml'
import type { Wire } from '../../../mock-llm/index.ts'
import { InputError } from '../../../files/errors.ts'
import { writeText } from '../../../files/files.ts'
import { readYaml } from '../../../files/yaml-file.ts'
import { Folder } from '../home/folder.ts'
import { kitRow, type Release, SERVER_MODULES, serverRow, withNeeds } from '../home/kit-layer.ts'
import { type Patch, patchText } from '../home/patch.ts'
import { stockRows } from '../home/stock-rows.ts'
import type { Adapter } from '../lines/adapters.ts'
import { defaults } from '../../process/defaults.ts'
import { chooseDsh } from '../../runtimes/choose.ts'
import { resolveRuntime } from '../../runtimes/resolve.ts'
import type { SdkModule } from './sdk-client.ts'
import { sdkOptions } from './sdk-options.ts'
import { lineOf } from '../survey/line.ts'
import { addOnHook, addOnsOf, LOG_VARIABLE, logUse, notesOnLoan, SDK_CLIENT } from '../home/add-ons.ts'
import type { Runtime } from '../../runtimes/runtime.ts'

/** A grader that runs a program sets this to the variables, as JSON, that load the kit's watches into its DSH. */
export const WATCH_VARIABLE = 'DSH_KIT_WATCH'

/** DSH 0.2's options for `DeepSeekHarness`, and three of the kit's. */
export interface SdkLaunchOptions {
  /** Required, so that a program never falls back on the user's own home. */
  dshHome: string
  /** `sdk` (the default) or `sdk-minimal`. */
  profile?: 'sdk' | 'sdk-minimal'
  /** Patch files. A `./relative` row name starts at its patch file. */
  patches?: string[]
  /** The sessions' folder, and the process's. */
  cwd?: string
  /**
   * The process's whole environment; the default is this process's.
   * Unless it says otherwise, telemetry is off and `TMPDIR` is `tmp` in the home.
   */
  env?: Record<string, string | undefined>
  provider?: string
  model?: string
  maxTokens?: number
  requestTimeoutMs?: number
  /** The wire to speak to DEEPSEEK_BASE_URL; the default is the stock adapter's. */
  wire?: Wire
  /** Ends DSH before any turn if a plugin that a patch names by its path does not start. DSH 0.2 would run on. */
  strict?: boolean
  /** As `--dsh`. */
  dsh?: string
}

export interface SdkLaunch {
  /** The official client's package: the runtime's own, or the one that the kit installed beside it. */
  sdk: SdkModule
  /** For `new sdk.DeepSeekHarness()`. */
  harnessOptions: Record<string, unknown>
  /** For `new sdk.HarnessClient()`. */
  clientOptions: Record<string, unknown>
  /** For that client's `initialize()`. */
  initializeParams: { cwd: string; provider: string; model: string }
  /** Which of the packages come from another release than this DSH. */
  notes: string[]
}

/**
 * Turns 0.2's `profile` and `patches` into what the installed SDK client takes. It starts nothing.
 * On 0.1, which ships no SDK profile, it writes one into the home.
 */
export async function sdkLaunch(options: SdkLaunchOptions): Promise<SdkLaunch> {
  if (!options.dshHome) throw new InputError('sdkLaunch needs `dshHome`: a folder for this program alone.')
  // A program is started from any folder, and keeps the DSH that its own project names.
  const wanted = options.dsh ?? defaults().runtime ?? chooseDsh({ stance: 'stored', from: process.argv[1] }).dsh
  const runtime = await resolveRuntime(wanted)
  const line = await lineOf(runtime)
  const { profile = 'sdk', wire = line.stockWire, maxTokens, requestTimeoutMs } = options
  const home = new Folder(resolve(options.dshHome))
  const cwd = resolve(options.cwd ?? '.')
  const adapter = line.adapters[wire]
  const { provider = adapter.selection.provider, model = adapter.selection.model } = options

  if (!line.shipsSdkProfiles) writeProfile({ runtime, line }, home, profile, adapter)
  const lacksAdapter = line.shipsSdkProfiles && profile === 'sdk-minimal'
  const route: Patch = [
    ...(lacksAdapter ? [{ insert: stockRows(runtime, [adapter.row]) }] : []),
    { id: adapter.row, config: adapter.config({}) },
    { id: 'agent-default-model', config: adapter.selection },
  ]
  const patches = [
    ...(wire === line.stockWire ? [] : [storePatch(home, patchText(route))]),
    ...(options.strict ? [storePatch(home, patchText([{ insert: [kitRow('every-row')] }]))] : []),
    ...(options.patches ?? []).map((file) =>
      line.core.namesStartAtPatchFile ? resolve(file) : withAbsoluteNames(home, file),
    ),
  ]
  const env = { ...environmentOf(home, options.env ?? process.env), ...JSON.parse(process.env[WATCH_VARIABLE] ?? '{}') }
  const log = process.env[LOG_VARIABLE]
  if (log) logUse(runtime, log, SDK_CLIENT)
  const named = addOnsNamedIn(runtime, patches)
  if (named.length > 0) env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} --import=${addOnHook(runtime, log)}`.trim()
  const used = [SDK_CLIENT, SERVER_MODULES.sdk, ...named].map((name) => ({ name }))
  const args = [runtime.bin, '--profile', profile, ...patches.flatMap((patch) => ['--patch', patch])]
  const command = { command: process.execPath, args, cwd, env }
  const { harness, client } = sdkOptions(runtime, {
    command,
    profile,
    patches,
    selection: { provider, model },
    requestTimeoutMs,
  })
  return {
    sdk: await runtime.import<SdkModule>(SDK_CLIENT),
    harnessOptions: { ...harness, maxTokens },
    clientOptions: client,
    initializeParams: { cwd, provider, model },
    notes: notesOnLoan(runtime, used),
  }
}

function addOnsNamedIn(runtime: Runtime, patches: string[]): string[] {
  const text = patches.map((file) => (existsSync(file) ? readFileSync(file, 'utf8') : '')).join('\n')
  return addOnsOf(runtime).flatMap(({ manifest: { name } }) => (text.includes(name) ? name : []))
}

function environmentOf(home: Folder, given: NodeJS.ProcessEnv): Record<string, string> {
  // Each boot leaves a folder in the temporary one, where DSH stores long tool output.
  const TMPDIR = given.TMPDIR || dirname(home.write('tmp/.keep', ''))
  return { DSH_TELEMETRY_DISABLED: '1', ...given, TMPDIR, DSH_HOME: home.path }
}

function writeProfile(release: Release, home: Folder, profile: string, adapter: Adapter): void {
  const { runtime, line } = release
  const isMinimal = profile === 'sdk-minimal'
  const server = serverRow('sdk', adapter.selection)
  // DSH finds only its own dependencies by name, and the server is an add-on.
  const gated = { ...server, name: pathToFileURL(runtime.resolve(server.name)).href, inject: ['booted'] }
  const adapterRows = [line.adapters[line.stockWire].row, adapter.row]
  const core = isMinimal ? withNeeds(release, [...line.coreRows, ...adapterRows]) : []
  const patch: Patch = [
    { insert: [...core, kitRow('boot-gate'), kitRow('exit-with-client'), gated] },
    ...(isMinimal ? [] : line.quiet),
  ]
  const manifest = {
    name: `dsh-profile-${profile}`,
    private: true,
    dsh: { profile: { bundles: isMinimal ? [] : [line.bundles[0]] } },
  }
  if (!home.has(`profiles/${profile}/package.json`))
    writeText(home.at(`profiles/${profile}/package.json`), JSON.stringify(manifest))
  writeIfChanged(home, `profiles/${profile}/cordis.patch.yml`, patchText(patch))
}

/** A copy of the patch in which each relative row name is spelt out, since 0.1 would start it at the profile. */
function withAbsoluteNames(home: Folder, file: string): string {
  const { document } = readYaml(file)
  visit(document, {
    Pair(_key, { key, value }) {
      if (!isScalar(key) || key.value !== 'name' || !isScalar(value) || !/^\.\.?\//.test(String(value.value))) return
      value.value = pathToFileURL(resolve(dirname(file), String(value.value))).href
    },
  })
  return storePatch(home, document.toString())
}

function storePatch(home: Folder, text: string): string {
  return writeIfChanged(home, `launch/${createHash('sha256').update(text).digest('hex').slice(0, 16)}.yml`, text)
}

/** A DSH that already runs in this home watches its profile's patch, and would reload. */
function writeIfChanged(home: Folder, name: string, text: string): string {
  if (home.read(name) !== text) writeText(home.at(name), text)
  return home.at(name)
}
