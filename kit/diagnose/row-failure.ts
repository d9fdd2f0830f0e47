import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fileOfRow } from '../harness/boot/layers.ts'
import { complaintOf } from '../harness/complaints.ts'
import { type Ending, sighted } from '../harness/run.ts'
import type { RowState } from '../in-dsh/settings.ts'
import { nearestPackage } from '../runtimes/packages.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import type { Finding } from './finding.ts'
import { placeIn, placeOfText, shownPlace } from './places.ts'
import { diagnoseMessage } from './turn.ts'

const CHECK_SYNTAX_MS = 10_000

interface Failure {
  id: string
  name: string
  error: string
  trace: string
  /** The row's module, if it is there. */
  file: string | undefined
}

export function diagnoseRow(row: RowState, ending: Ending, runtime: Runtime): Finding {
  const { id, name, error = '', trace = '' } = row
  const failure = { id, name, error, trace, file: fileOfRow(row, ending.boot) }
  const finding = diagnoseMessage(error, ending) ??
    missingModule(failure) ??
    byteOrderMark(id, error + trace) ??
    badModule(failure) ??
    syntaxError(failure, ending, runtime) ??
    badConfig(failure) ?? {
      code: 'row-threw',
      cause: `The row "${id}" (${shownPlace(name)}) threw while it loaded: ${error}`,
      cure: 'Mend that error, or give the plugin the config or environment that it needs.',
      file: /^ENOENT: .*? '(\/.*)'/.exec(error)?.[1],
    }
  const ownFile = failure.file && !failure.file.startsWith(runtime.root) ? shownPlace(failure.file) : undefined
  return { ...finding, place: finding.place ?? placeIn(trace, runtime) ?? ownFile, row: id }
}

function missingModule({ id, name, error, trace }: Failure): Finding | undefined {
  const requirer = /^Require stack:\n- (.*)/m.exec(`${error}\n${trace}`)?.[1]
  const [, missing, importer = requirer] =
    /^Cannot find (?:module|package) '(.*?)'(?: imported from (.*))?/.exec(error) ?? []
  if (missing === undefined) return undefined
  const isRowsOwn = importer === undefined || importer.endsWith('/') || missing === name
  if (isRowsOwn && name.startsWith('.')) {
    return {
      code: 'missing-file',
      cause: `The row "${id}" names ${name}, which DSH did not find: it looked for ${missing}.`,
      cure: "Check the spelling. A relative name starts at its patch file, and on DSH 0.1 at the profile's folder. A package's name or an absolute path works on both.",
    }
  }
  const isFile = /^[./]/.test(missing)
  const place = isRowsOwn ? undefined : placeOfText(importer, isFile ? `/${missing.split('/').at(-1)}` : missing)
  if (isFile) {
    const file = resolve(dirname(importer ?? '.'), missing)
    const cause = `The row "${id}" needs the file ${shownPlace(file)}, which is missing.`
    return {
      code: 'missing-file',
      cause,
      cure: 'Correct the path, with its extension, or build the file.',
      place,
      file,
    }
  }
  const cause = `The row "${id}" needs the package "${missing}", which is not installed.`
  return { code: 'missing-package', cause, cure: cureForPackage(missing, isRowsOwn ? undefined : importer), place }
}

function cureForPackage(name: string, importer: string | undefined): string {
  if (importer === undefined) return 'Correct the row\'s "name", or install that package with "dsh plugin add".'
  const own = nearestPackage(importer)
  return own?.manifest.dependencies?.[name]
    ? `package.json lists it already: run "npm install" in ${shownPlace(own.folder)}.`
    : 'List it under "dependencies" in package.json, and install it. Users get neither dev nor peer dependencies.'
}

export function byteOrderMark(id: string, complaint: string): Finding | undefined {
  if (!complaint.includes("Unexpected token '\uFEFF'")) return undefined
  return {
    code: 'byte-order-mark',
    cause: `The row "${id}" cannot read a JSON file that starts with a byte order mark, most often a plugin's package.json.`,
    cure: 'Save that file as UTF-8 with no BOM.',
  }
}

/** By Node's wording. */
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
  [/is not defined by "exports"|No "exports" main/, 'Add that path to "exports" in package.json.'],
]

function badModule({ id, name, error }: Failure): Finding | undefined {
  const cure =
    complaintOf(error)?.kind === 'not-a-plugin'
      ? 'Export a function named apply: export function apply(ctx, config) { … }.'
      : MODULE_CURES.find(([pattern]) => pattern.test(error))?.[1]
  const cause = `The row "${id}" (${shownPlace(name)}) cannot be loaded: ${error}`
  return cure === undefined ? undefined : { code: 'bad-module', cause, cure }
}

function syntaxError({ id, name, error, trace, file }: Failure, ending: Ending, runtime: Runtime): Finding | undefined {
  if (!/\bSyntaxError\b/.test(trace) || /JSON/.test(trace)) return undefined
  const suspects = [...(file ? [file] : []), ...(sighted(ending, 'modules')[0]?.files ?? [])]
  return {
    code: 'syntax-error',
    cause: `The row "${id}" (${shownPlace(name)}) has a syntax error: ${error}`,
    cure: 'Correct the syntax.',
    place: placeIn(trace, runtime) ?? placeByParser(suspects, error),
  }
}

/** DSH's trace has no line for a syntax error in an ES module. Node's parser gives it, and runs nothing. */
function placeByParser(suspects: string[], error: string): string | undefined {
  for (const file of new Set(suspects.filter((path) => /\.m?js$/.test(path) && existsSync(path)))) {
    // From stdin, since for a file in a package with no "type" the check finds nothing.
    const options = { input: readFileSync(file), encoding: 'utf8', env: {}, timeout: CHECK_SYNTAX_MS } as const
    const { stderr } = spawnSync(process.execPath, ['--check', '--input-type=module'], options)
    const line = /^\[stdin\]:(\d+)/m.exec(stderr)?.[1]
    if (line && stderr.includes(error)) return `${shownPlace(file)}:${line}`
  }
  return undefined
}

function badConfig({ id, error, trace }: Failure): Finding | undefined {
  const complaint = complaintOf(error, trace)
  if (complaint?.kind !== 'bad-config') return undefined
  return {
    code: 'bad-config',
    cause: `The config of the row "${id}" is invalid: ${complaint.issues.join('; ')}.`,
    cure: 'Set those keys. A patch replaces the whole config of a row, so it must repeat every key that the row needs.',
  }
}
