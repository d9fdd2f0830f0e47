// Looks at the live objects of a DSH while it takes one turn, and writes down their shapes. It reads descriptors and
// calls no getter. Each part is written as soon as it is known, so a DSH that breaks midway still gives the rest.
import { writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { describe, membersOf, type Seen } from './live-shape.ts'
import { afterLoad } from './loader.ts'
import { describeSchema, type SeenSchema } from './live-schema.ts'

export interface ProbeConfig {
  file: string
  /** The name of the tool that the model is scripted to call. */
  tool: string
  /** Modules whose `Config` is wanted: the URL of each, by its name. */
  modules: Record<string, string>
}

export interface Probed {
  services?: Record<string, Record<string, Seen> | null>
  /** By the name of the type that DSH declares for each. */
  objects: Record<string, Record<string, Seen>>
  /** The arguments of each dispatch. */
  events: Record<string, Seen[][]>
  sessionEvents: Record<string, Seen[]>
  variables?: string[]
  methods?: Record<string, { name: string; optional: boolean }[]>
  configs?: Record<string, SeenSchema | null>
  failures: string[]
}

interface Invocation {
  namespace: string
  method: string
  parameters: { wire: string; acceptsUndefined?: boolean; optional?: boolean }[]
}

interface Execution {
  agent?: { inbox?: object; session?: { header?: object } }
}

/** No type here comes from DSH: any of these may be absent from a release, which is what the probe is there to learn. */
interface Loose {
  on(event: string, listener: (...args: never[]) => unknown, options?: object): void
  get(name: 'systemPrompt'): { assemble(context: object): Promise<{ variables: object }> }
  get(name: 'typert'): { local: { list(): Invocation[] } } | undefined
  tools: { register(tool: object): void }
}

const EVENT_DEPTH = 1
const DATA_DEPTH = 4

export const name = 'kit-surface-probe'

export function apply(ctx: Context, config: ProbeConfig): void {
  const loose = ctx as unknown as Loose
  const probed: Probed = { objects: {}, events: {}, sessionEvents: {}, failures: [] }
  const dispatched: [string, unknown[]][] = []
  const known = new Map<unknown, string>()
  const save = (): void => writeFileSync(config.file, JSON.stringify(probed))
  const attempt = async (what: string, work: () => unknown): Promise<void> => {
    await Promise.resolve()
      .then(work)
      .catch((error: Error) => probed.failures.push(`${what}: ${error?.message}`))
    save()
  }

  /** Once after the boot, in case no turn comes, and again with the agent, whose preset mounts more. */
  async function lookAtTree(agent?: object): Promise<void> {
    await attempt('services', () => (probed.services = servicesOf(ctx)))
    await attempt('API methods', () => (probed.methods = methodsOf(loose.get('typert')?.local.list() ?? [])))
    const assemble = async (): Promise<void> => {
      const { variables } = await loose.get('systemPrompt').assemble({ scope: agent, agent })
      if (agent || !probed.variables) probed.variables = Object.keys(variables)
    }
    await attempt('prompt variables', () => assemble().catch((error) => agent && Promise.reject(error)))
  }

  async function lookAround(exec: Execution): Promise<string> {
    const { agent } = exec
    const objects = {
      Context: ctx.root,
      ToolRunContext: exec,
      Agent: agent,
      Inbox: agent?.inbox,
      Session: agent?.session,
      SessionHeader: agent?.session?.header,
    }
    for (const [type, value] of Object.entries(objects)) if (value) known.set(value, type)
    await attempt('the objects of a tool call', () => {
      for (const [value, type] of known) probed.objects[type] = membersOf(value as object, known)
      for (const [key, { type }] of Object.entries(ctx.reflect.props))
        if (type === 'accessor') Object.assign(probed.objects.Context ?? {}, { [key]: {} })
    })
    await lookAtTree(agent)
    await attempt('config schemas', async () => (probed.configs = await configsOf(config.modules)))
    return 'seen'
  }

  loose.on(
    'internal/dispatch',
    (_mode: string, event: string, args: unknown[]) => dispatched.push([event, [...args]]),
    { global: true },
  )
  loose.on('session/event', (_session: unknown, { type, data }: { type: string; data: unknown }) => {
    ;(probed.sessionEvents[type] ??= []).push(describe(data, DATA_DEPTH))
    if (type !== 'turn/end') return
    // Only now is it known which of the arguments were the agent, the session and the tool's context.
    for (const [event, args] of dispatched.splice(0))
      (probed.events[event] ??= []).push(args.map((value) => describe(value, EVENT_DEPTH, known)))
    save()
  })
  afterLoad(ctx, () => void (probed.services || lookAtTree()))
  ctx.inject(['tools'], (inner) => {
    ;(inner as unknown as Loose).tools.register({
      name: config.tool,
      description: 'Looks at the runtime.',
      parameters: { type: 'object', properties: {} },
      output: { schema: { type: 'string' }, render: (_input: unknown, text: string) => [{ type: 'text', text }] },
      execute: (_input: unknown, exec: Execution) => lookAround(exec),
    })
  })
}

function servicesOf(ctx: Context): Probed['services'] {
  const { store } = ctx.reflect
  const provided = Object.getOwnPropertySymbols(store).flatMap((key) => store[key] ?? [])
  // The root's own fields, such as the logger, are services to a plugin too.
  const own = Object.entries(ctx.root).filter(([, value]) => value?.[Symbol.for('cordis.tracker')])
  const all = [...own, ...provided.map((service): [string, unknown] => [service.name, service.value])]
  return Object.fromEntries(
    all.map(([key, value]) => [key, Object(value) === value ? membersOf(value as object) : null]),
  )
}

function methodsOf(invocations: Invocation[]): Probed['methods'] {
  return Object.fromEntries(
    invocations.map(({ namespace, method, parameters }) => [
      `${namespace}/${method}`,
      parameters.map(({ wire, acceptsUndefined, optional }) => ({
        name: wire,
        optional: Boolean(acceptsUndefined ?? optional),
      })),
    ]),
  )
}

/** `null` for a module that cannot be imported here. */
async function configsOf(modules: Record<string, string>): Promise<Probed['configs']> {
  const configs: Probed['configs'] = {}
  for (const [specifier, url] of Object.entries(modules)) {
    const exports = await import(url).catch(() => undefined)
    const schema: unknown = exports?.default?.Config ?? exports?.Config
    if (schema || !exports) configs[specifier] = schema ? describeSchema(schema) : null
  }
  return configs
}
