import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cacheDir, compileCacheDir } from '../../launcher/cache-dir.js'
import type { MockServer } from '../../mock-llm/index.ts'
import type { Report, Settings } from '../in-dsh/settings.ts'
import { InputError } from '../../files/errors.ts'
import { shownPath } from '../../files/files.ts'
import { childEnvironment } from '../secrets/child-environment.ts'
import { KIT_ROOT, kitModule } from '../../files/kit-files.ts'
import type { Driver, Line } from './lines/line.ts'
import { Child, type ChildOptions } from '../process/child.ts'
import { type Command, commandLine } from '../process/command.ts'
import { defaultTimeoutMs } from '../process/deadline.ts'
import { link, writeCommand } from '../process/links.ts'
import { quickStart } from '../process/quick-start.ts'
import { systemEnvironment } from '../process/system.ts'
import { type TempFolder, tempFolder } from '../process/temp.ts'
import { findPackage, type InstalledPackage } from '../runtimes/packages.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { Folder } from './home/folder.ts'
import { KIT_PROFILES, kitLayer } from './home/kit-layer.ts'
import type { SessionEvent } from './session/events.ts'
import type { Launch } from './home/options.ts'
import { type Patch, patchText } from './home/patch.ts'
import { insertedRows } from './home/patch-rows.ts'
import { mountPlugins } from './home/plugins.ts'
import { BUNDLES, findStockRow, rowsOf } from './home/stock-rows.ts'
import { askForCounts, withCounting } from './functions-run.ts'
import { defaults } from '../process/defaults.ts'
import { addOnSettings } from './home/add-ons.ts'
import { listAsBundles } from './home/as-bundles.ts'
import type { Boot } from './boot/layers.ts'
import { rememberLaunch } from './home/launch-secrets.ts'
import { preloadEnvironment, quickened } from './node-options.ts'
import { Ahead } from './ahead.ts'

/** Notes what users' code registers, throws and logs. A launch with `plugins` has it; give it to any other in `imports`. */
export const PLUGIN_WATCH: string = kitModule('kit/in-dsh/plugin-watch')

export const LAUNCH_FOLDER = 'launch-folder'

/** A profile and the patch files of one boot. */
export interface Composition {
  profile: string
  patches: string[]
  subjects: Settings['subjects']
}

/** One DSH process, ready to start. */
export interface Plan {
  command: Command
  /** Where its sessions start. */
  workspace: string
  /** The command as messages show it. */
  label: string
  launch: Launch
  boot?: Boot
  /** How many of its incidents earlier Runs hold. */
  incidentsRead: number
  timeoutMs: number
  /** What the kit's code inside the process has reported so far. */
  reports(): Report[]
}

/** One isolated DSH: its temporary folders, its model, and the means to start processes that stay inside them. */
export class Instance {
  readonly runtime: Runtime
  readonly line: Line
  readonly model: MockServer
  readonly root: Folder
  readonly home: Folder
  readonly workspace: Folder
  readonly temp: TempFolder
  readonly plans: Plan[] = []
  /** The events of the newest task. */
  lastEvents: SessionEvent[] = []
  readonly #children: Child[] = []
  readonly #outside: TempFolder[] = []
  readonly #closers: (() => Promise<void>)[] = []
  #serial = 0
  #ahead: Ahead | undefined

  constructor(runtime: Runtime, line: Line, model: MockServer) {
    this.line = line
    this.runtime = runtime
    this.model = model
    // A folder that may be kept cannot stand in the kit's own root, which always goes.
    this.temp = defaults().keep ? tempFolder('dsh-kit-kept', tmpdir()) : tempFolder('run')
    this.root = new Folder(this.temp.path)
    this.home = new Folder(this.root.at('home'))
    this.workspace = new Folder(this.root.at('workspace'))
    this.root.write('tmp/.keep', '')
    // DSH takes the nearest .git for the project's root, and would read AGENTS.md and skills from above the run.
    this.workspace.write('.git/HEAD', 'ref: refs/heads/main\n')
    for (const [name, bundles] of Object.entries(KIT_PROFILES)) this.addProfile(name, bundles)
  }

  /** The file that lists the add-ons which this run has loaded, and their shims. */
  get addOnLog(): string {
    return this.root.at('kit/add-ons.jsonl')
  }

  addProfile(name: string, bundles: string[]): void {
    this.home.write(
      `profiles/${name}/package.json`,
      JSON.stringify({ name, private: true, dsh: { profile: { bundles } } }),
    )
  }

