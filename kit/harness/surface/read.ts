// Reads every module that a runtime ships, once.
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { parse, stringOf, walk } from '../../../files/syntax.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { Code } from './code.ts'
import { type Entry, entriesOf, exportsOf, type Module, pageModulesIn, readModule } from './modules.ts'
import type { Parts } from './surface.ts'

export interface Read {
  host: Code
  page: Code
  /** By the name under which each is imported. */
  packages: Parts
  pageModules: Parts
  /** The modules that may be rows. */
  plugins: Entry[]
  /** The methods of the JSON-RPC server. */
  calls: string[]
  gaps: string[]
}

export function readRuntime(runtime: Runtime): Read {
  const [host, page] = [new Code(), new Code()]
  const shipped = [...runtime.shipped.values()]
  const entries = shipped.flatMap(entriesOf)
  const modules = new Map<string, Module | undefined>()
  const gaps: string[] = []
  const calls: string[] = []
  for (const entry of entries) {
    const files = new Set([entry.file])
    for (const file of files) {
      if (modules.has(file)) continue
      const module = readModule(file, (program) => {
        // A `./client` that the page does not load, and generated clients, hold no code of the host's.
        if (entry.isPage) page.read(program)
        else if (!/\/(?:client|remote|typert)$/.test(entry.specifier)) host.read(program)
        if (entry.specifier.endsWith('-jsonrpc-server'))
          walk(program, (node) => void (node.type === 'SwitchCase' && calls.push(stringOf(node.test) ?? '')))
      })
      modules.set(file, module)
      if (!module) gaps.push(`${relative(runtime.root, file)} does not parse, so nothing was read from it.`)
      for (const next of module?.files ?? []) files.add(next)
    }
  }

  const files = new Map(entries.map(({ specifier, file }) => [specifier, file]))
  const exported = (some: Entry[]): Parts =>
    Object.fromEntries(
      some.map(({ specifier, file }) => [specifier, exportsOf(file, (key) => modules.get(files.get(key) ?? key))]),
    )
  const packages: Parts = {
    ...Object.fromEntries(shipped.map(({ manifest }) => [manifest.name, {}])),
    ...exported(entries.filter(({ isPage }) => !isPage)),
  }
  const own = ownPageModules(runtime)
  if (Object.keys(own).length === 0)
    gaps.push("The page's own modules, such as its React, were not found in its script.")
  return {
    host,
    page,
    packages,
    pageModules: { ...exported(entries.filter(({ isPage }) => isPage)), ...own },
    plugins: entries.filter(
      ({ specifier, isPage }) => !isPage && ['Config', 'default'].some((name) => packages[specifier]?.parts?.[name]),
    ),
    calls: calls.filter(Boolean),
    gaps,
  }
}

function ownPageModules(runtime: Runtime): Parts {
  const folder = runtime.package('@deepseek-ai/dsh-web-frontend')?.folder
  const scripts = folder
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\bindex[\w-]*\.js$/.test(name))
    : []
  const read = (name: string): Parts =>
    pageModulesIn(parse(name, readFileSync(join(folder as string, name), 'utf8')).program)
  return Object.assign({}, ...scripts.map(read))
}
