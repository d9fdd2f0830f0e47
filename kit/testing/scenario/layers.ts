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

  mapping<Key extends 'env' | 'files' | 'home' | 'replay' | 'expect'>(key: Key): Given<Key> {
    return Object.assign({}, ...this.#stack.map(({ data }) => data[key]))
  }

  /** The shared items, then the scenario's own. An empty list of its own drops the shared ones. */
  list<Key extends 'plugins' | 'patches' | 'rows' | 'http'>(
    key: Key,
  ): { item: Given<Key>[number]; place: (...below: DataPath) => string; isOwn: boolean; index: number }[] {
    if (this.own[key]?.length === 0) return []
    return this.#stack.flatMap(({ data, at }) =>
      (data[key] ?? []).map((item, index) => ({
        item,
        index,
        place: (...below: DataPath) => this.#file.place([...at, key, index, ...below]),
        isOwn: data === this.own,
      })),
    )
  }

  readonly place: Placer = (...at) => this.#file.place(this.#pathOf(at))

  /** A scalar as it was typed. */
  typed(at: DataPath): string | undefined {
    return this.#file.typed(this.#pathOf(at))
  }

  /** Whether the scenario itself gives this value, and not its file. */
  isOwn(at: DataPath): boolean {
    return has(this.own, at)
  }

  #pathOf(at: DataPath): DataPath {
    const layer = this.#stack.findLast(({ data }) => has(data, at)) ?? this.#stack.at(-1)
    return [...(layer?.at ?? []), ...at]
  }

  /** The absolute form of a path that the file names. */
  existing(path: string, what: string, place: () => string): string {
    const absolute = resolve(this.folder, path)
    if (existsSync(absolute)) return absolute
    throw new InputError(`${place()}: there is no ${what} "${path}". Paths start at the scenario's folder.`)
  }
}

function has(data: unknown, [key, ...rest]: DataPath): boolean {
  return key === undefined ? data !== undefined : has((data as Record<PropertyKey, unknown> | undefined)?.[key], rest)
}
