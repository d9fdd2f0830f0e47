// What `check` asks of a live DSH, through the warm driver. Each function takes the agent of an open session.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import type {} from '@deepseek-ai/dsh-commands'
import type {} from '@deepseek-ai/dsh-settings'
import type {} from '@deepseek-ai/dsh-skill'
import { placeOfError } from './call-site.ts'
import { ACTIVE } from './loader.ts'
import { now } from './trial.ts'

export interface Failure {
  message: string
  place?: string
}

/** What DSH offers a session besides tools and prompt text. */
export interface Inventory {
  /** `hint`: what a command takes after its name; absent if it takes nothing. */
  commands: Record<string, { description: string; hint?: string }>
  skills: string[]
  /** The ids of each provider's models. */
  models: Record<string, string[]>
  /** The values of each group of settings, less the secret ones. */
  settings: Record<string, unknown>
  /** Why a listing failed: by `commands`, `skills`, `settings`, or `provider` and its id. */
  failures: Record<string, Failure>
}

function failureOf(error: unknown): Failure {
  return { message: error instanceof Error ? error.message : String(error), place: placeOfError(error) }
}

const viewOf = (agent: Agent): { cwd: string | undefined; scope: Agent } => ({
  cwd: agent.session.header.cwd,
  scope: agent,
})

export const inspections = {
  async inventory(agent: Agent): Promise<Inventory> {
    const { ctx } = agent
    const failures: Inventory['failures'] = {}
    async function listed<Item>(
      topic: string,
      list: () => readonly Item[] | Promise<readonly Item[]> | undefined,
    ): Promise<readonly Item[]> {
      try {
        return (await list()) ?? []
      } catch (error) {
        failures[topic] = failureOf(error)
        return []
      }
    }
    const llm = ctx.get('llm')
    const models = (llm?.listProviders() ?? []).map(async ({ id }) => {
      const found = await listed(`provider ${id}`, () => llm?.listModels(id))
      return [id, found.map((model) => model.id)]
    })
    const commands = await listed('commands', () => ctx.get('commands')?.list(agent))
    const skills = await listed('skills', () => ctx.get('skills')?.list(viewOf(agent)))
    const settings = await listed('settings', () => ctx.get('settings')?.describe({ redactSecrets: true }))
    return {
      commands: Object.fromEntries(
        commands.map(({ name, description, input }) => [name, { description, hint: input && (input.hint ?? '') }]),
      ),
      skills: skills.map(({ name }) => name),
      models: Object.fromEntries(await Promise.all(models)),
      settings: Object.fromEntries(settings.map(({ ns, value }) => [ns, value])),
      failures,
    }
  },

  /** Why each of these skills does not load, as it must when the model or a user asks for it. */
  async loadSkills(agent: Agent, names: string[]): Promise<Record<string, Failure>> {
    const failures: Record<string, Failure> = {}
    for (const name of names) {
      try {
        if (!(await agent.ctx.get('skills')?.get(name, viewOf(agent))))
          failures[name] = { message: 'its provider gave nothing' }
      } catch (error) {
        failures[name] = failureOf(error)
      }
    }
    return failures
  },

  /** The services that each of these rows injects. */
  needsOf({ ctx }: Agent, ids: string[]): Record<string, string[]> {
    const entries = [...(ctx.get('loader')?.entries() ?? [])].filter(({ options }) => ids.includes(options.id))
    return Object.fromEntries(entries.map(({ options, fiber }) => [options.id, Object.keys(fiber?.inject ?? {})]))
  },

  /** Presents the tools to this agent in another mode, as an agent preset does. */
  presentAs({ ctx }: Agent, mode: string): void {
    ctx.get('tools')?.presentAs(mode as 'code')
  },

  enter(_agent: Agent, phase: typeof now.phase): void {
    now.phase = phase
  },

  /** Sets the process's clock forward. */
  letTimePass(_agent: Agent, ms: number): void {
    const earlier = Date
    const later = (): number => earlier.now() + ms
    globalThis.Date = new Proxy(earlier, {
      apply: () => new earlier(later()).toString(),
      construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [later()], newTarget),
      get: (target, key) => (key === 'now' ? later : Reflect.get(target, key)),
    })
  },

  /** Unloads these rows and applies them again, as DSH does when a row's config changes. Gives why any is then down. */
  async reload({ ctx }: Agent, ids: string[]): Promise<Record<string, Failure>> {
    const loader = ctx.root.get('loader')
    const entries = [...(loader?.entries() ?? [])].filter(
      ({ options, fiber }) => ids.includes(options.id) && fiber?.state === ACTIVE,
    )
    const failures: Record<string, Failure> = {}
    for (const { options, fiber } of entries) {
      await fiber?.restart().catch((error: unknown) => (failures[options.id] = failureOf(error)))
      // It rejects with the failures that are noted above.
      await loader?.await().catch(() => {})
    }
    return failures
  },
}

export type Inspections = typeof inspections
