// Rewrites runtime/python-lock.json for the versions below: node scripts/lock-python.ts
import { writeText } from '../files/files.ts'
import { lockFile, WHEEL_LOCK } from '../kit/runtimes/locks.ts'
import { listWheels } from '../kit/runtimes/pypi/listing.ts'
import { asSemver, runsOn } from '../kit/runtimes/pypi/wheel-name.ts'

const VERSIONS = {
  'deepseek-harness-sdk': WHEEL_LOCK.runtime.version,
  'annotated-types': '0.8.0',
  pydantic: '2.14.4',
  'pydantic-core': '2.50.5',
  'typing-extensions': '4.16.0',
  'typing-inspection': '0.4.5',
}
const MACHINES = ['linux', 'darwin', 'win32'].flatMap((platform) =>
  ['x64', 'arm64'].map((arch) => ({ platform, arch })),
)

const lock: Record<string, Record<string, string | undefined>> = {}
for (const [project, version] of Object.entries(VERSIONS)) {
  const wheels = (await listWheels(project)).filter(
    (wheel) =>
      asSemver(wheel.version) === version &&
      /^(?:none|abi3|cp)/.test(wheel.abi) &&
      MACHINES.some((machine) => runsOn(wheel, machine)),
  )
  lock[project] = Object.fromEntries(wheels.map(({ filename, sha256 }) => [filename, sha256]))
}
writeText(lockFile('python-lock.json'), `${JSON.stringify(lock, null, 2)}\n`)
