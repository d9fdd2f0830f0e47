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
  // TODO (part 2): insert a row named SUB_AGENT for each of `harness.subAgents`. Its `body` is the persona.
  // TODO (part 2): point the row skill-filesystem at the workspace's skills/.
  // TODO (part 2): insert a row for each of `harness.plugins`.
  return []
}
