// Applies layers by DSH's own rules, and remembers where each row and value came from.
import type { PatchEntry, Row } from '../harness/home/patch.ts'
import type { DataPath } from '../../files/yaml-file.ts'
import { rowsIn } from '../harness/boot/layers.ts'
import type { StackedLayer } from './stack.ts'

/** An entry or an inserted row, where it is written. */
export interface Written {
  data: Row
  layer: StackedLayer
  at: DataPath
}

/** A row of the composed tree. */
export interface TreeRow {
  id: string | undefined
  name: string
  /** Its insertion, then each entry that changed it. */
  history: [Written, ...Written[]]
  group: TreeRow | undefined
}

/** An entry or row that DSH passes over or rejects. */
export type Miss = { written: Written } & (
  | { why: 'no-id' | 'unknown-id' }
  | { why: 'not-a-group' | 'other-name' | 'repeated-id'; row: TreeRow }
)

export function placeOf({ layer, at }: Written, ...below: DataPath): string {
  return layer.file.place([...at, ...below])
}

/** The newest entry that sets this field of a row. */
export function setterOf({ history }: TreeRow, field: string): Written | undefined {
  return history.findLast(({ data }) => field in data)
}

export function isDisabled(row: TreeRow): boolean {
  return setterOf(row, 'disabled')?.data.disabled === true || (row.group !== undefined && isDisabled(row.group))
}

export class Tree {
  readonly misses: Miss[] = []
  /** Every entry and inserted row of the layers, applied or not. */
  readonly written: Written[] = []
  readonly #rows = new Map<string | object, TreeRow>()

  constructor(layers: StackedLayer[]) {
    for (const layer of layers) {
      for (const [index, data] of (layer.file.data as PatchEntry[]).entries()) {
        this.#apply({ data: data as Row, layer, at: [index] })
      }
    }
  }

  get rows(): TreeRow[] {
    return [...this.#rows.values()]
  }

  find(id: string): TreeRow | undefined {
    return this.#rows.get(id)
  }

  #apply(written: Written): void {
    this.written.push(written)
    const { id, insert, name } = written.data
    if (!id) return insert ? this.#insert(written, 'insert') : void this.misses.push({ why: 'no-id', written })
    const row = this.find(String(id))
    if (!row) return void this.misses.push({ why: 'unknown-id', written })

    const isGroup = Boolean(setterOf(row, 'group')?.data.group)
    if (insert && isGroup) return this.#insert(written, 'insert', row)
    if (insert) return void this.misses.push({ why: 'not-a-group', written, row })
    if (name && name !== row.name) return void this.misses.push({ why: 'other-name', written, row })
    row.history.push(written)
    if (!isGroup || !('config' in written.data)) return
    this.#empty(row)
    this.#insert(written, 'config', row)
  }

  #insert({ data, layer, at }: Written, field: string, group?: TreeRow): void {
    const list = [...at, field]
    for (const own of rowsIn(data[field], list).filter((inserted) => inserted.at.length === list.length + 1)) {
      const written = { data: own.row, layer, at: own.at }
      this.written.push(written)
      const id = own.row.id ? String(own.row.id) : undefined
      const earlier = id && this.find(id)
      if (earlier) {
        this.misses.push({ why: 'repeated-id', written, row: earlier })
        continue
      }
      const row: TreeRow = { id, name: own.row.name, history: [written], group }
      this.#rows.set(id ?? written, row)
      if (own.row.group) this.#insert(written, 'config', row)
    }
  }

  #empty(group: TreeRow): void {
    for (const [key, row] of this.#rows) {
      if (row.group !== group) continue
      this.#empty(row)
      this.#rows.delete(key)
    }
  }
}
