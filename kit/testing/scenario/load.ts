import { dirname, resolve } from 'node:path'
import type { Script } from '../../../mock-llm/index.ts'
import type { Launch } from '../../harness/home/options.ts'
import type { Stubs } from '../../in-dsh/stubs.ts'
import { InputError } from '../../../files/errors.ts'
import { shownPath } from '../../../files/files.ts'
import { validateFile } from '../../../files/validate.ts'
import { type DataPath, readYaml } from '../../../files/yaml-file.ts'
import type { Expectations } from '../expect/types.ts'
import { Layers, type Placer } from './layers.ts'
import { type ScenarioData, scenarioFileSchema } from './schema.ts'
import { checkWorkspacePaths, filesOf, launchOf, stubsOf, type WorkspaceFiles } from './set-up.ts'
import { snapshotPath } from './snapshot.ts'

export interface Turn {
  task: string
  /** Absent: the script of the turn before goes on. */
  model?: { script: Script; place: Placer }
  restart: boolean
  expect: Expectations
  place: Placer
}

/** One scenario with the file's shared keys merged in and its paths made absolute. */
export interface Scenario {
  id: string
  name: string
  file: string
  /** `file:line` of one of its keys, whether its own or shared; with none, of the scenario. */
  place: Placer
  launch: Launch
  stage: Stubs
  files: WorkspaceFiles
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
  const { scenarios: listed, ...shared } = validateFile(scenarioFileSchema, file)
  const top = { data: shared, at: [] }
  const stacks = listed?.map((data, index) => [top, { data, at: ['scenarios', index] }]) ?? [[top]]

  const names = new Set<string>()
  const snapshots = new Set<string>()
  return stacks.map((stack, index) => {
    const layers = new Layers(file, stack)
    const turns = turnsOf(layers)
    const name = nameOf(layers, turns, names, index)
    const expect = layers.mapping('expect')
    for (const { expect: expected, place } of [{ expect, place: layers.place }, ...turns])
      checkWorkspacePaths(expected.files, (key) => place('expect', 'files', key))

    const wanted = expect.snapshot
    const snapshot = wanted === true ? snapshotPath(path, name) : wanted ? resolve(dirname(path), wanted) : undefined
    if (snapshot && snapshots.has(snapshot.toLowerCase()))
      throw new InputError(`${layers.place()}: two scenarios share the snapshot ${shownPath(snapshot)}. Rename one.`)
    if (snapshot) snapshots.add(snapshot.toLowerCase())

    const setUp = { launch: launchOf(layers), stage: stubsOf(layers), files: filesOf(layers) }
    const reuse = layers.value('reuse') ?? false
    const id = `${shownPath(path)}/${name}`
    return { id, name, file: path, place: layers.place, ...setUp, turns, expect, reuse, snapshot }
  })
}

function nameOf(layers: Layers, [first]: Turn[], taken: Set<string>, index: number): string {
  const given = layers.own.name
  if (given !== undefined && taken.has(given))
    throw new InputError(`${layers.place('name')}: another scenario is named "${given}" too. Rename one.`)
  const task = first?.task.trim().replace(/\s+/g, ' ').slice(0, NAME_CHARACTERS).toWellFormed() ?? ''
  const name = given ?? (taken.has(task) ? `${task} (${index + 1})` : task)
  taken.add(name)
  return name
}

function turnsOf(layers: Layers): Turn[] {
  const { place, own } = layers
  if (own.task !== undefined && own.turns)
    throw new InputError(`${place('turns')}: give "task" or "turns", not both. Move the task into the first turn.`)
  const task = own.turns ? undefined : layers.value('task')
  const entries = task === undefined ? layers.value('turns') : [{ task }]
  if (!entries) throw new InputError(`${place()}: the scenario has no "task". Say what the user asks, or give "turns".`)

  const turns: Turn[] = []
  for (const [index, entry] of entries.entries()) {
    const placeInTurn = (...at: DataPath): string => (task === undefined ? place('turns', index, ...at) : place(...at))
    const { task: asked, model, expect = {}, restart = false } = entry
    if (restart && index === 0)
      throw new InputError(`${placeInTurn('restart')}: "restart" restarts DSH before a turn. Put it on a later one.`)
    if (asked === undefined) {
      if (restart && Object.keys(entry).length === 1 && index < entries.length - 1) continue
      throw new InputError(`${placeInTurn()}: the turn has no "task". Say what the user asks.`)
    }
    const before = entries[index - 1]
    const inherited = index === 0 ? modelOf(layers.value('model'), place) : undefined
    turns.push({
      task: asked,
      model: modelOf(model, placeInTurn) ?? inherited,
      restart: restart || (before !== undefined && before.task === undefined),
      expect,
      place: placeInTurn,
    })
  }
  return turns
}

function modelOf(model: ScenarioData['model'], place: Placer): Turn['model'] {
  if (model === undefined) return undefined
  if (typeof model === 'object' && !Array.isArray(model))
    return { script: model, place: (...at) => place('model', ...at) }
  return { script: { replies: [model].flat() }, place: (_replies, ...at) => place('model', ...at) }
}