  /** A folder to start DSH in that is no session's workspace, as it is for a user of the web app. */
  get launchFolder(): string {
    this.root.write(`${LAUNCH_FOLDER}/.git/HEAD`, 'ref: refs/heads/main\n')
    return this.root.at(LAUNCH_FOLDER)
  }

  outsideFolder(): Folder {
    const temp = tempFolder('dsh-kit', '/var/tmp')
    this.#outside.push(temp)
    return new Folder(temp.path)
  }

  compose(launch: Launch, driver?: Driver): Composition {
    rememberLaunch(launch)
    const profile = launch.profile ?? this.line.defaultProfiles[driver ?? 'headless']
    const own = launch.patches ?? []
    const { plugins = [] } = launch
    const ours = kitLayer(this, launch, profile, driver)
    const base = plugins.length === 0 || profile === 'bare' ? [] : rowsOf(this.runtime, BUNDLES[0])
    const mounted = mountPlugins(plugins, own, this.home.at(`profiles/${profile}`), [...insertedRows(ours), ...base])
    const asBundles =
      (driver === 'web' || driver === 'warm') && profile === 'web' && findStockRow(this.runtime, 'config-editor')
    if (profile === 'web') listAsBundles(this.home, asBundles ? mounted : { patches: [], subjects: [] })
    const layers = [ours, ...(asBundles ? [] : mounted.patches), ...own, ...mounted.overrides]
    return { profile, patches: layers.map((patch) => this.patchFile(patch)), subjects: mounted.subjects }
  }

  patchFile(patch: string | Patch): string {
    if (typeof patch !== 'string') return this.root.write(`kit/patch-${++this.#serial}.yml`, patchText(patch))
    if (existsSync(patch)) return resolve(patch)
    throw new InputError(`${shownPath(resolve(patch))}: no such patch file. Check the path.`)
  }

  /** Plans a boot of a composition, with `appArgs` for its app. */
  planBoot(composition: Composition, appArgs: string[], launch: Launch, extra: Partial<Settings> = {}): Plan {
    const { profile, patches, subjects } = composition
    const args = ['--profile', profile, ...patches.flatMap((patch) => ['--patch', patch]), ...appArgs]
    const imports = [...new Set([...(subjects.length > 0 ? [PLUGIN_WATCH] : []), ...(launch.imports ?? [])])]
    const boot = { ...composition, home: this.home.path, kitFolder: this.root.at('kit') }
    // Not enumerable, or a Run that is printed or compared would drag the whole runtime along.
    const described = Object.defineProperty(boot, 'runtime', { value: this.runtime }) as Boot
    return Object.assign(this.plan(args, { ...launch, imports }, { subjects, ...extra }), { boot: described })
  }

