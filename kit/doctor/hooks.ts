// The hook bridges fail open: with a matcher that fits no tool, or no readable file, every call goes ahead.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Runtime } from '../runtimes/runtime.ts'
import { messageOf } from '../../files/errors.ts'
import { readText, shownPath } from '../../files/files.ts'
import { didYouMean } from '../../files/nearest.ts'
import { parseYaml } from '../../files/yaml-file.ts'
import { quoted } from '../diagnose/finding.ts'
import type { Casebook } from './casebook.ts'
import { isDisabled, placeOf, setterOf, type Tree, type TreeRow } from './tree.ts'

const BRIDGE = /dsh-hooks-(claude-code|codex)\b/
const PROTOCOL = '@deepseek-ai/dsh-hook-protocol'
const TOOL_EVENTS = ['PreToolUse', 'PostToolUse']

interface Protocol {
  matchesMatcher(matcher: string, tool: string, dialect: string): boolean
}

export interface Matcher {
  pattern: string
  place: string
  /** The package of the bridge, and its dialect. */
  bridge: string
  dialect: string
}

/** The matchers of the bridges that the examined patches configure. */
export function readMatchers(tree: Tree, casebook: Casebook): Matcher[] {
  const bridges = tree.rows.filter((row) => BRIDGE.test(row.name) && !isDisabled(row))
  return bridges.flatMap((row) => matchersOf(row, casebook))
}

function matchersOf(row: TreeRow, casebook: Casebook): Matcher[] {
  const written = setterOf(row, 'config')
  const { configPath } = (written?.data.config ?? {}) as { configPath?: unknown }
  if (!written?.layer.examined || configPath === undefined) return []
  const place = placeOf(written, 'config', 'configPath')
  if (typeof configPath !== 'string') {
    casebook.note(place, 'the hook matchers were not examined, since only DSH evaluates !!js.')
    return []
  }
  const path = [resolve(configPath), resolve(dirname(written.layer.file.path), configPath)].find(existsSync)
  if (path === undefined) {
    const cause = `The hook file ${configPath} is missing, so DSH runs no hook.`
    casebook.add(
      'hook-file',
      place,
      cause,
      'Correct the path. A relative one starts at the folder in which dsh is started.',
    )
    return []
  }
  if (path !== resolve(configPath))
    casebook.note(place, `${configPath} is found only if dsh starts in the folder of this patch.`)
  try {
    // As the bridge reads it, so a BOM is a fault.
    JSON.parse(readFileSync(path, 'utf8'))
  } catch (error) {
    casebook.add(
      'hook-file',
      shownPath(path),
      `DSH cannot read this hook file, and runs no hook: ${messageOf(error)}`,
      'Save it as plain JSON, with no BOM and no comments.',
    )
    return []
  }

  const file = parseYaml(readText(path).replaceAll('\t', ' '), path)
  const root = (file.data ?? {}) as Record<string, unknown>
  const [events, at] = root.hooks ? [root.hooks as typeof root, ['hooks']] : [root, []]
  const [bridge, dialect = ''] = BRIDGE.exec(row.name) ?? []
  return TOOL_EVENTS.flatMap((event) =>
    (Array.isArray(events[event]) ? events[event] : []).flatMap((group, index) => {
      if (typeof group?.matcher !== 'string') return []
      return {
        pattern: group.matcher,
        place: file.place([...at, event, index, 'matcher']),
        bridge: `@deepseek-ai/${bridge}`,
        dialect,
      }
    }),
  )
}

/** Matches as the runtime's own bridge does. */
export async function examineMatchers(
  runtime: Runtime,
  matchers: Matcher[],
  tools: string[],
  casebook: Casebook,
): Promise<void> {
  for (const { pattern, place, bridge, dialect } of matchers) {
    if (!runtime.package(bridge)) {
      casebook.note(place, `this matcher was not examined, since ${bridge} is not installed beside DSH.`)
      continue
    }
    const { matchesMatcher } = await runtime.import<Protocol>(PROTOCOL, bridge)
    const matches = (tool: string): boolean => matchesMatcher(pattern, tool, dialect)
    const words = pattern.match(/\w+/g) ?? []
    if (!tools.some(matches)) {
      const guess = words.map((word) => didYouMean(word, tools)).find(Boolean)
      const cure = `Matching is case-sensitive.${guess ?? ` The tools are: ${tools.join(', ')}.`}`
      casebook.add(
        'hook-matcher',
        place,
        `The hook matcher "${pattern}" matches no tool, so its hooks never run.`,
        cure,
      )
      continue
    }
    const missed = tools.filter(
      (tool) => !matches(tool) && words.some((word) => word !== tool && word.toLowerCase() === tool),
    )
    if (missed.length === 0) continue
    const cure = 'Matching is case-sensitive: write the names in lower case.'
    casebook.add(
      'hook-matcher',
      place,
      `The hook matcher "${pattern}" misses ${quoted(missed)}, so its hooks do not run there.`,
      cure,
    )
  }
}
