// DSH's own ranges are carets, so a plain install of an old version takes today's Cordis and does not boot.
// The cure is to install from the registry as it stood on that version's day.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import semver from 'semver'
import { EnvironmentError } from '../../files/errors.ts'
import { didYouMean } from '../../files/nearest.ts'
import { type TempFolder, tempFolder } from '../process/temp.ts'
import { ADD_ONS } from './add-ons.ts'
import { cached, cachedFolder, isCached } from './cache.ts'
import { npm } from './npm.ts'
import { DSH_PACKAGE, findPackage, type Manifest, SCOPE } from './packages.ts'
import { withProgress } from './progress.ts'

interface Published {
  versions: string[]
  time: Record<string, string>
  'dist-tags': Record<string, string>
}

const DAY_MS = 24 * 60 * 60 * 1000
const PEER_ROUNDS = 5

/** The version that a dist-tag stands for today. */
export async function versionOfTag(tag: string): Promise<string> {
  const published = await lookUp(DSH_PACKAGE, `find ${DSH_PACKAGE}@${tag}`)
  return Object.hasOwn(published['dist-tags'], tag) ? String(published['dist-tags'][tag]) : refuse(tag, published)
}

function refuse(wanted: string, published: Published): never {
  const known = [...published.versions.slice(-10), ...Object.keys(published['dist-tags'])]
  throw new EnvironmentError(
    `cannot install ${DSH_PACKAGE}@${wanted}: the registry has no such version or tag.${didYouMean(wanted, known)} ` +
      `It has: ${known.join(', ')}. For a folder, write ./${wanted}.`,
  )
}

/** The folder of a DSH version from npm. A cached version needs no network. */
export async function installVersion(version: string): Promise<string> {
  if (isCached(cachedFolder(version))) return cachedFolder(version)
  const published = await lookUp(DSH_PACKAGE, `find ${DSH_PACKAGE}@${version}`)
  if (!published.versions.includes(version)) refuse(version, published)
  const before = new Date(Date.parse(published.time[version] ?? new Date().toISOString()) + DAY_MS)
  return cached(version, (aside) =>
    withProgress(`DSH ${version} as of ${before.toISOString().slice(0, 10)}`, () =>
      installDated(aside, version, before),
    ),
  )
}

async function installDated(aside: TempFolder, version: string, before: Date): Promise<void> {
  writeFileSync(join(aside.path, 'package.json'), JSON.stringify({ name: 'dsh-runtime', private: true }))
  async function add(specs: string[]): Promise<void> {
    for (let round = 0; specs.length > 0 && round < PEER_ROUNDS; round++, specs = missingPeers(aside.path, version)) {
      await npm(['install', `--before=${before.toISOString()}`, ...specs], aside, `install ${DSH_PACKAGE}@${version}`)
    }
  }
  await add([`${DSH_PACKAGE}@${version}`])
  const absent = ADD_ONS.filter((name) => !findPackage(name, aside.path))
  const addOns = await Promise.all(absent.map((name) => matchingAddOn(name, version, before)))
  // An add-on that cannot be had leaves its contracts unsupported; it must not cost the user the runtime.
  await add(addOns.flat()).catch(async () => {
    for (const spec of addOns.flat())
      await add([spec]).catch(() => console.error(`dsh-kit: warning: ${spec} cannot be installed.`))
  })
}

/** The add-on's release of the same version, else its newest of that day, else none. */
async function matchingAddOn(name: string, version: string, before: Date): Promise<string[]> {
  const published = await lookUp(name, `find ${name}`).catch((error: Error) => {
    if (!error.message.includes('E404')) throw error
  })
  const ofThatDay = published?.versions.filter((candidate) => new Date(published.time[candidate] ?? 0) <= before) ?? []
  const match = ofThatDay.includes(version) ? version : semver.rsort(ofThatDay)[0]
  return match ? [`${name}@${match}`] : []
}

async function lookUp(name: string, purpose: string): Promise<Published> {
  const folder = tempFolder('npm-view')
  try {
    const answer = await npm(['view', name, 'versions', 'time', 'dist-tags', '--json'], folder, purpose)
    // npm 12 wraps the answer in a list. With no `latest` tag, npm prints nothing.
    const [found = {}] = [JSON.parse(answer || '{}')].flat()
    return { time: {}, 'dist-tags': {}, ...found, versions: [found.versions ?? []].flat() }
  } finally {
    folder.remove()
  }
}

/** The official peers that installed packages require and that npm, told to ignore peers, left out. */
function missingPeers(folder: string, version: string): string[] {
  const lock: { packages: Record<string, Manifest> } = JSON.parse(
    readFileSync(join(folder, 'package-lock.json'), 'utf8'),
  )
  const missing = new Map<string, string>()
  for (const [path, { peerDependencies = {}, peerDependenciesMeta = {}, ...found }] of Object.entries(lock.packages)) {
    // An add-on of another release asks for that release's packages, which must not be mixed in.
    if (found.version !== version && ADD_ONS.some((name) => path.endsWith(name))) continue
    for (const [name, range] of Object.entries(peerDependencies)) {
      const isRequired = name.startsWith(SCOPE) && !peerDependenciesMeta[name]?.optional
      if (isRequired && !lock.packages[`node_modules/${name}`]) missing.set(name, `${name}@${range}`)
    }
  }
  return [...missing.values()]
}
