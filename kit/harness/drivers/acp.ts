import { Readable, Writable } from 'node:stream'
import type { Instance } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import type { Child } from '../../process/child.ts'

type Message = Record<string, unknown>

/** The official client's connection, as far as DSH serves it. */
export interface AcpConnection {
  initialize(params: Message): Promise<Message>
  newSession(params: Message): Promise<{ sessionId: string }>
  loadSession(params: Message): Promise<Message>
  listSessions(params: Message): Promise<{ sessions: { sessionId: string; cwd: string }[] }>
  resumeSession(params: Message): Promise<Message>
  closeSession(params: Message): Promise<Message>
  prompt(params: Message): Promise<{ stopReason: string }>
  cancel(params: Message): Promise<void>
}

interface AcpModule {
  PROTOCOL_VERSION: number
  ClientSideConnection: new (client: () => object, stream: unknown) => AcpConnection
  ndJsonStream(output: unknown, input: unknown): unknown
}

export interface AcpPermissionRequest extends Message {
  options: { optionId: string; kind: string }[]
}

/** DSH behind the official ACP client, initialized. */
export interface AcpDriver {
  readonly connection: AcpConnection
  readonly process: Child
  /** The answer to `initialize`. */
  readonly hello: Message
  /** Each `session/update` so far. */
  readonly updates: { sessionId: string; update: Message }[]
  readonly permissionRequests: AcpPermissionRequest[]
  /** Which kind of option the client picks when asked for permission. */
  answer: 'allow_once' | 'reject_once'
  newSession(): Promise<string>
  /** Gives the stop reason. The protocol's own errors pass through. */
  prompt(sessionId: string, text: string): Promise<string>
}

export async function startAcp(instance: Instance, launch: Launch): Promise<AcpDriver> {
  const acp = await instance.runtime.import<AcpModule>('@agentclientprotocol/sdk', '@deepseek-ai/dsh-acp')
  const plan = instance.planBoot(instance.compose(launch, 'acp'), [], launch)
  const child = instance.spawn(plan, { stdin: true })
  const client = {
    sessionUpdate: async (update: AcpDriver['updates'][number]): Promise<void> => void driver.updates.push(update),
    async requestPermission(request: AcpPermissionRequest): Promise<Message> {
      driver.permissionRequests.push(request)
      const optionId = request.options.find(({ kind }) => kind === driver.answer)?.optionId
      // The protocol has no "selected" without an option.
      return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } }
    },
  }
  const connection = new acp.ClientSideConnection(
    () => client,
    acp.ndJsonStream(Writable.toWeb(child.raw.stdin), Readable.toWeb(child.raw.stdout)),
  )
  // A stock server answers before slower rows have loaded, so a first prompt could miss a tool.
  await child.until('the boot', () => plan.reports().some(({ type }) => type === 'rows'))
  // The client's own error for a failed boot would hide the cause, which is on stderr.
  const hello = connection.initialize({ protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} })
  const answered = hello.catch((error: Error) =>
    'code' in error ? Promise.reject(error) : new Promise<never>(() => {}),
  )

  const driver: AcpDriver = {
    connection,
    process: child,
    hello: await child.during('an answer to initialize', answered),
    updates: [],
    permissionRequests: [],
    answer: 'reject_once',
    newSession: async () =>
      (await child.during('a session', connection.newSession({ cwd: plan.command.cwd, mcpServers: [] }))).sessionId,
    prompt: async (sessionId, text) =>
      (await child.during('the turn', connection.prompt({ sessionId, prompt: [{ type: 'text', text }] }))).stopReason,
  }
  return driver
}
