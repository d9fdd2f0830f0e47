import { stringify } from 'yaml'
import { JsExpression, jsTag } from '../../../files/yaml-file.ts'

/** One plugin of DSH's tree. */
export interface Row {
  id: string
  name: string
  config?: unknown
  inject?: string[]
  disabled?: unknown
  [key: string]: unknown
}

/** A change to the row with this id, or rows to insert. */
export type PatchEntry = ({ id: string } & Partial<Row>) | { insert: Row[]; id?: string }

export type Patch = PatchEntry[]

/** A `!!js` value for a patch: DSH evaluates it at boot. */
export function js(source: string): unknown {
  return new JsExpression(source)
}

export function disable(...ids: string[]): Patch {
  return ids.map((id) => ({ id, disabled: true }))
}

export function patchText(patch: Patch): string {
  // Quoted, since DSH's YAML reader takes some bare words, such as dates, for other types than ours does.
  return stringify(patch, {
    customTags: [jsTag],
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    aliasDuplicateObjects: false,
  })
}
