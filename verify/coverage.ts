// Which of a runtime's own packages and functions the contracts never run.
import { readFileSync } from 'node:fs'
import { basename, dirname, relative, sep } from 'node:path'
import { isFunction, keyOf, lineFinder, nameOf, type Node, parse, walk } from '../files/syntax.ts'
import { readFileRuns } from '../kit/harness/functions-run.ts'
import { withDefaults } from '../kit/process/defaults.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { type InstalledPackage, readPackage } from '../kit/runtimes/packages.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'

interface PackageCoverage {
  name: string
  /** How many functions its loaded files have. */
  functions: number
  neverRun: { file: string; line: number; name: string }[]
}

export interface Coverage {
  dsh: string
  /** Those with the most functions that never ran come first. */
  packages: PackageCoverage[]
  neverLoaded: string[]
}

interface FunctionPlace {
  name: string
  line: number
  /** Where V8 may say that it starts: a method starts at its name or a modifier, not at its parameters. */
  starts: [first: number, last: number]
  end: number
}

/** Does the work, and counts what each DSH that it starts runs. */
export async function withCoverage<Value>(runtime: Runtime, work: () => Promise<Value>): Promise<[Value, Coverage]> {
  const notes = tempFolder('functions')
  try {
    const value = await withDefaults({ functionsFolder: notes.path }, work)
    return [value, coverageOf(runtime, functionsRun(notes.path))]
  } finally {
    notes.remove()
  }
}

/** By file, the start and end of each function that ran in any process, as `start-end`. */
function functionsRun(folder: string): Map<string, Set<string>> {
  const ran = new Map<string, Set<string>>()
  for (const [file, functions] of readFileRuns(folder)) {
    const known = ran.get(file) ?? new Set()
    for (const [whole] of functions) if (whole?.[2]) known.add(`${whole[0]}-${whole[1]}`)
    ran.set(file, known)
  }
  return ran
}

function coverageOf({ version, shipped }: Runtime, ran: Map<string, Set<string>>): Coverage {
  // A package may be installed more than once, and a function has run if it has in any copy.
  const files = new Map<string, { owner: string; file: string; path: string; ranges: Set<string> }>()
  for (const [path, ranges] of ran) {
    const found = packageOf(dirname(path))
    if (!found || !shipped.has(found.manifest.name)) continue
    const [owner, file] = [found.manifest.name, relative(found.folder, path).replaceAll(sep, '/')]
    const earlier = files.get(`${owner}/${file}`)?.ranges ?? []
    files.set(`${owner}/${file}`, { owner, file, path, ranges: new Set([...earlier, ...ranges]) })
  }

  const packages = new Map<string, PackageCoverage>()
  for (const [, { owner, file, path, ranges }] of [...files].toSorted(([a], [b]) => a.localeCompare(b))) {
    const entry = packages.get(owner) ?? { name: owner, functions: 0, neverRun: [] }
    for (const place of functionsIn(path)) {
      entry.functions++
      if (!hasRun(place, ranges)) entry.neverRun.push({ file, line: place.line, name: place.name })
    }
    packages.set(owner, entry)
  }
  return {
    dsh: version,
    packages: [...packages.values()].toSorted((a, b) => b.neverRun.length - a.neverRun.length),
    neverLoaded: [...shipped.keys()].filter((name) => !packages.has(name)).toSorted(),
  }
}

export function packageOf(folder: string): InstalledPackage | undefined {
  const found = readPackage(folder)
  if (found?.manifest.name) return found
  return dirname(folder) === folder || basename(folder) === 'node_modules' ? undefined : packageOf(dirname(folder))
}

/** From the source, since V8 does not list the functions inside one that never ran. */
function functionsIn(path: string): FunctionPlace[] {
  const text = readFileSync(path, 'utf8')
  const lineAt = lineFinder(text)
  const holders = new Map<Node, Node>()
  const places: FunctionPlace[] = []
  walk(parse(path, text).program, (node) => {
    const held = node.type === 'VariableDeclarator' ? node.init : 'key' in node && 'value' in node ? node.value : null
    if (held) holders.set(held as Node, node)
    if (!isFunction(node)) return
    const holder = holders.get(node)
    const heldAs = holder?.type === 'VariableDeclarator' ? nameOf(holder.id) : keyOf(holder)
    places.push({
      name: nameOf(node.id) ?? heldAs ?? '(anonymous)',
      line: lineAt(node.start),
      starts: [(holder ?? node).start, node.start],
      end: node.end,
    })
  })
  return places
}

function hasRun({ starts: [first, last], end }: FunctionPlace, ranges: Set<string>): boolean {
  for (let start = first; start <= last; start++) if (ranges.has(`${start}-${end}`)) return true
  return false
}

export function renderCoverage({ dsh, packages, neverLoaded }: Coverage): string {
  const total = packages.reduce((sum, { functions }) => sum + functions, 0)
  const missed = packages.reduce((sum, { neverRun }) => sum + neverRun.length, 0)
  const row = (...[never, all, name]: (string | number)[]): string =>
    `${String(never).padStart(9)}  ${String(all).padStart(9)}  ${name}`
  return [
    `Coverage of DSH ${dsh}: ${total - missed} of ${total} functions ran, in the ${packages.length} packages that were loaded.`,
    row('never run', 'functions', 'package'),
    ...packages.map(({ name, functions, neverRun }) => row(neverRun.length, functions, name)),
    `Never loaded (${neverLoaded.length}): ${neverLoaded.join(', ')}`,
  ].join('\n')
}
