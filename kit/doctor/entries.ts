// Faults in how entries address rows.
import { isMap, isScalar, isSeq } from 'yaml'
import type { Release } from '../harness/home/kit-layer.ts'
import { didYouMean } from '../../files/nearest.ts'
import type { DataPath, YamlFile } from '../../files/yaml-file.ts'
import { describeLayer, insertedRows } from '../harness/boot/layers.ts'
import { STOCK_PROFILES } from '../harness/survey/stock.ts'
import type { Casebook } from './casebook.ts'
import { type Stack, stockLayers } from './stack.ts'
import { type Miss, placeOf, type Tree, type TreeRow, type Written } from './tree.ts'

/** The keys that DSH's loader reads from a row. */
const ROW_KEYS = ['id', 'name', 'config', 'disabled', 'inject', 'group', 'isolate', 'intercept']

export function examineEntries(release: Release, stack: Stack, tree: Tree, casebook: Casebook): void {
  for (const miss of tree.misses) {
    casebook.leftOut.add(miss.written.data)
    if (!miss.written.layer.examined) continue
    const [cause, cure] = miss.why === 'unknown-id' ? unknownId(miss.written, release, stack, tree) : describeMiss(miss)
    casebook.add(
      miss.why === 'repeated-id' ? 'repeated-id' : 'entry-ignored',
      placeOf(miss.written, miss.why === 'other-name' ? 'name' : 'id'),
      cause,
      cure,
    )
  }
  for (const written of tree.written) if (written.layer.examined) examineKeys(written, casebook)
  for (const row of tree.rows) examineRepeats(row, casebook)
  for (const { file, examined } of stack.layers) if (examined) examineMerges(file, file.document.contents, [], casebook)
}

function describeMiss(miss: Miss): [cause: string, cure: string] {
  const { id, name } = miss.written.data
  if (!('row' in miss)) {
    return [
      'This entry has no "id" and no "insert", so DSH ignores it.',
      'Name the row to change with "id", or put a new row under "- insert:".',
    ]
  }
  if (miss.why === 'not-a-group') {
    return [
      `The row "${id}" is no group, so DSH ignores this insert.`,
      'Remove "id" from the entry: beside "insert" it names the group to insert into.',
    ]
  }
  if (miss.why === 'other-name') {
    return [
      `A patch cannot change the name of the row "${id}" from "${miss.row.name}" to "${name}", so DSH ignores this whole entry.`,
      'Remove "name". To load another module, disable this row and insert one with a new id.',
    ]
  }
  const [first] = miss.row.history
  return [
    `The id "${id}" is repeated: ${describeLayer(first.layer, first.at)} inserts it already. DSH cannot load both rows.`,
    `Give this row another id. To change the first one, write "- id: ${id}" with no "insert".`,
  ]
}

function unknownId({ data }: Written, release: Release, { profile }: Stack, tree: Tree): [cause: string, cure: string] {
  const id = String(data.id)
  const cause = `No row has the id "${id}" on the profile "${profile}", so DSH ignores this entry.`
  const later = tree.find(id)?.history[0]
  if (later) return [cause, `It is inserted only later, at ${placeOf(later)}. Move this entry after that.`]
  const other = STOCK_PROFILES.filter((name) => name !== profile).find((name) =>
    stockLayers(release, name).some(({ file }) => insertedRows(file).some(({ row }) => row.id === id)),
  )
  if (other) return [cause, `The profile "${other}" has it: use --profile ${other}.`]
  const byName = tree.rows.find(({ name }) => name === id)?.id
  if (byName) return [cause, `That is a package's name. Its row has the id "${byName}".`]
  const guess = didYouMean(
    id,
    tree.rows.flatMap((row) => row.id ?? []),
  ).trim()
  const otherwise = data.name
    ? 'To add a new row, put it under "- insert:".'
    : 'If another patch inserts it, name that patch before this one.'
  return [cause, guess || otherwise]
}

function examineKeys(written: Written, casebook: Casebook): void {
  const { data, at } = written
  const isEntry = at.length === 1
  const known = isEntry && data.insert ? ['id', 'insert'] : ROW_KEYS
  for (const key of Object.keys(data).filter((candidate) => !known.includes(candidate))) {
    const guess = didYouMean(key, isEntry ? [...ROW_KEYS, 'insert'] : ROW_KEYS).trim()
    const cure = ROW_KEYS.includes(key)
      ? 'Indent it under its row.'
      : guess || 'A plugin\'s settings belong under "config".'
    casebook.add('key-ignored', placeOf(written, key), `DSH ignores the key "${key}" here.`, cure)
  }
  if (typeof data.disabled === 'string' && /^(?:false|no|off)$/i.test(data.disabled)) {
    const cause = `"${data.disabled}" is text to DSH, and any text disables the row.`
    casebook.add('key-ignored', placeOf(written, 'disabled'), cause, 'Write disabled: false, with no quotes.')
  }
}

/** A later patch may well override an earlier one. Within one file, that is an oversight. */
function examineRepeats({ id, history }: TreeRow, casebook: Casebook): void {
  const entries = history.slice(1).filter(({ layer }) => layer.examined)
  for (const [index, written] of entries.entries()) {
    const earlier = entries.slice(0, index).findLast(({ layer, data }) => layer === written.layer && 'config' in data)
    if (!earlier || !('config' in written.data)) continue
    casebook.add(
      'entry-ignored',
      placeOf(written, 'id'),
      `The id "${id}" is repeated: this config replaces all of the one at ${placeOf(earlier)}, which DSH ignores.`,
      'Put both in one entry.',
    )
  }
}

function examineMerges(file: YamlFile, node: unknown, at: DataPath, casebook: Casebook): void {
  if (isSeq(node)) node.items.forEach((item, index) => examineMerges(file, item, [...at, index], casebook))
  for (const { key, value } of isMap(node) ? node.items : []) {
    const name = isScalar(key) ? String(key.source) : ''
    if (name !== '<<') examineMerges(file, value, [...at, name], casebook)
    else {
      const cure = 'Write the keys out, or use the alias as the whole value.'
      casebook.add(
        'key-ignored',
        file.place([...at, name]),
        'DSH reads "<<" as an ordinary key, and merges nothing.',
        cure,
      )
    }
  }
}
