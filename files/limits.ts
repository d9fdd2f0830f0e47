export const MIB = 1024 * 1024

/** Every size limit in one place; docs/limits.md explains them. */
export const LIMITS = {
  /** A script, scenario, patch or baseline. */
  fileBytes: 8 * MIB,
  resultsBytes: 64 * MIB,
  yamlAliases: 10_000,
  yamlDepth: 100,
  /** Brackets in a plugin's source. */
  sourceDepth: 2500,
  requestBodyBytes: 32 * MIB,
  /** Each of a DSH process's stdout and stderr. */
  outputBytes: 32 * MIB,
  /** A session log, once decompressed. */
  logBytes: 256 * MIB,
  /** A wheel that is downloaded. */
  wheelBytes: 1024 * MIB,
} as const

export function inMib(bytes: number): string {
  return `${Math.round((bytes / MIB) * 10) / 10} MiB`
}
