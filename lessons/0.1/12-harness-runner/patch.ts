// Turns a harness into the patch that one run of DSH is started with.
import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Patch } from 'dsh-kit'
import { abilityRows, toolNameOf } from './abilities.ts'
import type { Harness } from './harness.ts'
import type { Config as PromptConfig } from './in-dsh/prompt.ts'
import type { Folders } from './session.ts'
import type { Task } from './task.ts'

/** runner.patch.yml takes these away, and a harness may still name them. */
const ALWAYS_OFF = new Set(['web_search', 'subagent', 'subagent_fork', 'workflow', 'ralph'])

/** Gives the patch file's path. */
export function writePatch(harness: Harness, task: Task, { home, workspace }: Folders): string {
  // DSH links its packages into profiles/node_modules, so from here a plugin can import them.
  const pluginRoot = join(home, 'profiles', 'harness')
  for (const file of harness.files.filter((one) => one.startsWith('plugin/'))) {
    cpSync(join(harness.folder, file), join(pluginRoot, file), { dereference: true })
  }
  if (harness.plugins.length > 0) writeFileSync(join(pluginRoot, 'package.json'), '{ "type": "module" }')

  const { persona, guardrails, memory, toolGuidance, toolDescriptions, subAgents, scripts } = harness
  const agentDescriptions = Object.fromEntries(subAgents.map((agent) => [toolNameOf(agent), agent.description]))
  const prompt: PromptConfig = {
    persona,
    guardrails,
    memory,
    toolGuidance,
    toolDescriptions: { ...agentDescriptions, ...toolDescriptions },
    agentPersonas: subAgents.map(({ body }) => body),
    scripts,
  }
  const named = [...harness.disabledTools, ...Object.keys(toolDescriptions)].filter((tool) => !ALWAYS_OFF.has(tool))
  const ownRows = [
    ownRow('prompt', prompt),
    ownRow('disable-tools', { tools: harness.disabledTools }),
    ownRow('require-tools', { tools: named }),
    ownRow('hide-task-file', { file: task.file }),
  ]
  const patch: Patch = [{ insert: ownRows }, ...abilityRows(harness, { workspace, pluginRoot })]
  const file = join(home, 'harness.patch.json')
  writeFileSync(file, JSON.stringify(patch, null, 2))
  return file
}

function ownRow(name: string, config: object): { id: string; name: string; config: Record<string, unknown> } {
  const module = pathToFileURL(join(import.meta.dirname, 'in-dsh', `${name}.ts`))
  return { id: `harness-${name}`, name: module.href, config: { ...config } }
}
