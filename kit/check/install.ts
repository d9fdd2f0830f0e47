import { hash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Dsh } from '../testing/dsh.ts'
import { defaultTimeoutMs } from '../process/deadline.ts'
import { ProcessError, tail } from '../process/errors.ts'
import { type InstalledPackage, readPackage } from '../runtimes/packages.ts'
import { EnvironmentError, InputError } from '../../files/errors.ts'
import { shownPath } from '../../files/files.ts'
import type { Finding } from '../diagnose/index.ts'
import type { Gate } from './gate.ts'
import { registrySettings } from './registry.ts'
import type { Subject } from './subject.ts'
import { refusalOf } from '../diagnose/refusal.ts'
import { refusalsOnStderr } from '../harness/boot/stderr.ts'
import { unreadablePatch } from './contents.ts'
import { installFailureIn } from '../harness/plugin-command.ts'
import type { Ending } from '../harness/run.ts'

const SHORTEST_DEADLINE_MS = 300_000

/** The layout of the profiles that DSH makes, also for those that the kit makes. */
const LAYOUT = ['--config.node-linker=hoisted', '--config.auto-install-peers=false']

/** With pnpm's own pauses, a dead registry would take over a minute to show. */
const QUICK_RETRIES = ['--fetch-retry-mintimeout=500', '--fetch-retry-maxtimeout=2000']

function deadlineMs(): number {
  return Math.max(SHORTEST_DEADLINE_MS, defaultTimeoutMs())
}

/** Where the tarball of a folder, or the copy of a given one, stands. pnpm would misread a path that holds `#`. */
function tarballOf(dsh: Dsh, { source }: Subject): string {
  return dsh.instance.root.at(`plugin-${hash('sha256', source).slice(0, 8)}.tgz`)
}

export function storeOf(dsh: Dsh): string {
  return dsh.instance.root.at('store')
}

function flagsFor(store: string): string[] {
  return [...LAYOUT, '--config.update-notifier=false', '--store-dir', store]
}

/** Runs none of the package's scripts, and writes nothing into its folder. */
export async function pack(dsh: Dsh, subject: Subject): Promise<Finding[]> {
  dsh.instance.addPnpm({ isPlain: true })
  const flags = [
    ...LAYOUT,
    '--config.ignore-scripts=true',
    '--config.ignore-pnpmfile=true',
    '--config.pm-on-fail=ignore',
  ]
  const command = { command: 'pnpm', args: ['pack', ...flags, '--out', tarballOf(dsh, subject)], cwd: subject.source }
  const { exit, stdout, stderr } = await dsh.spawn(command, { timeoutMs: deadlineMs() }).exited()
  if (exit === 0) return []
  return [
    {
      code: 'pack-failed',
      cause: `pnpm cannot pack the folder: ${tail(stdout + stderr)}`,
      cure: 'Mend that in package.json.',
    },
  ]
}

function dshPlugin(dsh: Dsh, profile: string, args: string[]): Promise<Ending> {
  // pnpm runs in the profile's folder, from where it would not see the project's registries.
  const folder = dsh.home.at(`profiles/${profile}`)
  mkdirSync(folder, { recursive: true })
  if (existsSync('.npmrc')) copyFileSync('.npmrc', join(folder, '.npmrc'))
  return dsh
    .cli(['plugin', '--profile', profile, ...args], { env: registrySettings(), timeoutMs: deadlineMs() })
    .finally(() => rmSync(join(folder, '.npmrc'), { force: true }))
}

/** Runs the real `dsh plugin add`. It gives the installed package, or what is wrong with the plugin. */
export async function install(
  dsh: Dsh,
  subject: Subject,
  profile: string,
  gate?: Gate,
): Promise<InstalledPackage | Finding[]> {
  if (subject.kind === 'tarball') copyFileSync(subject.source, tarballOf(dsh, subject))
  const folder = dsh.home.at(`profiles/${profile}`)
  const spec = subject.kind === 'spec' ? subject.source : tarballOf(dsh, subject)
  const flags = [...flagsFor(storeOf(dsh)), ...QUICK_RETRIES]
  const names = (): string[] => Object.keys(readPackage(folder)?.manifest.dependencies ?? {})
  const earlier = names()

  const { exit, stdout, stderr } = await dshPlugin(dsh, profile, ['add', spec, ...flags]).catch((error: unknown) => {
    throw error instanceof ProcessError ? new EnvironmentError(`could not install the plugin. ${error.message}`) : error
  })

  const name = names().find((one) => !earlier.includes(one))
  if (exit === 0 && !name)
    throw new InputError(`--with: ${subject.source} is a package that is named twice. Name it once.`)
  const installed = exit === 0 && readPackage(join(folder, 'node_modules', name ?? ''))
  if (await gate?.afterInstalling(dsh, installed || undefined, stderr)) {
    // DSH rolled the refused install back with pnpm's default store, which is not the one that we name.
    rmSync(join(folder, 'node_modules'), { recursive: true, force: true })
    return install(dsh, subject, profile, gate)
  }
  const [refused] = installed ? [] : refusalsOnStderr(stderr)
  if (refused?.ranges) return [refusalOf(refused.name, refused.ranges, dsh.version, refused.error)]
  const unreadable = installed ? undefined : unreadablePatch(subject, stderr)
  if (unreadable) return [unreadable]
  return (
    installed || [whyNotInstalled(subject, `${stdout}\n${stderr}`.replaceAll(tarballOf(dsh, subject), 'the plugin'))]
  )
}

/** Runs the real `dsh plugin remove`, and gives what went wrong. */
export async function remove(dsh: Dsh, name: string, profile: string, store: string): Promise<Finding[]> {
  const { exit, stdout, stderr } = await dshPlugin(dsh, profile, ['remove', name, ...flagsFor(store)])
  const cause = `"dsh plugin remove" fails: ${tail(stdout + stderr)}`
  return exit === 0
    ? []
    : [{ code: 'uninstall-failed', cause, cure: "Look at what the plugin changes in the profile's folder." }]
}

function whyNotInstalled({ kind, source }: Subject, output: string): Finding {
  const { said, reason } = installFailureIn(output)
  if (reason === 'machine') {
    throw new EnvironmentError(`could not install the plugin. Check your registry settings and network:\n${said}`)
  }
  if (kind === 'spec' && reason !== 'dependency' && reason !== 'install-script') {
    throw new InputError(`${source}: no such file or folder, and pnpm cannot install it as a package:\n${said}`)
  }
  if (kind === 'tarball' && reason === 'no-tarball') {
    throw new InputError(`${shownPath(source)}: this is no package tarball. Make one with "npm pack".\n${said}`)
  }
  const cure =
    reason === 'install-script'
      ? 'pnpm runs no install script until each user approves it. Ship built files, and drop the script or that dependency.'
      : 'Depend only on what your users can install: published versions, and no local path.'
  return { code: 'install-failed', cause: `"dsh plugin add" fails: ${said}`, cure }
}
