import { KIT_PROFILES } from '../home/kit-layer.ts'
import type { Instance } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import { KIT_BIN } from '../../../files/kit-files.ts'
import { quickened } from '../node-options.ts'
import { standInSettings } from './stand-in.ts'
import { LOG_VARIABLE } from '../home/add-ons.ts'

/** The variables that only DSH itself should see: they load the kit's code into it. */
const PRELOAD_VARIABLES = ['NODE_OPTIONS', 'NODE_COMPILE_CACHE', 'DSH_KIT_SETTINGS']

/**
 * The environment in which any program finds `dsh`, `pnpm` and `dsh-kit` on PATH, with this run's home and model.
 * That `dsh` takes the launch's patches under its caller's own, on the shipped profiles and the kit's.
 */
export async function shellEnvironment(instance: Instance, launch: Launch): Promise<Record<string, string>> {
  const { line } = instance
  const oneShots = ['headless', ...Object.keys(KIT_PROFILES)]
  const compositions = [
    ...oneShots.map((profile) => instance.compose({ ...launch, profile }, 'headless')),
    instance.compose({ ...launch, profile: 'web' }, 'web'),
  ]
  const layers = Object.fromEntries(compositions.map(({ profile, patches }) => [profile, patches]))
  for (const server of ['sdk', 'acp'] as const) {
    // Where the line has no such profile, the base bundle and the add-on make one, so that a client carries over.
    if (!line.shipsSdkProfiles) instance.addProfile(server, [line.bundles[0]])
    layers[server] = instance.compose({ ...launch, profile: line.defaultProfiles[server] }, server).patches
  }
  const settings = { layers, subjects: compositions[0]?.subjects ?? [], ...(await standInSettings(instance, oneShots)) }
  const { command, args, env } = quickened(instance.plan([], launch, settings).command, instance.runtime)
  instance.addCommand(
    'dsh',
    [command, ...args],
    Object.fromEntries(PRELOAD_VARIABLES.map((name) => [name, env[name] ?? ''])),
  )
  instance.addPnpm()
  instance.addCommand('dsh-kit', [process.execPath, KIT_BIN])
  return { ...instance.environment(launch), [LOG_VARIABLE]: instance.addOnLog }
}
