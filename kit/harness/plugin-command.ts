// Reads what `dsh plugin add` and the pnpm behind it print when a package is not installed.
import { tail } from '../process/errors.ts'

const CHATTER = /^(?:dsh: (?:initialized|pnpm failed|plugin command failed)|Progress:|\W*WARN)/

/** The first that matches counts. `machine`: the registry, the network or the disk. */
const REASONS = [
  [
    'machine',
    /META_FETCH_FAIL|ERR_PNPM_FETCH_(?:5\d\d|40[137]|429)|NO_OFFLINE|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|ENOSPC|fetch failed/,
  ],
  ['install-script', /IGNORED_BUILDS/],
  ['dependency', /while installing the dependencies of/],
  ['no-tarball', /TARBALL|unexpected end of file|checksum|header check/i],
] as const

export function installFailureIn(output: string): { said: string; reason?: (typeof REASONS)[number][0] } {
  const lines = output.split('\n').filter((line) => !CHATTER.test(line))
  const first = lines.findIndex((line) => /ERR|\[E[A-Z]+\]/.test(line))
  const said = tail(lines.slice(Math.max(0, first)).join('\n'))
  return { said, reason: REASONS.find(([, pattern]) => pattern.test(said))?.[0] }
}

/** Each `name@version` for which DSH offers an exemption from its version gate. */
export function exemptionsOffered(stderr: string): string[] {
  return [...stderr.matchAll(/ allow-version (\S+@\S+) --dsh-version /g)].map(([, name = '']) => name)
}
