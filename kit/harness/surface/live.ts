// The runs from which a surface is observed.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { messageOf } from '../../../files/errors.ts'
import { kitModule } from '../../../files/kit-files.ts'
import { callTool, type ModelRequest, say } from '../../../mock-llm/index.ts'
import type { ProbeConfig, Probed } from '../../in-dsh/surface-probe.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { runHeadless } from '../drivers/headless.ts'
import { startWeb } from '../drivers/web.ts'
import type { Instance } from '../instance.ts'
import { withInstance } from '../open.ts'
import type { Run } from '../run.ts'
import type { Entry } from './modules.ts'
import { type Parts, REFUSED } from './surface.ts'

const TOOL = 'kit_surface_probe'
const PROBE_FILE = 'surface.json'
const TASK = 'Look around.'

export interface Look extends Partial<Probed> {
  profile: string
  tools?: ModelRequest['tools']
  /** Why the profile took no whole turn. */
  failure?: string
}

/** Takes one turn on a stock profile with the probe mounted, which also imports `plugins` for their config. */
export function lookAt(runtime: Runtime, profile: string, plugins: Entry[]): Promise<Look> {
  const look = withInstance(runtime, { model: [callTool(TOOL), say('Done.')] }, async (instance) => {
    const modules = Object.fromEntries(plugins.map(({ specifier, file }) => [specifier, pathToFileURL(file).href]))
    const config: ProbeConfig = { file: join(instance.home.path, PROBE_FILE), tool: TOOL, modules }
    const row = { id: 'kit-surface-probe', name: pathToFileURL(kitModule('kit/in-dsh/surface-probe')).href, config }
    const launch = { profile, patches: [[{ insert: [row] }]] }
    const turn =
      profile === 'web' ? startWeb(instance, launch).then((web) => web.run(TASK)) : runHeadless(instance, TASK, launch)
    const run = await turn.catch(messageOf)
    const offered = typeof run === 'string' ? undefined : run.requests.find(({ kind }) => kind === 'turn')?.tools
    const probed: Probed = JSON.parse(instance.home.read(PROBE_FILE) ?? '{}')
    return scrubbed(
      { ...probed, profile, tools: offered?.filter(({ name }) => name !== TOOL), failure: failureOf(run) },
      instance,
    )
  })
  return look.catch((error: unknown) => ({ profile, failure: messageOf(error) }))
}

function failureOf(run: Run | string): string | undefined {
  if (typeof run === 'string') return run
  const [call] = run.calls
  if (call?.error) return `the probe's call failed: ${call.result}`
  if (run.end?.kind === 'completed' && call) return undefined
  return run.end ? `the turn ended as ${JSON.stringify(run.end)}` : run.stderr.trim() || 'no turn ended'
}

/** Defaults and messages may hold the folders of this run, or of this copy of DSH. */
function scrubbed(look: Look, { home, workspace, root, runtime }: Instance): Look {
  const places = {
    $DSH_HOME: home.path,
    $PWD: workspace.path,
    $HOME: root.path,
    $DSH: runtime.root,
    $NODE: process.execPath,
  }
  const scrub = (text: string, [name, path]: [string, string]): string =>
    text.replaceAll(JSON.stringify(path).slice(1, -1), () => name)
  return JSON.parse(Object.entries(places).reduce(scrub, JSON.stringify(look)))
}

/** The options in the help of the launcher and of each profile's app, by command. */
export function flagsOf(runtime: Runtime, profiles: string[]): Promise<Parts> {
  return withInstance(runtime, {}, async (instance) => {
    const commands: Parts = {}
    for (const args of [[], ...profiles.map((profile) => ['--profile', profile])]) {
      const { stdout } = await instance.spawn(instance.plan([...args, '--help'], {})).exited()
      const flags = [...stdout.matchAll(/^ {2}((?:-\w, )?(--[\w-]+)(?: ([<[]\S+))?)/gm)].map(
        ([, text, flag, argument]) => [
          flag,
          { text, kind: argument?.startsWith('<') ? 'option with a value' : 'switch' },
        ],
      )
      commands[['dsh', ...args].join(' ')] = { parts: flags.length > 0 ? Object.fromEntries(flags) : undefined }
    }
    return commands
  })
}

/** A manifest whose range admits no DSH, by the field that holds the range. */
const EXCLUDING: Record<string, object> = {
  'engines.dsh': { engines: { dsh: '0.0.0' } },
  peerDependencies: { peerDependencies: { '@deepseek-ai/dsh-tools': '0.0.0' } },
}

const LEAVES_A_MARK = `import { writeFileSync } from 'node:fs'
export const apply = () => writeFileSync(new URL('loaded', import.meta.url), 'yes')`

/** Whether this DSH loads a plugin whose range excludes it. Undefined if a plugin with no range did not load either. */
export function gateOf(runtime: Runtime): Promise<Parts | undefined> {
  return withInstance(runtime, { model: [say('Done.')] }, async (instance) => {
    const { home } = instance
    const fields = Object.entries({ none: {}, ...EXCLUDING })
    const rows = fields.map(([, manifest], at) => {
      const id = `kit-range-${at}`
      home.write(
        `ranges/${at}/package.json`,
        JSON.stringify({ name: id, version: '1.0.0', type: 'module', ...manifest }),
      )
      return { id, name: pathToFileURL(home.write(`ranges/${at}/index.js`, LEAVES_A_MARK)).href }
    })
    await runHeadless(instance, TASK, { profile: 'bare', patches: [[{ insert: rows }]] })
    const [control, ...tried] = fields.map(
      ([field], at) => [field, { value: home.read(`ranges/${at}/loaded`) ? 'loaded' : REFUSED }] as const,
    )
    return control?.[1].value === 'loaded' ? Object.fromEntries(tried) : undefined
  })
}
