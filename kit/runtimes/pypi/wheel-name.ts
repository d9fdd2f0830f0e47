export interface WheelName {
  filename: string
  /** As an index spells it: lower case, with hyphens. */
  project: string
  /** As Python spells it, such as `0.2.1rc2`. */
  version: string
  abi: string
  platforms: string[]
}

const PHASES = { a: 'alpha', b: 'beta', rc: 'rc' } as const

export function parseWheelName(filename: string): WheelName | undefined {
  const parts = /^([^-]+)-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl$/.exec(filename)
  if (!parts) return undefined
  const [, project = '', version = '', , abi = '', platforms = ''] = parts
  return {
    filename,
    project: project.toLowerCase().replace(/[_.]+/g, '-'),
    version,
    abi,
    platforms: platforms.split('.'),
  }
}

/** npm's spelling of a version that is given in either: `0.2.1rc2` is `0.2.1-rc.2`. */
export function asSemver(version: string): string {
  return version
    .replace(/^v(?=\d)/, '')
    .replace(
      /^(\d+\.\d+\.\d+)(a|b|rc)(\d+)$/,
      (_all, release, phase: keyof typeof PHASES, number) => `${release}-${PHASES[phase]}.${number}`,
    )
}

export interface Machine {
  platform: string
  arch: string
}

const SYSTEM_TAGS: Record<string, RegExp> = { linux: /^(?:many)?linux/, darwin: /^macosx/, win32: /^win/ }
const ARCH_TAGS: Record<string, RegExp> = {
  x64: /_(?:x86_64|amd64|universal2)$/,
  arm64: /_(?:aarch64|arm64|universal2)$/,
}

export function runsOn({ platforms }: WheelName, { platform, arch }: Machine): boolean {
  return platforms.some((tag) => tag === 'any' || (SYSTEM_TAGS[platform]?.test(tag) && ARCH_TAGS[arch]?.test(tag)))
}
