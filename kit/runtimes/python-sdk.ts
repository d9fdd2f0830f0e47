// The official Python SDK, in a virtual environment of the cache. Wheels are only unzipped, so pip is not needed.
import { createHash } from 'node:crypto'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { EnvironmentError } from '../../files/errors.ts'
import { MIB } from '../../files/limits.ts'
import { forwardingScript } from '../process/command.ts'
import { tail } from '../process/errors.ts'
import { findPython, type Python, pythonIn } from '../process/python.ts'
import type { TempFolder } from '../process/temp.ts'
import { cached, cachedFolder, inScratch } from './cache.ts'
import { digestOf, LOCKED_FROM_NPM, readLock, type WheelHashes } from './locks.ts'
import { withProgress } from './progress.ts'
import type { Wheel } from './pypi/listing.ts'
import { asSemver, parseWheelName, runsOn, type WheelName } from './pypi/wheel-name.ts'
import type { Runtime } from './runtime.ts'

export interface PythonSdk {
  /** An interpreter that can import `deepseek_harness`. */
  python: string
  /** For the SDK's `dsh_bin`: it starts the runtime. The SDK's own copy of DSH is not installed. */
  dshBin: string
}

const SDK = 'deepseek-harness-sdk'
const LOCK = 'python-lock.json'
const DEADLINE_MS = 60_000
const PLACEMENT = { part: 'python', roomBytes: 32 * MIB } as const

const found = new Map<string, Promise<PythonSdk | undefined>>()

/** The SDK of the runtime's version. Nothing, if there is no such SDK or no Python 3.10 or later. */
export function pythonSdk(runtime: Runtime): Promise<PythonSdk | undefined> {
  const sdk = found.get(runtime.location) ?? install(runtime)
  found.set(runtime.location, sdk)
  return sdk
}

async function install(runtime: Runtime): Promise<PythonSdk | undefined> {
  const { version } = runtime
  // It is known to have none, and a locked runtime that is cached needs no network.
  if (version === LOCKED_FROM_NPM) return undefined
  const { [SDK]: lockedSdk = {}, ...dependencies } = readLock<Record<string, WheelHashes>>(LOCK)
  const python = await findPython((each) => Object.values(dependencies).every((wheels) => fileFor(each, wheels)))
  if (!python) return undefined
  const name = `sdk-${version}-${python.abi}-${shortHash(digestOf(LOCK), python.executable)}`
  if (!existsSync(cachedFolder(name, PLACEMENT.part))) {
    const sdk = await inIndex(SDK, (wheel) => asSemver(wheel.version) === version && suits(wheel, python), lockedSdk)
    if (!sdk) return undefined
    const build = (aside: TempFolder): Promise<void> =>
      withProgress(`the official Python SDK ${sdk.version}`, async () => {
        const others = Object.entries(dependencies).map(([project, hashes]) => lockedWheel(project, hashes, python))
        await makeEnvironment(aside, python, [sdk, ...(await Promise.all(others))])
      })
    await cached(name, build, PLACEMENT)
  }
  return { python: pythonIn(cachedFolder(name, PLACEMENT.part)), dshBin: runtime.wrapper ?? (await commandOf(runtime)) }
}

function suits(wheel: WheelName, { abi, arch }: Python): boolean {
  return ['none', abi].includes(wheel.abi) && runsOn(wheel, { platform: process.platform, arch })
}

function fileFor(python: Python, wheels: WheelHashes): string | undefined {
  return Object.keys(wheels)
    .flatMap((filename) => parseWheelName(filename) ?? [])
    .find((wheel) => suits(wheel, python))?.filename
}

async function inIndex(
  project: string,
  isWanted: (wheel: Wheel) => boolean,
  locked: WheelHashes,
): Promise<Wheel | undefined> {
  const { listWheels } = await import('./pypi/listing.ts')
  const wheel = (await listWheels(project, isWanted)).find(isWanted)
  return wheel && { ...wheel, sha256: locked[wheel.filename] ?? wheel.sha256 }
}

async function lockedWheel(project: string, hashes: WheelHashes, python: Python): Promise<Wheel> {
  const wanted = fileFor(python, hashes)
  const wheel = await inIndex(project, ({ filename }) => filename === wanted, hashes)
  if (wheel) return wheel
  throw new EnvironmentError(`the package index has no ${wanted}, which the Python SDK needs.`)
}

async function makeEnvironment(aside: TempFolder, python: Python, wheels: Wheel[]): Promise<void> {
  const [{ download }, { unzip }] = await Promise.all([import('./pypi/download.ts'), import('./pypi/unzip.ts')])
  const run = async (program: string, ...args: string[]): Promise<string> => {
    const options = { env: aside.ownerEnv(), stdin: 'ignore', reject: false, timeout: DEADLINE_MS } as const
    const { execa } = await import('execa')
    const { failed, stdout, stderr = '', shortMessage } = await execa(program, ['-I', ...args], options)
    if (!failed) return stdout
    throw new EnvironmentError(
      `cannot set up the Python SDK with ${python.executable}:\n${tail(stderr) || shortMessage}`,
    )
  }
  await run(python.executable, '-B', '-m', 'venv', '--without-pip', aside.path)
  const inside = pythonIn(aside.path)
  const packages = await run(inside, '-c', 'import json, sysconfig; print(json.dumps(sysconfig.get_path("purelib")))')
  await inScratch(async (work) => {
    for (const wheel of wheels) await unzip(await download(wheel, work.path), JSON.parse(packages))
  })
  // This proves the environment, and leaves the compiled modules that make each later start quick.
  await run(inside, '-c', 'import deepseek_harness')
}

async function commandOf(runtime: Runtime): Promise<string> {
  const { extension, text } = forwardingScript([process.execPath, runtime.bin])
  const file = `dsh${extension}`
  const write = async (aside: TempFolder): Promise<void> => writeFileSync(join(aside.path, file), text, { mode: 0o755 })
  return join(await cached(`dsh-${shortHash(text)}`, write, { ...PLACEMENT, roomBytes: 0 }), file)
}

function shortHash(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 8)
}
