// The service that runs plugins which are written during a session, called as its tools and its page call it.
import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Desk, startDesks } from '../../support/trials/desk.ts'
import { INSIDE, inside } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export interface Defined {
  pluginId: string
  packageId: string
}

export interface Answer extends Defined {
  ok: boolean
  accepted?: boolean
  reason?: string
  code?: string
  status?: string
  message?: string
  value?: unknown
  wasRunning?: boolean
  waitingFor?: string[]
  pluginRunId: string
}

export interface Listed extends Pick<Defined, 'pluginId'> {
  agentId: string
  packages: Record<string, unknown>[]
  currentPackageId?: string
  nextPackageId?: string
  activeRun?: { packageId: string; pluginRunId: string }
  latestRun?: { status: string; approvalRequestId: string; host: { status: string }; client: { status: string } }
}

/** Stands for the session's agent among the arguments of `ask`. */
export const AGENT = '<agent>'

const row = (id: string, name = id): { id: string; name: string } => ({ id, name: `@deepseek-ai/dsh-${name}` })

export const runnerTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: ['commands', 'timer'],
    patches: [
      INSIDE,
      insert(
        row('cordis-host-runner'),
        row('tool-cordis'),
        pluginRow('plugins/shapes', { name: 'Hull' }),
        ...line.pick({ '0.2': [row('inspect-providers', 'tool-cordis/host')], '0.1': [] }),
      ),
    ],
  }),
  needs: ['web'],
  async start(context) {
    // A plugin's failure wakes the model.
    context.dsh.model.script(() => 'Done.')
    return startDesks(context)
  },
})

/** Calls a method of the runner. What it throws comes as a `message`. */
export function ask<Value = Answer>(desk: Desk, method: string, ...args: unknown[]): Promise<Value> {
  return inside(
    desk,
    async ({ ctx, agent }, call) => {
      const values = call.args.map((value) => (value === call.marker ? agent : value))
      try {
        const answer: unknown = await ctx.get('dynamicCordisRunner')[call.method](...values)
        return JSON.parse(JSON.stringify(answer, (key, value) => (key === 'fiber' ? undefined : value)))
      } catch (error) {
        return { ok: false, message: (error as Error).message }
      }
    },
    { method, args, marker: AGENT },
  )
}

export function define(desk: Desk, host: string | undefined, fields: object = {}): Promise<Answer> {
  const plugin = { kind: 'new', idPrefix: 'tide' }
  const request = { sessionId: desk.sessionId, name: 'Tide', purpose: 'Tells.', plugin, code: { host } }
  return ask(desk, 'define', { ...request, ...fields })
}

export function run(desk: Desk, { pluginId, packageId }: Defined, mode = 'run'): Promise<Answer> {
  return ask(desk, 'run', AGENT, pluginId, packageId, mode)
}

export async function listed(desk: Desk, { pluginId }: Defined): Promise<Listed | undefined> {
  return (await ask<Listed[]>(desk, 'inventory')).find((plugin) => plugin.pluginId === pluginId)
}

export function verdict({ ok, reason, code }: Answer): string {
  return ok ? 'ok' : (reason ?? code ?? 'thrown')
}

/** Runs this code as the body of a plugin's `apply`, and gives what it returns. `tried` turns an error into its message. */
export async function evaluate<Value>(desk: Desk, body: string, inject: string[] = []): Promise<Value> {
  const plugin = await define(
    desk,
    `const tried = (work) => { try { work(); return 'ok' } catch (error) { return error.message } }
    return { inject: ${JSON.stringify(inject)}, apply(ctx) { harness.handle('go', async () => { ${body} }) } }`,
  )
  const started = await run(desk, plugin)
  const { ok, value, message } = await ask(desk, 'invoke', plugin.pluginId, started.pluginRunId, 'go', null)
  await ask(desk, 'undefine', AGENT, plugin.pluginId)
  if (!ok) throw new Error(plugin.message ?? started.message ?? message)
  return value as Value
}
