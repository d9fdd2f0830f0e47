import { existsSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { InputError } from '../../files/errors.ts'
import { shownPath } from '../../files/files.ts'
import { LOCKED, LOCKED_FROM_NPM } from './locks.ts'
import { DSH_PACKAGE, findPackage, readPackage } from './packages.ts'
import { admits, rangeOf } from './range.ts'

export interface Question {
  /** What a scenario, baseline or course names. A relative path starts at `from`. */
  named?: string | string[] | undefined
  /** `newest` for what asks about DSH or starts something new; `stored` for what holds a user's expectations. */
  stance: 'newest' | 'stored'
  /** The paths of the plugins whose ranges count. */
  plugins?: string[] | undefined
  /** The file or folder that asks. By default, the working folder. */
  from?: string | undefined
}

export interface Choice {
  /** A value for `resolveRuntime`: the first of `all`. */
  dsh: string
  all: string[]
  /** One line on how to choose, where the kit had to. */
  hint?: string
}

const HOW = 'with --dsh, or with "dshKit": { "dsh": "VERSION" } in package.json'

/** Whether a `--dsh` value has the shape of a version or a dist-tag. Any other is a path. */
export function namesRelease(value: string): boolean {
  return /^(?:npm:|pypi:)?\w[\w.+-]*(?<!\.whl)$/.test(value)
}

/** The DSH to use when no flag names one. Nothing is installed. */
export function chooseDsh({ named = [], stance, plugins = [], from = '.' }: Question): Choice {
  const path = resolve(from)
  const folder = existsSync(path) && !statSync(path).isDirectory() ? dirname(path) : path
  const [dsh, ...others] = [named].flat().some(Boolean) ? anchored([named].flat(), folder) : ofProject(folder)
  if (dsh) return { dsh, all: [...new Set([dsh, ...others])] }

  const [usual = LOCKED_FROM_NPM, ...rest] = stance === 'newest' ? LOCKED : LOCKED.toReversed()
  const ranges = plugins.map(rangeOf)
  const chosen = [usual, ...rest].find((version) => ranges.every((range) => admits(range, version))) ?? usual
  const choice = { dsh: chosen, all: [chosen] }
  if (chosen !== usual)
    return { ...choice, hint: `The plugin's range excludes DSH ${usual}, so this runs on ${chosen}. Choose ${HOW}.` }
  if (stance === 'newest') return choice
  return { ...choice, hint: `No DSH is named, so this runs on ${chosen}. Choose ${LOCKED[0]} or another ${HOW}.` }
}

function ofProject(folder: string): string[] {
  const configured = inPackageJson(folder) ?? inPackageJson(process.cwd())
  if (configured) return configured
  const installed = findPackage(DSH_PACKAGE, process.cwd()) ?? findPackage(DSH_PACKAGE, folder)
  return installed ? [installed.folder] : []
}

/** The nearest package.json that names one, so that a workspace's root can speak for its packages. */
function inPackageJson(folder: string): string[] | undefined {
  const settings: unknown = readPackage(folder)?.manifest?.dshKit
  if (settings === undefined) return dirname(folder) === folder ? undefined : inPackageJson(dirname(folder))
  const values: unknown[] = [(settings as { dsh?: unknown } | null)?.dsh].flat()
  if (values.length > 0 && values.every((value) => typeof value === 'string' && value.trim() !== ''))
    return anchored(values as string[], folder)
  throw new InputError(
    `${shownPath(join(folder, 'package.json'))}: "dshKit" is ${JSON.stringify(settings)}. ` +
      `Write "dshKit": { "dsh": "${LOCKED[0]}" }, with a version, a path, or a list of them.`,
  )
}

function anchored(values: string[], folder: string): string[] {
  return values.map((value) =>
    namesRelease(value) && !existsSync(join(folder, value)) ? value : resolve(folder, value),
  )
}
