import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Launch } from '../../harness/home/options.ts'
import type { Stubs } from '../../in-dsh/stubs.ts'
import { InputError } from '../../../files/errors.ts'
import { shownPath } from '../../../files/files.ts'
import { validateFile } from '../../../files/validate.ts'
import { readYaml } from '../../../files/yaml-file.ts'
import type { Expectations } from '../expect/types.ts'
import { Layers, type Placer } from './layers.ts'
import { scenarioFileSchema } from './schema.ts'
import {
  checkWorkspacePaths,
  type Entry,
  entriesOf,
  filesOf,
  launchOf,
  type Origins,
  originsOf,
  rememberScenarioSecrets,
  stubsOf,
  type WorkspaceFiles,
} from './set-up.ts'
import { snapshotPath } from './snapshot.ts'
import { asTyped, checkFits, type Turn, turnsOf } from './turns.ts'
import { insertedRows } from '../../harness/home/patch-rows.ts'
import { redact } from '../../secrets/redact.ts'

export type { Turn }

/** One scenario with the file's shared keys merged in and its paths made absolute. */
export interface Scenario {
  id: string
  name: string
  file: string
  /** `file:line` of one of its keys, whether its own or shared; with none, of the scenario. */
  place: Placer
  launch: Launch
  /** The releases that it names, as `--dsh` takes them; a relative path starts at its file. */
  dsh: string[]
  /** How many scenarios its file has. */
  siblings: number
  stubs: Stubs
  origins: Origins
  entries: Entry[]
  files: WorkspaceFiles
  home: WorkspaceFiles
  turns: Turn[]
  expect: Expectations
  reuse: boolean
  snapshot: string | undefined
}

const NAME_CHARACTERS = 80

/** Reads a `*.dsh.yaml` file. All that can be found wrong without starting DSH is found here. */
export function loadScenarios(path: string): Scenario[] {
  const file = readYaml(path)
  if (file.data === null) throw new InputError(`${file.place([])}: the file is empty. Give it a "task" and a "model".`)
  rememberScenarioSecrets(file.data)
  const { scenarios: listed, ...shared } = validateFile(scenarioFileSchema, file)
  const top = { data: shared, at: [] }
  const stacks = listed?.map((data, index) => [top, { data, at: ['scenarios', index] }]) ?? [[top]]

  const names = new Set<string>()
  const snapshots = new Set<string>()
  return stacks.map((stack, index) => {
    const layers = new Layers(file, stack)
    const turns = turnsOf(layers)
    const name = nameOf(layers, turns, names, index)
    const expect = asTyped(layers.mapping('expect'), ['expect'], layers)
    checkFits(expect, turns.at(-1), layers.place)
    for (const { expect: expected, place } of [{ expect, place: layers.place }, ...turns])
      checkWorkspacePaths(expected.files, (key) => place('expect', 'files', key))

    const wanted = expect.snapshot
    const snapshot =
      wanted === true ? snapshotOf(path, name, turns) : wanted ? resolve(dirname(path), wanted) : undefined
    if (snapshot && snapshots.has(snapshot.toLowerCase()))
      throw new InputError(`${layers.place()}: two scenarios share the snapshot ${shownPath(snapshot)}. Rename one.`)
    if (snapshot) snapshots.add(snapshot.toLowerCase())

    const setUp = {
      dsh: [layers.value('dsh') ?? []].flat(),
      siblings: stacks.length,
      launch: launchOf(layers, turns),
      stubs: stubsOf(layers),
      origins: originsOf(layers),
      entries: entriesOf(layers),
      files: filesOf(layers, 'files'),
      home: filesOf(layers, 'home'),
    }
    const reuse = layers.value('reuse') ?? false
    const id = `${shownPath(path)}/${name}`
    return { id, name, file: path, place: layers.place, ...setUp, turns, expect, reuse, snapshot }
  })
}

function asName(task: string): string {
  return task.trim().replace(/\s+/g, ' ').slice(0, NAME_CHARACTERS).toWellFormed()
}

/** A snapshot that was stored under a task's unredacted words keeps its name. */
function snapshotOf(file: string, name: string, [first]: Turn[]): string {
  const stored = name.includes('<redacted:') && snapshotPath(file, asName(first?.action.text ?? ''))
  return stored && existsSync(stored) ? stored : snapshotPath(file, name)
}

function nameOf(layers: Layers, [first]: Turn[], taken: Set<string>, index: number): string {
  const given = layers.own.name
  if (given !== undefined && taken.has(given))
    throw new InputError(`${layers.place('name')}: another scenario is named "${given}" too. Rename one.`)
  const task = asName(redact(first?.action.text ?? ''))
  const name = given ?? (taken.has(task) ? `${task} (${index + 1})` : task)
  taken.add(name)
  return name
}

export function pluginsOf({ launch }: Scenario): string[] {
  return (launch.plugins ?? []).map((plugin) => (typeof plugin === 'string' ? plugin : plugin.use))
}

/** The files and folders that a scenario names, its own among them. */
export function filesReadBy(scenario: Scenario): string[] {
  const { file, launch, files, home, snapshot } = scenario
  const copied = [files, home]
    .flatMap(Object.values)
    .flatMap((content) => (typeof content === 'string' ? [] : content.from))
  const patches = (launch.patches ?? []).flatMap((patch) =>
    typeof patch === 'string'
      ? patch
      : insertedRows(patch).flatMap(({ name }) => (name.startsWith('file:') ? fileURLToPath(name) : [])),
  )
  return [file, ...pluginsOf(scenario), ...patches, ...copied, ...(snapshot ? [snapshot] : [])]
}
