// Holds each config against the `Config` schema of the plugin that takes it.
import type { Shape } from '../in-dsh/config-shape.ts'
import { didYouMean } from '../../files/nearest.ts'
import type { DataPath } from '../../files/yaml-file.ts'
import { quoted } from '../diagnose/finding.ts'
import type { Casebook } from './casebook.ts'
import { isDisabled, placeOf, setterOf, type Tree, type TreeRow } from './tree.ts'

type Mapping = Record<string, unknown>

/** A `!!js` value is no mapping, so nothing below it is judged. */
function isMapping(value: unknown): value is Mapping {
  return value instanceof Object && Object.getPrototypeOf(value) === Object.prototype
}

/** The rows whose config an examined patch sets. */
export function configuredRows(tree: Tree): TreeRow[] {
  return tree.rows.filter((row) => setterOf(row, 'config')?.layer.examined && !setterOf(row, 'group'))
}

export function examineConfig(row: TreeRow, shape: Shape | undefined, casebook: Casebook): void {
  const setters = row.history.filter(({ data }) => 'config' in data)
  const [written, replaced] = setters.toReversed()
  if (!written) return
  const config = written.data.config ?? {}
  // A plugin may read more than its schema says, but then DSH's own bundles show it.
  const stock = setters.flatMap(({ layer, data }) =>
    layer.stock && isMapping(data.config) ? Object.keys(data.config) : [],
  )

  if (!shape && !written.layer.stock && isMapping(config) && Object.keys(config).length > 0) {
    casebook.note(
      placeOf(written, 'config'),
      `these keys were not examined: no Config schema was found in ${row.name}.`,
    )
  }
  for (const { path, known } of unknownKeys(config, shape ?? {}, [])) {
    if (stock.includes(String(path[0])) && (path.length === 1 || written.layer.stock)) continue
    // Some of DSH's rows refuse such a key, which would be reported twice.
    if (row.history[0].layer.stock) casebook.leftOut.add(written.data)
    casebook.add(
      'key-ignored',
      placeOf(written, 'config', ...path),
      `The row "${row.id}" has no config key "${path.join('.')}", so this setting does nothing.`,
      didYouMean(String(path.at(-1)), known).trim() || `The keys here are: ${known.join(', ')}.`,
    )
  }

  if (!replaced || !isMapping(replaced.data.config) || !isMapping(config) || isDisabled(row)) return
  const dropped = Object.keys(replaced.data.config).filter((key) => !(key in config))
  const needed = dropped.filter((key) => shape?.required?.includes(key))
  const place = placeOf(written, 'config')
  const origin = replaced.layer.bundle ?? placeOf(replaced)
  if (needed.length > 0) {
    casebook.leftOut.add(written.data)
    casebook.add(
      'config-replaced',
      place,
      `This config replaces the whole config of the row "${row.id}", and so drops ${quoted(needed)}, which the row needs.`,
      `DSH does not merge configs: repeat ${needed.length > 1 ? 'those keys' : 'that key'} here, as ${origin} has ${needed.length > 1 ? 'them' : 'it'}.`,
    )
  } else if (dropped.length > 0 && !written.layer.stock) {
    casebook.note(
      place,
      `this replaces the whole config of "${row.id}", so ${quoted(dropped)} from ${origin} no longer applies.`,
    )
  }
}

function unknownKeys(value: unknown, { keys, each }: Shape, at: DataPath): { path: DataPath; known: string[] }[] {
  if (each && (Array.isArray(value) || isMapping(value))) {
    return Object.entries(value).flatMap(([key, inner]) => unknownKeys(inner, each, [...at, key]))
  }
  // An object with no keys of its own is how a schema says "any mapping".
  if (!keys || Object.keys(keys).length === 0 || !isMapping(value)) return []
  return Object.entries(value).flatMap(([key, inner]) =>
    Object.hasOwn(keys, key)
      ? unknownKeys(inner, keys[key] ?? {}, [...at, key])
      : { path: [...at, key], known: Object.keys(keys) },
  )
}
