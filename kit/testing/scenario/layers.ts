import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import type { DataPath, YamlFile } from '../../../files/yaml-file.ts'
import type { ScenarioData } from './schema.ts'

/** Gives the `file:line` of a value. */
export type Placer = (...at: DataPath) => string

interface Layer {
  data: ScenarioData
  at: DataPath
}

type Given<Key extends keyof ScenarioData> = NonNullable<ScenarioData[Key]>

/** A scenario's keys over those that its file shares. Mappings merge, lists add, and anything else replaces. */
export class Layers {
  readonly own: ScenarioData
  readonly folder: string
  readonly #file: YamlFile
  readonly #stack: Layer[]

  constructor(file: YamlFile, stack: Layer[]) {
    this.#file = file
    this.#stack = stack
    this.own = stack.at(-1)?.data ?? {}
    this.folder = dirname(resolve(file.path))
  }

  value<Key extends keyof ScenarioData>(key: Key): ScenarioData[Key] {
    return this.#stack.findLast(({ data }) => data[key] !== undefined)?.data[key]
  }

  mapping<Key extends 'env' | 'files' | 'replay' | 'expect'>(key: Key): Given<Key> {
    return Object.assign({}, ...this.#stack.map(({ data }) => data[key]))
  }

  /** The shared items, then the scenario's own. An empty list of its own drops the shared ones. */
  list<Key extends 'plugins' | 'patches' | 'rows' | 'http'>(
    key: Key,
  ): { item: Given<Key>[number]; place: () => string; isOwn: boolean }[] {
    if (this.own[key]?.length === 0) return []
    return this.#stack.flatMap(({ data, at }) =>
      (data[key] ?? []).map((item, index) => ({
        item,
        place: () => this.#file.place([...at, key, index]),
        isOwn: data === this.own,
      })),
    )
  }

  readonly place: Placer = (...at) => {
    const has = (data: unknown, [key, ...rest]: DataPath): boolean =>
      key === undefined ? data !== undefined : has((data as Record<PropertyKey, unknown> | undefined)?.[key], rest)
    const layer = this.#stack.findLast(({ data }) => has(data, at)) ?? this.#stack.at(-1)
    return this.#file.place([...(layer?.at ?? []), ...at])
  }

  /** The absolute form of a path that the file names. */
  existing(path: string, what: string, place: () => string): string {
    const absolute = resolve(this.folder, path)
    if (existsSync(absolute)) return absolute
    throw new InputError(`${place()}: there is no ${what} "${path}". Paths start at the scenario's folder.`)
  }
}
