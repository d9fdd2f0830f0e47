// Runs on any Node, before the kit's dependencies can be imported: Node built-ins only.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'

const DEFAULT_MIRROR = 'https://nodejs.org/dist'
const DEADLINE_MS = 300_000
const CONNECT_SECONDS = '10'

/** @typedef {{ version: string, archives: Record<string, string> }} Release the SHA-256 of each archive, by its name's end */

/** @type {Release} */
export const NODE_RELEASE = {
  version: '24.21.0',
  archives: {
    'darwin-arm64.tar.gz': 'bed7eea5325e1108f32ce5228ddd6a5f0f08a499ee42aa7442aea583702f6057',
    'darwin-x64.tar.gz': '1462cb3b3046b815cf8ea436d3da450ec1a9f11dac7e5a46b0ada5305d7e8097',
    'linux-arm64.tar.gz': '724282c3b43aec998aa9527380465b45d229e021b58035f5f4f63095eabfe5d5',
    'linux-x64.tar.gz': '6e1db87ef58b8819e5d5402eff1536491b18edd8eb7bee5ef7897876e88dc5ff',
    'win-x64.zip': '158f7685b44de51f6c0df1d153526cbcd3e1bc739a8dfc607721cef75de9e541',
  },
}

const FETCH = `
const [, url, file] = process.argv
fetch(url)
  .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(new Error('status ' + response.status))))
  .then((bytes) => require('node:fs').writeFileSync(file, Buffer.from(bytes)))
  .catch((error) => { console.error(error.cause?.message || error.message); process.exit(1) })`

/**
 * Unpacks the makers' build into `prefix`. An archive with another hash is an error.
 * @param {string} prefix
 * @param {Release} release
 * @returns {string | undefined} why it could not be had
 */
export function installFromMakers(prefix, { version, archives } = NODE_RELEASE) {
  const isWindows = process.platform === 'win32'
  const kind = isWindows ? `win-${process.arch}.zip` : `${process.platform}-${process.arch}.tar.gz`
  if (!archives[kind]) return `the kit knows no build for ${process.platform}-${process.arch}`
  const { NODEJS_ORG_MIRROR, NVM_NODEJS_ORG_MIRROR, SystemRoot = '' } = process.env
  const mirror = (NODEJS_ORG_MIRROR || NVM_NODEJS_ORG_MIRROR || DEFAULT_MIRROR).replace(/\/+$/, '')
  const name = `node-v${version}-${kind}`
  const archive = join(prefix, name)
  mkdirSync(prefix, { recursive: true })
  const unreached = download(`${mirror}/v${version}/${name}`, archive)
  if (unreached) return unreached

  const hash = createHash('sha256').update(readFileSync(archive)).digest('hex')
  if (hash !== archives[kind]) {
    throw new Error(
      `${name}: the download was cut or altered: its SHA-256 hash is ${hash}, and should be ${archives[kind]}. ` +
        'Try again, or install Node 24 yourself.',
    )
  }
  // Windows's own tar reads a zip; the one that Git puts on the path does not.
  const tar = isWindows ? join(SystemRoot, 'System32', 'tar.exe') : 'tar'
  const broken = failureOf(tar, ['-xf', archive, '--strip-components=1', '--no-same-owner', '-C', prefix])
  rmSync(archive)
  return broken
}

/**
 * An old Node's `fetch` cannot use a proxy, so curl does that.
 * @param {string} url
 * @param {string} file
 */
function download(url, file) {
  const isProxied = Object.entries(process.env).some(([name, value]) => value && /^(?:https?|all)_proxy$/i.test(name))
  return isProxied
    ? failureOf('curl', ['-fsSL', '--connect-timeout', CONNECT_SECONDS, '--output', file, url])
    : failureOf(process.execPath, ['-e', FETCH, url, file])
}

/**
 * @param {string} command
 * @param {string[]} args
 * @returns {string | undefined} what went wrong, with no password of a URL in it
 */
export function failureOf(command, args, timeout = DEADLINE_MS) {
  const { status, stderr, error } = spawnSync(command, args, { encoding: 'utf8', timeout })
  if (status === 0) return undefined
  return (error?.message ?? (stderr.trim() || `${command} failed`)).replace(/\/\/[^/\s]*@/g, '//')
}
