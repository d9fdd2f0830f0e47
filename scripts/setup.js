// Makes a fresh clone usable. It runs before any dependency is installed, and needs no network a second time.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { checkout, toolEnvironment } from './tool-environment.js'

const env = toolEnvironment()

/** @param {string} command @param {string[]} args @returns {string} its stdout */
function step(command, ...args) {
  const { status, stdout } = spawnSync(command, args, {
    cwd: checkout,
    // On Windows npm is a .cmd, which only a shell starts.
    shell: command === 'npm' && process.platform === 'win32',
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 1_200_000,
  })
  if (status === 0) return stdout.toString().trim()
  console.error(`dsh-kit: set-up stopped at \`${command} ${args.join(' ')}\`; the cause is above.`)
  return process.exit(3)
}

/** @param {string} lockfile @returns {Record<string, { version?: string, optional?: boolean }>} */
function packagesIn(lockfile) {
  const path = join(checkout, lockfile)
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {}
}

const installed = packagesIn('node_modules/.package-lock.json')
const upToDate = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
)
if (!upToDate) {
  console.error("dsh-kit: installing the kit's dependencies.")
  step(
    'npm',
    'ci',
    '--include=dev',
    '--include=optional',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  )
}
step('node', 'scripts/build.js', '--if-stale')
const newest = JSON.parse(readFileSync(join(checkout, 'runtime/wheel-lock.json'), 'utf8')).runtime.version
step('node', 'bin/dsh-kit.js', 'cache', 'install', newest)
const runtime = step('node', 'bin/dsh-kit.js', 'cache', 'install')

// The type checker reads DSH's own types through this link.
const link = join(checkout, 'node_modules', '.dsh-runtime')
rmSync(link, { force: true })
symlinkSync(runtime, link, 'junction')
