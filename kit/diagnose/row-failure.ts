import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Instance } from '../harness/instance.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { type Diagnosis, placeIn, shownPlace } from './diagnosis.ts'
import { lastBoot } from './layers.ts'
import { sightings } from './sightings.ts'
import { diagnoseDefinition } from './tools.ts'
import { missingInject } from './turn.ts'

const CHECK_SYNTAX_MS = 10_000

/** One row's error, cut from a failed boot's stderr. */
export interface RowFailure {
  id: string
  /** The module that the row names. */
  name: string
  message: string
  /** All that DSH printed about it. */
  trace: string
}

export function diagnoseRow(failure: RowFailure, dsh?: { instance: Instance }, runtime?: Runtime): Diagnosis {
  const { id, name, message, trace } = failure
  const diagnosis = diagnoseDefinition(message, dsh) ??
    missingInject(message) ??
    missingModule(failure) ??
    byteOrderMark(failure) ??
    badModule(failure, dsh, runtime) ??
    badConfig(failure) ?? {
      cause: `The row "${id}" (${shownPlace(name)}) threw while it loaded: ${message}`,
      cure: 'Mend that error, or give the plugin the config or environment that it needs.',
    }
  return { ...diagnosis, place: diagnosis.place ?? placeIn(trace, runtime), row: id }
}

function missingModule({ id, name, message, trace }: RowFailure): Diagnosis | undefined {
  const requirer = /^Require stack:\n- (.*)/m.exec(trace)?.[1]
  const [, missing, importer = requirer] =
    /^Cannot find (?:module|package) '(.*?)'(?: imported from (.*))?/.exec(message) ?? []
  if (missing === undefined) return undefined
  const isRowsOwn = importer?.endsWith('/')
  if (isRowsOwn && name.startsWith('.')) {
    return {
      cause: `The row "${id}" names ${name}, which DSH did not find: it looked for ${missing}.`,
      cure: "Check the spelling. On DSH 0.1 a relative name starts at the profile's folder. Use the package's name, or an absolute path.",
    }
  }
  const place = importer && !isRowsOwn ? shownPlace(importer) : undefined
  if (/^[./]/.test(missing)) {
    const cause = `The row "${id}" needs the file ${shownPlace(resolve(dirname(importer ?? '.'), missing))}, which is missing.`
    return { cause, cure: 'Correct the path, with its extension, or build the file.', place }
  }
  const cure = isRowsOwn
    ? 'Correct the row\'s "name", or install that package with "dsh plugin add".'
    : 'List it under "dependencies" in package.json, and install it. Users get neither dev nor peer dependencies.'
  return { cause: `The row "${id}" needs the package "${missing}", which is not installed.`, cure, place }
}

function byteOrderMark({ id, trace }: RowFailure): Diagnosis | undefined {
  if (!trace.includes("Unexpected token '\uFEFF'")) return undefined
  return {
    cause: `The row "${id}" cannot read a JSON file that starts with a byte order mark, most often a plugin's package.json.`,
    cure: 'Save that file as UTF-8 with no BOM.',
  }
}

const MODULE_CURES: [RegExp, cure: string][] = [
  [/does not provide an export named/, 'Correct the import. This version of the module has no such export.'],
  [
    /Stripping types .* under node_modules/,
    'Node runs no TypeScript from an installed package. Ship compiled JavaScript.',
  ],
  [
    /not supported in strip-only mode/,
    'Node only strips types. Use no enum, namespace or parameter property, or compile first.',
  ],
  [/^invalid plugin, expect/, 'Export a function named apply: export function apply(ctx, config) { … }.'],
  [/is not defined by "exports"|No "exports" main/, 'Add that path to "exports" in package.json.'],
]

function badModule(
  { id, name, message, trace }: RowFailure,
  dsh?: { instance: Instance },
  runtime?: Runtime,
): Diagnosis | undefined {
  const cure = MODULE_CURES.find(([pattern]) => pattern.test(message))?.[1]
  const subject = `The row "${id}" (${shownPlace(name)})`
  if (cure) return { cause: `${subject} cannot be loaded: ${message}`, cure }
  if (!/\bSyntaxError\b/.test(trace) || /JSON/.test(trace)) return undefined
  return {
    cause: `${subject} has a syntax error: ${message}`,
    cure: 'Correct the syntax.',
    place: placeIn(trace, runtime) ?? syntaxErrorPlace(name, message, dsh),
  }
}

/** DSH's trace has no line for a syntax error in an ES module. Node's parser gives it, and runs nothing. */
function syntaxErrorPlace(name: string, message: string, dsh: { instance: Instance } | undefined): string | undefined {
  const folders = (dsh ? lastBoot(dsh).patches : []).map(dirname)
  const own = name.startsWith('file:')
    ? [fileURLToPath(name)]
    : ['/', ...folders].map((folder) => resolve(folder, name))
  const suspects = new Set([...own, ...(sightings(dsh, 'modules')[0]?.files ?? [])].filter(existsSync))
  for (const file of suspects) {
    const { stderr } = spawnSync(process.execPath, ['--check', file], {
      encoding: 'utf8',
      env: {},
      timeout: CHECK_SYNTAX_MS,
    })
    if (stderr.includes(message)) return placeIn(stderr)
  }
  return undefined
}

function badConfig({ id, message, trace }: RowFailure): Diagnosis | undefined {
  if (!message.startsWith('invalid config')) return undefined
  const issues = new Set([...trace.matchAll(/^ +- (.*?)(?: \(at [^)]*\))?$/gm)].map(([, issue]) => issue))
  return {
    cause: `The config of the row "${id}" is invalid: ${[...issues].join('; ').replaceAll('$.', '')}.`,
    cure: 'Set those keys. A patch replaces the whole config of a row, so it must repeat every key that the row needs.',
  }
}
