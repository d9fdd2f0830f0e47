import { cpSync } from 'node:fs'
import { isAbsolute, join, normalize, resolve, sep } from 'node:path'
import { CODE_TOOL } from '../../harness/session/nested-calls.ts'
import type { Launch } from '../../harness/home/options.ts'
import type { Patch } from '../../harness/home/patch.ts'
import { anchored, readPatch } from '../../harness/home/patch-rows.ts'
import { checkPlugin } from '../../harness/home/plugins.ts'
import type { Stubs } from '../../in-dsh/stubs.ts'
import { InputError } from '../../../files/errors.ts'
import { childEnvironment } from '../../secrets/child-environment.ts'
import { rememberSecrets } from '../../secrets/redact.ts'
import type { Layers } from './layers.ts'
import type { Turn } from './turns.ts'
import type { Folder } from '../../harness/home/folder.ts'
import { readYaml } from '../../../files/yaml-file.ts'
import { asList, asObject } from '../../../mock-llm/wire/json.ts'

export type WorkspaceFiles = Record<string, string | { from: string }>

const NO_ISOLATION = { userHome: '', dshHome: '', temp: '', modelUrl: '' }

/** All that is fixed once DSH has started. */
export function launchOf(layers: Layers, turns: Turn[]): Launch {
  const env = Object.fromEntries(Object.entries(layers.mapping('env')).map(([name, text]) => [name, text ?? undefined]))
  for (const [name, text] of Object.entries(env))
    placed(
      () => layers.place('env', name),
      () => childEnvironment(NO_ISOLATION, { [name]: text }),
    )

  const plugins = layers.list('plugins').map(({ item, place }) => {
    const given = typeof item === 'string' ? { use: item } : item
    const plugin = { ...given, use: layers.existing(given.use, 'plugin file or folder', place) }
    placed(place, () => checkPlugin(plugin))
    return plugin
  })

  const patches = layers.list('patches').map(({ item, place }) => {
    if (typeof item !== 'string') return anchored([item].flat() as Patch, layers.folder)
    const path = layers.existing(item, 'patch file', place)
    readPatch(path)
    return path
  })

  const timeout = layers.value('timeout')
  const provider = layers.value('provider')
  if (provider) patches.push([{ id: 'agent-default-model', config: { provider: provider.id, model: provider.model } }])
  const needsWeb =
    layers.mapping('expect').settings ??
    turns.find(({ action, expect }) => ['settings', 'route', 'page'].includes(action.kind) || expect.settings)
  const profile = layers.value('profile') ?? (needsWeb && 'web')
  if (needsWeb && profile !== 'web')
    throw new InputError(
      `${layers.place('profile')}: settings, routes and the page need the profile "web". Write that, or remove "profile".`,
    )
  const forBare = [
    ...(turns.some(({ action }) => action.kind === 'command') ? ['commands'] : []),
    ...(layers.value('answers') ? ['user-questions'] : []),
  ]
  return {
    profile,
    rows: [...layers.list('rows').map(({ item }) => item), ...(profile === 'bare' ? forBare : [])],
    wire: layers.value('wire'),
    permission: layers.value('permission'),
    timeoutMs: timeout && timeout * 1000,
    env,
    plugins,
    patches,
  }
}

export function stubsOf(layers: Layers): Stubs {
  const replay = layers.mapping('replay')
  if (CODE_TOOL in replay)
    throw new InputError(
      `${layers.place('replay', CODE_TOOL)}: DSH reserves ${CODE_TOOL}. Replay the tools that it calls.`,
    )
  const results = Object.entries(replay).map(([tool, recorded]) => [
    tool,
    recorded.map((result) => (typeof result === 'string' ? { text: result } : result)),
  ])
  return {
    http: httpOf(layers).map(({ item }) => item),
    replay: Object.fromEntries(results),
    approvals: layers.value('approvals'),
    answers: layers.value('answers'),
  }
}

/** The first stub that fits answers, so a scenario's own go ahead of the shared ones. */
function httpOf(layers: Layers): ReturnType<typeof layers.list<'http'>> {
  return layers.list('http').toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn))
}

/** Where an item of a list in the stubs was written. `position` counts in that list. */
export type Origins = (at: string[], index: number) => { isOwn: boolean; position: number; place(): string }

export function originsOf(layers: Layers): Origins {
  return (at, index) => {
    const stub = at[0] === 'http' ? httpOf(layers)[index] : undefined
    if (stub) return { isOwn: stub.isOwn, position: stub.index, place: stub.place }
    return { isOwn: layers.isOwn(at), position: index, place: () => layers.place(...at, index) }
  }
}

/** A patch entry that changes a row which is there already. */
export interface Entry {
  id: string
  isInline: boolean
  place(): string
}

export function entriesOf(layers: Layers): Entry[] {
  return layers.list('patches').flatMap(({ item, place }) => {
    const file = typeof item === 'string' ? readYaml(resolve(layers.folder, item)) : undefined
    return ([file ? file.data : item].flat() as Patch).flatMap((entry, index) =>
      entry?.id === undefined
        ? []
        : { id: String(entry.id), isInline: !file, place: () => file?.place([index]) ?? place() },
    )
  })
}

export function writeFiles(folder: Folder, files: WorkspaceFiles): void {
  for (const [name, content] of Object.entries(files)) {
    if (typeof content === 'string') folder.write(name, content)
    else cpSync(content.from, folder.at(name), { recursive: true, dereference: true })
  }
}

export function filesOf(layers: Layers, key: 'files' | 'home'): WorkspaceFiles {
  const files = layers.mapping(key)
  const place = (name: string): string => layers.place(key, name)
  checkWorkspacePaths(files, place)
  const foldersOf = (name: string): string[] => {
    const parts = normalize(name).split(sep)
    return parts.slice(1).map((_part, index) => join(...parts.slice(0, index + 1)))
  }
  const folders = new Set(['.', '.git', ...Object.keys(files).flatMap(foldersOf)])
  const entries = Object.entries(files).map(([name, content]) => {
    const path = join(name, '.').replace(/\/$/, '')
    if (typeof content === 'string' && folders.has(path))
      throw new InputError(`${place(name)}: "${path}" is a folder, so it cannot have text. Name a file.`)
    if (typeof content === 'string') return [name, content]
    return [name, { from: layers.existing(content.from, 'file or folder', () => place(name)) }]
  })
  return Object.fromEntries(entries)
}

export function checkWorkspacePaths(files: object | undefined, place: (name: string) => string): void {
  const isOutside = (name: string): boolean =>
    isAbsolute(name) || normalize(name).split(sep)[0] === '..' || name.includes('\0')
  const outside = Object.keys(files ?? {}).find(isOutside)
  if (outside !== undefined)
    throw new InputError(`${place(outside)}: "${outside}" is outside the workspace. Use a relative path with no "..".`)
}

/** Runs before the file is checked, since an error may quote it. */
export function rememberScenarioSecrets(data: unknown): void {
  for (const { env, plugins, patches } of [data, ...asList(asObject(data).scenarios)].map(asObject)) {
    rememberSecrets([env, plugins, patches])
  }
  rememberSecrets(data, 'field')
}

function placed(place: () => string, check: () => unknown): void {
  try {
    check()
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place()}: ${error.message}`, { cause: error }) : error
  }
}
