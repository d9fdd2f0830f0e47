import type { Borrowed, Check, Finding } from './results.ts'

/** Where, why, and on a second line what to do. */
export function findingText({ code, place, cause, cure }: Finding): string {
  return `${place ? `${place}: ` : ''}${cause} [${code}]${cure && `\n${cure}`}`
}

export function observedText({ findings = [], observed }: Check): string {
  return findings.length > 0 ? findings.map(findingText).join('\n') : observed
}

/** For a cell or a result's line. */
export function borrowedBriefly({ release, shim }: Borrowed): string {
  return `borrowed from ${release}${shim ? ' with a shim' : ''}`
}

export function borrowedInFull({ release, packages, shim }: Borrowed): string {
  return `${packages.join(', ')} borrowed from DSH ${release}, not this runtime's own${shim ? `; shim: ${shim}` : ''}`
}
