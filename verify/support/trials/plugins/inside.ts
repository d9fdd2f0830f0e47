// The command `/inside` runs a contract's function within DSH, where it can call services as a plugin does.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-credentials'
import type {} from '@deepseek-ai/dsh-fs'
import type {} from '@deepseek-ai/dsh-jobs'
import type {} from '@deepseek-ai/dsh-sandbox'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-projection-cache'
import type {} from '@deepseek-ai/dsh-session-query'
import type {} from '@deepseek-ai/dsh-session-reference'
import type {} from '@deepseek-ai/dsh-settings'
import type {} from '@deepseek-ai/dsh-shell'
import type {} from '@deepseek-ai/dsh-shell-env'
import type {} from '@deepseek-ai/dsh-spill'
import type {} from '@deepseek-ai/dsh-storage-domain'
import type {} from '@deepseek-ai/dsh-subprocess'
import * as files from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { outcome } from '../../core/outcomes.ts'
import { offerCommands } from '../../core/plugins/commands.ts'

const SOON_MS = 15_000

interface Packages {
  'atomic-write': typeof import('@deepseek-ai/dsh-atomic-write')
  'home-paths': typeof import('@deepseek-ai/dsh-home-paths')
  'output-retention': typeof import('@deepseek-ai/dsh-output-retention')
  session: typeof import('@deepseek-ai/dsh-session')
  'storage-domain': typeof import('@deepseek-ai/dsh-storage-domain')
}

/** All that the function has, since it is sent as text and leaves its own module behind. */
export interface Within {
  ctx: Context
  /** DSH's services, with no need to inject them. */
  services: Context
  agent: Agent
  files: typeof files
  load<Name extends keyof Packages>(name: Name): Promise<Packages[Name]>
  outcome: typeof outcome
  soon: typeof soon
  schemaOf: typeof schemaOf
  eventsOf: typeof eventsOf
  /** A row's config, with its defaults filled in. */
  configOf(id: string): Record<string, unknown>
}

/** Whether the condition comes to hold before the deadline. */
async function soon(condition: () => unknown): Promise<boolean> {
  const deadline = Date.now() + SOON_MS
  while (!condition() && Date.now() < deadline) await setTimeout(10)
  return Boolean(condition())
}

/** As much of a zod schema as DSH calls, for values of one JavaScript type. */
function schemaOf(type: string): never {
  const safeParse = (data: unknown): { success: boolean } => ({ success: typeof data === type })
  const parse = (data: unknown): unknown => {
    if (!safeParse(data).success) throw new TypeError(`expected a ${type}`)
    return data
  }
  return { parse, safeParse } as never
}

function eventsOf(session: Session & { snapshotEvents?(): SessionEvent[] }): readonly SessionEvent[] {
  return session.snapshotEvents?.() ?? session.events
}

export const inject = ['commands']

export function apply(ctx: Context): void {
  const services = new Proxy({} as Context, { get: (_target, name: string) => ctx.get(name) })
  const load: Within['load'] = (name) => import(`@deepseek-ai/dsh-${name}`)
  const configOf: Within['configOf'] = (id) =>
    [...services.loader.entries()].find(({ options }) => options.id === id)?.fiber?.config ?? {}
  async function inside(agent: Agent, input: string): Promise<unknown> {
    const { source, given } = JSON.parse(input)
    const within: Within = { ctx, services, agent, files, load, outcome, soon, schemaOf, eventsOf, configOf }
    const result: unknown = await new Function(`return ${source}`)()(within, given)
    return JSON.parse(JSON.stringify(result, (_key, value) => value ?? null))
  }
  offerCommands(ctx, { inside }, { recordInput: false })
}
