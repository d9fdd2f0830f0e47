// Runs on any Node, before the kit's dependencies can be imported: Node built-ins only.
import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { cacheDir } from './cache-dir.js'
import { failureOf, installFromMakers } from './node-from-makers.js'
import { nodeIsModern } from './node-range.js'

const INSTALLERS = ['micromamba', 'mamba', 'conda']
const INSTALL_DEADLINE_MS = 600_000

/** @returns {string} a `node` that can run DSH, installed into the cache if the running one cannot */
export function modernNode() {
  if (nodeIsModern()) return process.execPath
  const folder = join(cacheDir(), 'node')
  const node = nodeIn(join(folder, 'current'))
  if (!existsSync(node)) installNode(folder)
  return node
}

/** @param {string} prefix */
function nodeIn(prefix) {
  return process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node')
}

/** @param {string} folder */
function installNode(folder) {
  console.error(`dsh-kit: Node ${process.versions.node} is too old for DSH; installing Node 24 into ${folder}, once.`)
  try {
    mkdirSync(folder, { recursive: true })
    removeAbandoned(folder)
  } catch (error) {
    const cure = 'Set DSH_KIT_CACHE to a folder that you can write to.'
    throw new Error(`cannot write to the cache: ${/** @type {Error} */ (error).message}. ${cure}`, { cause: error })
  }

  // A conda prefix cannot be renamed, so each attempt has its own and a link publishes the first to finish.
  const name = `24-${Date.now()}-${process.pid}`
  const prefix = join(folder, name)
  try {
    const whyNot = installFromMakers(prefix) ?? failureOf(nodeIn(prefix), ['--version'])
    if (whyNot) installWithConda(prefix, `Node 24 cannot be had from its makers (${whyNot})`)
    symlinkSync(name, join(folder, 'current'), 'junction')
  } catch (failure) {
    rmSync(prefix, { recursive: true, force: true })
    if (!existsSync(join(folder, 'current'))) throw failure
  }
}

/**
 * @param {string} prefix
 * @param {string} why
 */
function installWithConda(prefix, why) {
  rmSync(prefix, { recursive: true, force: true })
  const installer = INSTALLERS.find((name) => !failureOf(name, ['--version']))
  if (!installer) {
    const cures = `Install Node 24, or one of ${INSTALLERS.join(', ')} so that the kit can fetch it, or set NODEJS_ORG_MIRROR`
    throw new Error(`${why}. ${cures}.`)
  }
  console.error(`dsh-kit: ${why}; taking conda-forge's, with ${installer}.`)
  const channel = ['--override-channels', '-c', 'conda-forge']
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, 'nodejs=24']
  const failure = failureOf(installer, args, INSTALL_DEADLINE_MS)
  if (failure) throw new Error(`${installer} could not install Node 24: ${failure}`)
}

/**
 * Removes a dangling link, and the prefixes of installs that were killed.
 * @param {string} folder
 */
function removeAbandoned(folder) {
  const link = join(folder, 'current')
  const published = existsSync(nodeIn(link)) ? basename(readlinkSync(link)) : undefined
  for (const name of readdirSync(folder)) {
    const startedAt = Number(name.split('-')[1])
    const abandoned =
      name === 'current' ? !published : name !== published && Date.now() - startedAt > INSTALL_DEADLINE_MS
    if (abandoned) rmSync(join(folder, name), { recursive: true, force: true })
  }
}
