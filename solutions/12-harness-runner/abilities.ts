// The rows for what the agent can do: delegate, load a skill, and whatever a plugin adds.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Patch } from 'dsh-kit'
import type { Definition, Harness } from './harness.ts'

const SUB_AGENT = new URL('in-dsh/sub-agent.ts', import.meta.url).href

/** Copies of `skills/` and `scripts/` are in `workspace`, and one of `plugin/` is in `pluginRoot`. */
export interface Places {
  workspace: string
  pluginRoot: string
}

export function toolNameOf({ name }: Definition): string {
  return `subagent_${name}`
}

export function abilityRows(harness: Harness, { workspace, pluginRoot }: Places): Patch {
  const subAgents = harness.subAgents.map((agent) => ({
    id: `harness-agent-${agent.name}`,
    name: SUB_AGENT,
    config: { toolName: toolNameOf(agent), description: agent.description, persona: agent.body },
  }))
  const plugins = harness.plugins.map((file, index) => ({
    id: `harness-plugin-${index}`,
    name: pathToFileURL(join(pluginRoot, file)).href,
  }))
  const skills = { includeDefaultRoots: false, customSkillDirs: [join(workspace, 'skills')], watch: false }
  return [{ id: 'skill-filesystem', config: skills }, { insert: [...subAgents, ...plugins] }]
}
