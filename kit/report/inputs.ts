// Whether a file that is to be written is one that the run reads.
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { LIMITS } from '../../files/limits.ts'

const MODULE = /\.[cm]?[jt]sx?$/
const NAMES_FILES = /\.(?:[cm]?[jt]sx?|json|ya?ml)$/
const PATH_IN_TEXT = /(?<=["'`])[^"'`\n]{1,300}(?=["'`])|[^\s"'`,:;()[\]{}]{1,300}/g
const READ_FROM_A_PACKAGE = ['package.json', 'index.js', 'README.md']

/** How the kit's own reports begin. */
const REPORT = /^(?:<\?xml|<!doctype html>[^]*<title>dsh-kit|\{\s*"format": 1,|# (?:DSH|What was verified))/

/** The same text for every name of one file, through links of either kind, and before the file exists. */
export function identityOf(path: string): string {
  const full = resolve(path)
  if (existsSync(full)) {
    const { dev, ino } = statSync(full, { bigint: true })
    return `${dev}:${ino}`
  }
  const isLink =
    existsSync(dirname(full)) && statSync(dirname(full)).isDirectory() && lstatSync(full, { throwIfNoEntry: false })
  const named = isLink ? resolve(dirname(full), readlinkSync(full)) : full
  return dirname(named) === named ? named : join(identityOf(dirname(named)), basename(named))
}

/**
 * The input through which the run reads `target`, if any. An input is a file, a package or a folder of data.
 * What a module or a patch names counts too, unless it is an earlier report, which a script may well name.
 */
export function inputThatReads(target: string, inputs: string[]): string | undefined {
  const identity = identityOf(target)
  const direct = inputs.find((input) => identityOf(input) === identity)
  if (direct !== undefined || !isFile(target) || REPORT.test(textOf(target))) return direct

  const real = realpathSync(target)
  const seen = new Set<string>()
  return inputs.filter(existsSync).find((input) => {
    const folder = isFile(input) ? dirname(realpathSync(input)) : realpathSync(input)
    const isBelow = real.startsWith(folder + sep)
    // An import need not spell out its file's name.
    if (isBelow && MODULE.test(real)) return true
    if (isFile(input)) return reaches([input], identity, seen)
    const isPackage = existsSync(join(folder, 'package.json'))
    return isPackage
      ? reaches(
          READ_FROM_A_PACKAGE.map((name) => join(folder, name)),
          identity,
          seen,
        )
      : isBelow
  })
}

function reaches(queue: string[], identity: string, seen: Set<string>): boolean {
  for (const path of queue) {
    if (!isFile(path)) continue
    if (identityOf(path) === identity) return true
    const real = realpathSync(path)
    if (seen.has(real) || !NAMES_FILES.test(real) || real.includes(`${sep}node_modules${sep}`)) continue
    seen.add(real)
    for (const name of new Set(textOf(real).match(PATH_IN_TEXT)))
      if (name.includes('.')) queue.push(resolve(dirname(real), name))
  }
  return false
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile()
}

function textOf(path: string): string {
  try {
    return statSync(path).size > LIMITS.resultsBytes ? '' : readFileSync(path, 'utf8')
  } catch {
    // What cannot be read here is not read by the run either.
    return ''
  }
}