  /** Plans `dsh` with exactly these arguments. */
  plan(args: string[], asked: Launch, extra: Partial<Settings> = {}): Plan {
    const launch = withCounting(asked)
    const { runtime } = this
    const name = `process-${++this.#serial}`
    const reportFile = this.root.write(`kit/${name}.report.jsonl`, '')
    const settings: Settings = {
      bin: runtime.bin,
      anchors: {
        linked: this.home.at('profiles/package.json'),
        own: join(runtime.folder, 'package.json'),
        beside: join(runtime.beside, 'package.json'),
      },
      runtimeRoot: runtime.root,
      kitRoot: join(kitModule('kit/in-dsh/preload'), '..', '..', '..'),
      aids: launch.aids ?? true,
      subjects: [],
      exitGuard: launch.exitGuard ?? true,
      addOns: addOnSettings(runtime, this.addOnLog, { findsThem: launch.aids }),
      imports: (launch.imports ?? []).map((file) => pathToFileURL(file).href),
      reportFile,
      ...extra,
    }
    const env = {
      ...this.environment(launch, name),
      ...preloadEnvironment(launch.env?.NODE_OPTIONS),
      DSH_KIT_SETTINGS: this.root.write(`kit/${name}.json`, JSON.stringify(settings)),
    }
    const cwd = resolve(this.workspace.path, launch.cwd ?? '.')
    const program = runtime.wrapper
      ? { command: runtime.wrapper, args }
      : { command: process.execPath, args: [runtime.bin, ...args] }
    const plan: Plan = {
      command: { ...program, cwd: launch.launchFolder ?? cwd, env },
      workspace: cwd,
      label: commandLine(['dsh', ...args]),
      launch,
      incidentsRead: 0,
      timeoutMs: launch.timeoutMs ?? defaultTimeoutMs(),
      reports: () =>
        (this.root.read(reportFile) ?? '')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line)),
    }
    this.plans.push(plan)
    return plan
  }

  /** Whether the kit's code has reported this in any process of the run. */
  wasReported(type: Report['type']): boolean {
    return this.plans.some((plan) => plan.reports().some((entry) => entry.type === type))
  }

  /** What the kit's code in any process of the run has noted under a topic, oldest first. */
  notes<Data>(topic: string): Data[] {
    const reports = this.plans.flatMap((plan) => plan.reports())
    return reports.flatMap((entry) => (entry.type === 'note' && entry.topic === topic ? [entry.data as Data] : []))
  }

  /** The environment of any process of this run, DSH or not. */
  environment(launch: Launch, owner = `process-${++this.#serial}`): Record<string, string> {
    const isolation = {
      userHome: this.root.path,
      dshHome: this.home.path,
      temp: this.root.at('tmp'),
      modelUrl: this.model.url,
    }
    const env = childEnvironment(isolation, { DSH_PERMISSION_MODE: launch.permission, ...launch.env })
    if (launch.hasDefaultHome) {
      link(this.home.path, this.root.at('.dsh'))
      delete env.DSH_HOME
    }
    const PATH = [this.root.at('bin'), dirname(process.execPath), env.PATH].join(delimiter)
    // A kit that such a process starts cannot find these from the temporary HOME.
    const kit = { DSH_KIT_CACHE: cacheDir(), DSH_KIT_DSH: this.runtime.location }
    return {
      ...kit,
      ...systemEnvironment(isolation.userHome, isolation.temp),
      ...env,
      PATH,
      ...this.temp.ownerEnv(owner),
    }
  }

  /** Puts a command on the PATH of this run's processes. */
  addCommand(name: string, words: string[], env: Record<string, string> = {}): void {
    writeCommand(this.root.at(`bin/${name}`), words, env)
  }

  /** `dsh plugin` needs pnpm on PATH. It gets the quick start only where no NODE_OPTIONS can come with it. */
  addPnpm({ isPlain = false } = {}): void {
    const { folder, manifest } = findPackage('pnpm', KIT_ROOT) as InstalledPackage
    const quick = isPlain ? quickStart() : undefined
    const words = [process.execPath, ...(quick?.flags ?? []), join(folder, (manifest.bin as { pnpm: string }).pnpm)]
    // It would otherwise compile itself anew into each run's temporary folder.
    this.addCommand('pnpm', words, { NODE_COMPILE_CACHE: quick?.compileCache ?? compileCacheDir() })
  }

  spawn(plan: Pick<Plan, 'command' | 'label' | 'timeoutMs'>, options: Pick<ChildOptions, 'stdin' | 'ipc'> = {}): Child {
    const all = { label: plan.label, timeoutMs: plan.timeoutMs, ...options }
    const command = quickened(plan.command, this.runtime)
    const taken = this.#ahead?.take(command, all)
    if (taken) this.#ahead = undefined
    const child = taken ?? new Child(command, all)
    this.#children.push(child)
    return child
  }

  /** The next process with this launch will have imported these modules of DSH's already. */
  startAhead(launch: Launch, ipc: boolean, modules: string[]): void {
    if (this.runtime.wrapper) return
    const { command, label, timeoutMs } = this.plan([], launch)
    this.plans.pop()
    this.#ahead = new Ahead(quickened(command, this.runtime), { label, timeoutMs, ipc }, modules, this.root)
    this.#children.push(this.#ahead.child)
  }

  /** For what the run started that is no `Child`, such as a browser. */
  onClose(close: () => Promise<void>): void {
    this.#closers.push(close)
  }

  /** Kills what still runs, stops the model, and deletes the folders unless they are to be kept. */
  async close({ keep = false } = {}): Promise<void> {
    await askForCounts(() =>
      this.plans.flatMap((plan) => plan.reports().flatMap((entry) => (entry.type === 'started' ? entry.pid : []))),
    )
    await Promise.all([...this.#closers.map((close) => close()), ...this.#children.map((child) => child.kill())])
    for (const temp of this.#outside) temp.remove()
    if (keep) this.temp.keep()
    else this.temp.remove()
    await this.model.close()
  }
}
