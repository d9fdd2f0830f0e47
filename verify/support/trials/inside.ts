import { extname } from 'node:path'
import type { Patch } from 'dsh-kit'
import { insert } from '../core/rows.ts'
import type { Desk } from './desk.ts'
import type { Within } from './plugins/inside.ts'

export type { Within }

/** Mounts what `inside` needs. It waits for the stock row `commands`. */
export const INSIDE: Patch = insert({
  id: 'inside',
  name: new URL(`plugins/inside${extname(import.meta.filename)}`, import.meta.url).href,
})

/**
 * Runs a function within DSH, in the desk's session. The function can use its two arguments and nothing around it.
 * `given` and the result travel as JSON, with `null` for `undefined` in the result.
 */
export function inside<Result, Given = undefined>(
  desk: Desk,
  work: (within: Within, given: Given) => Result | Promise<Result>,
  given?: Given,
): Promise<Result> {
  return desk.query(`/inside ${JSON.stringify({ source: String(work), given })}`)
}

/** The `act` of a trial that happens within DSH from start to end. Besides `given`, it gets the home and its folder. */
export function actInside<Result, Given extends object = object>(
  work: (within: Within, given: Given & { home: string; folder: string }) => Promise<Result>,
): (desk: Desk, given: Given) => Promise<Result> {
  return (desk, given) => inside(desk, work, { ...given, home: desk.dsh.home.path, folder: desk.path })
}
