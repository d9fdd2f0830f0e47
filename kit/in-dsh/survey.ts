// Reports what a booted profile offers. It sends nothing to a model.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import * as sessions from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-tools'
import { AGENT_SERVICES, createAgent } from './agents.ts'
import { type Shape, shapeOf } from './config-shape.ts'
import { afterLoad } from './loader.ts'
import { report } from './settings.ts'

export interface Survey {
  /** The id of the row that provides each service; empty for the launcher's own. */
  services: Record<string, string>
  /** The services that each row's module, and each module asked for, waits for. */
  needs: Record<string, string[]>
  /** The types of session event that this DSH knows. */
  eventTypes: string[]
  /** The tools of a new agent; absent where none can be made. */
  tools?: string[]
  /** The `Config` schema of each module asked for that has one. */
  shapes: Record<string, Shape>
}

export const name = 'kit-survey'

export function apply(ctx: Context, { modules }: { modules: string[] }): void {
  afterLoad(ctx, () => {
    // A pending row can still end the boot, which the launcher reports.
    survey(ctx, modules).then(
      (data) => report({ type: 'note', topic: 'survey', data }),
      () => {},
    )
  })
}

async function survey(ctx: Context, modules: string[]): Promise<Survey> {
  const { store } = ctx.reflect
  const provided = Object.getOwnPropertySymbols(store).flatMap((key) => store[key] ?? [])
  const services = Object.fromEntries(provided.map((service) => [service.name, service.fiber.entry?.options.id ?? '']))
  const loader = ctx.get('loader')
  const rows = [...(loader?.entries() ?? [])]
  const needs = Object.fromEntries(rows.map(({ options, fiber }) => [options.name, Object.keys(fiber?.inject ?? {})]))
  const shapes: Survey['shapes'] = {}
  for (const module of modules) {
    const plugin = loader?.unwrapExports(await Promise.resolve(loader.import(module)).catch(() => undefined))
    if (plugin?.Config) shapes[module] = shapeOf(plugin.Config)
    if (Array.isArray(plugin?.inject)) needs[module] ??= plugin.inject
  }
  const eventTypes = [...(Reflect.get(sessions, 'KNOWN_SESSION_EVENT_TYPES') ?? [])]
  return { services, needs, shapes, eventTypes, tools: await toolNames(ctx).catch(() => undefined) }
}

async function toolNames(ctx: Context): Promise<string[] | undefined> {
  let names: string[] | undefined
  await ctx.inject([...AGENT_SERVICES, 'tools'], async (inner) => {
    const { agent } = await createAgent(inner, process.cwd())
    await agent.whenIdle()
    names = inner.tools.schemas(agent).map((tool) => tool.name)
  })
  return names
}
