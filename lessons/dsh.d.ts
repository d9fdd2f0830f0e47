/* oxlint-disable max-lines -- one file, so that a course has one thing to copy */
// Types for the part of DSH 0.2.1's plugin API that this course uses. DSH's wheel ships none, and those that npm has
// for 0.1 describe calls that are gone. So the kit wrote these, and a test of the kit's finds each export, service and
// method in the running DSH. They are far from complete: plugin-api.md says where to look for the rest.

declare module '@deepseek-ai/cordis' {
  /** Each event's listener. A plugin adds its own by augmenting this interface, and `Context` for a service. */
  export interface Events {}

  export interface Context {
    on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend?: boolean }): () => void
    once<Name extends keyof Events>(name: Name, listener: Events[Name]): () => void
    /** Runs `setUp` now, and what it returns on unload. */
    effect(setUp: () => () => unknown): () => void
    provide(name: string, service: unknown): () => void
    /** A service that you can do without. */
    get<Name extends keyof Context>(name: Name): Context[Name] | undefined
    /** Runs `apply` while these services exist. */
    inject(services: string[], apply: (ctx: Context) => void): void
    logger: Logger
  }

  export interface Logger {
    info(...parts: unknown[]): void
    warn(...parts: unknown[]): void
    error(...parts: unknown[]): void
    exporter(exporter: { levels?: { default: number }; export(line: { type: string; args: unknown[] }): unknown }): void
  }

  export class Service {
    constructor(ctx: Context, name: string)
    protected ctx: Context
  }
}

declare module '@deepseek-ai/cordis-plugin-loader' {
  module '@deepseek-ai/cordis' {
    interface Context {
      loader: Loader
    }
  }

  export interface Loader {
    /** Resolves once every row has had its chance to load. Never await it in `apply`. */
    await(): Promise<void>
  }
}

declare module '@deepseek-ai/schemastery' {
  interface Schema<Value = unknown> {
    default(value: Value): Schema<Value>
    required(): Schema<Value>
    description(text: string): Schema<Value>
    min(least: number): Schema<Value>
    max(most: number): Schema<Value>
    /** `secret`: the value is stored, and never sent back to the page. */
    role(role: 'secret'): Schema<Value>
    /** Makes the field a setting, which the user can change while DSH runs. */
    volatile(): Schema<Volatile<Value>>
  }

  export interface Volatile<Value> {
    get(): Value
  }

  const Schema: {
    string(): Schema<string>
    number(): Schema<number>
    /** A whole number from 0 up. */
    natural(): Schema<number>
    boolean(): Schema<boolean>
    dict<Item>(item: Schema<Item>): Schema<Record<string, Item>>
    array<Item>(item: Schema<Item>): Schema<Item[]>
    union<const Choice extends string>(choices: readonly Choice[]): Schema<Choice>
    object<Fields>(fields: { [Key in keyof Fields]: Schema<Fields[Key]> }): Schema<Fields>
  }
  export default Schema
}

declare module '@deepseek-ai/dsh-llm' {
  module '@deepseek-ai/cordis' {
    interface Context {
      llm: LlmRuntime
    }
  }

  export type ToolCallBlock = { type: 'tool-call'; id: string; name: string; arguments: string }
  export type ContentBlock = { type: 'text'; text: string } | { type: 'reasoning'; text: string } | ToolCallBlock

  interface BaseMessage {
    id: string
    content: ContentBlock[]
    source: { kind: string }
  }
  export type UserMessage = BaseMessage & { role: 'user' }
  export type AssistantMessage = BaseMessage & { role: 'assistant' }
  export type ToolMessage = BaseMessage & { role: 'tool'; toolCallId: string; isError?: boolean }
  export type Message = UserMessage | AssistantMessage | ToolMessage | (BaseMessage & { role: 'system' })

  export interface TokenUsage {
    inputTokens: number
    outputTokens: number
    cacheReadTokens?: number
  }

  export interface ToolSchema {
    name: string
    description: string
    parameters: object
  }

  export interface GenerateOptions {
    provider: string
    model: string
    messages: Message[]
    tools?: ToolSchema[]
    signal?: AbortSignal
  }

  export type StreamChunk =
    | { type: 'block-start'; index: number; blockType: ContentBlock['type'] }
    | { type: 'text-delta'; index: number; text: string }
    | { type: 'tool-call-delta'; index: number; id: string; name: string; argumentsDelta: string }
    | { type: 'block-end'; index: number; block: ContentBlock }
    | { type: 'usage'; usage: TokenUsage }
    | { type: 'finish'; reason: { kind: 'stop' | 'tool-calls' | 'max-tokens' } }

  export interface ModelInfo {
    provider: string
    id: string
    name: string
  }

  export class LlmAdapter {
    stream(options: GenerateOptions): AsyncIterable<StreamChunk>
    listModels(provider: string): Promise<ModelInfo[]>
  }

  export class LlmError extends Error {
    constructor(message: string, code: string, options?: { status?: number; cause?: unknown })
    readonly code: string
  }

  export interface LlmRuntime {
    registerAdapter(providers: string[], adapter: LlmAdapter): () => void
    listModels(provider: string): Promise<ModelInfo[]>
  }

  export function createUserMessage(message: Pick<UserMessage, 'content' | 'source'>): UserMessage
}

declare module '@deepseek-ai/dsh-session' {
  import type { AssistantMessage, TokenUsage, ToolMessage, UserMessage } from '@deepseek-ai/dsh-llm'

  module '@deepseek-ai/cordis' {
    interface Context {
      sessions: Sessions
    }
    interface Events {
      'session/event'(session: Session, event: SessionEvent): unknown
    }
  }

  export type SessionId = string & { readonly brand: 'SessionId' }
  export function SessionId(id: string): SessionId

  export type TurnEndReason =
    | { kind: 'error'; error: { code: string; message: string } }
    | { kind: 'completed' | 'aborted' | 'blocked' | 'max-tokens' | 'interrupted' | 'forked' }

  /** The `data` of each type of event. A log has more types than these. */
  export interface SessionEventMap {
    'turn/start': { turn: number }
    'step/start': { turn: number; step: number }
    'user/message': UserMessage
    'assistant/message': { turn: number; step: number; message: AssistantMessage; usage?: TokenUsage }
    'tool/call': { turn: number; callId: string; name: string; arguments: string }
    'tool/result': { turn: number; message: ToolMessage }
    'llm/retry': { delayMs: number }
    'step/end': { turn: number; step: number }
    'turn/end': { turn: number; reason: TurnEndReason }
  }

  export type SessionEvent = {
    [Type in keyof SessionEventMap]: { type: Type; seq: number; time: number; data: SessionEventMap[Type] }
  }[keyof SessionEventMap]

  export interface Session {
    readonly id: SessionId
    readonly header: { cwd?: string; parentSession?: SessionId }
    /** The `seq` that the next event will get. */
    readonly seq: number
    snapshotEvents(fromSeq?: number): readonly SessionEvent[]
  }

  export interface Sessions {
    flush(session: Session): Promise<void>
  }
}

declare module '@deepseek-ai/dsh-session-persistence' {
  module '@deepseek-ai/cordis' {
    interface Context {
      sessionPersistence: SessionPersistence
    }
  }

  export interface SessionPersistence {
    /** `undefined` for a session that is not stored. */
    stat(id: string): Promise<object | undefined>
  }
}

declare module '@deepseek-ai/dsh-agent' {
  import type { Context } from '@deepseek-ai/cordis'
  import type { UserMessage } from '@deepseek-ai/dsh-llm'
  import type { Session, SessionId } from '@deepseek-ai/dsh-session'

  module '@deepseek-ai/cordis' {
    interface Context {
      agents: Agents
    }
    interface Events {
      'agent/created'(created: { agent: Agent }): unknown
      'agent/pre-step'(step: Step, next: () => Promise<StepDecision>): StepDecision | Promise<StepDecision>
    }
  }

  export type Step = { agent: Agent; turn: number; messages: UserMessage[] }
  export type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: UserMessage[] }

  export interface Agent {
    readonly id: SessionId
    /** What you register here holds for this agent alone. */
    readonly ctx: Context
    readonly session: Session
    readonly inbox: { clear(): void }
    followup(message: UserMessage): void
    cancel(cause: { kind: 'user' | 'parent' } | { kind: 'hook'; reason: string }): void
    whenIdle(): Promise<void>
  }

  type AgentSetup = { agentOptions?: { provider: string; model: string }; setup?(ctx: Context): void }
  type AgentHandle = { agent: Agent; dispose(): Promise<void> }

  export interface Agents {
    get(id: SessionId): Agent | undefined
    list(): Agent[]
    create(options: AgentSetup & { sessionId: SessionId; meta: { cwd: string } }): Promise<AgentHandle>
    resume(options: AgentSetup & { resumeSessionId: SessionId }): Promise<AgentHandle>
  }
}

declare module '@deepseek-ai/dsh-agent-default-model' {
  module '@deepseek-ai/cordis' {
    interface Context {
      agentDefaultModel: AgentDefaultModel
    }
  }

  export interface AgentDefaultModel {
    currentSelection(): { provider: string; model: string }
  }
}

declare module '@deepseek-ai/dsh-llm-retry' {}

declare module '@deepseek-ai/dsh-tools' {
  import type { Agent } from '@deepseek-ai/dsh-agent'
  import type { ContentBlock, ToolSchema, UserMessage } from '@deepseek-ai/dsh-llm'

  module '@deepseek-ai/cordis' {
    interface Context {
      tools: Tools
    }
    interface Events {
      'tools/pre-execute'(call: ToolCall, next: () => Promise<Decision>): Decision | Promise<Decision>
      'tools/execute'(call: ToolCall, next: () => Promise<ToolResult>): Promise<ToolResult>
      'tools/post-execute'(call: ToolCall, result: ToolResult, next: () => Promise<Verdict>): Promise<Verdict>
    }
  }

  /** `arguments` is what the model sent. Before `execute`, nothing has checked it. */
  export type ToolCall = { name: string; arguments: unknown; agent?: Agent; signal: AbortSignal }
  export type ToolResult = { isError: boolean; content: ContentBlock[]; value?: unknown }
  export type Decision = { kind: 'allow' } | { kind: 'deny'; reason: string } | { kind: 'ask'; reason?: string }
  export type Verdict =
    | { kind: 'accept'; content?: ContentBlock[]; value?: unknown; additionalContexts?: UserMessage[] }
    | { kind: 'block'; feedback: ContentBlock[] }

  export interface ValueSpec {
    type: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object'
    required?: true
    description?: string
    enum?: readonly string[]
    items?: ValueSpec
    properties?: Record<string, ValueSpec>
    additionalProperties?: boolean
  }

  export type ParameterSchemaSpec = Record<string, ValueSpec>

  type Scalars = { string: string; integer: number; number: number; boolean: boolean }
  type ValueOf<Spec> = Spec extends { enum: readonly (infer Choice)[] }
    ? Choice
    : Spec extends { items: infer Item }
      ? ValueOf<Item>[]
      : Spec extends { properties: infer Fields }
        ? FieldsOf<Fields>
        : Spec extends { type: infer Type extends keyof Scalars }
          ? Scalars[Type]
          : unknown
  type FieldsOf<Specs> = {
    [Key in keyof Specs as Specs[Key] extends { required: true } ? Key : never]: ValueOf<Specs[Key]>
  } & { [Key in keyof Specs as Specs[Key] extends { required: true } ? never : Key]?: ValueOf<Specs[Key]> }

  export type ToolDefinition = ToolSchema & { readonly brand: 'ToolDefinition' }

  export function defineTool<const Parameters extends ParameterSchemaSpec, const Output extends ValueSpec>(tool: {
    name: string
    description: string
    parameters: Parameters
    output: { schema: Output; render(args: FieldsOf<Parameters>, value: ValueOf<Output>): ContentBlock[] }
    isConcurrencySafe?(): boolean
    execute(args: FieldsOf<Parameters>, call: ToolCall & { concludeTurn(): void }): Promise<NoInfer<ValueOf<Output>>>
  }): ToolDefinition

  export interface Tools {
    register(tool: ToolDefinition): () => void
    /** Sees every call, and refuses it by returning a reason. */
    guard(check: (call: ToolCall) => string | undefined): () => void
    /** On an agent's own `ctx`: hides the shared tools that are not listed. */
    restrict(filter: { allow: string[] }): () => void
    schemas(): ToolSchema[]
  }
}

declare module '@deepseek-ai/dsh-system-prompt' {
  import type { ToolSchema } from '@deepseek-ai/dsh-llm'

  module '@deepseek-ai/cordis' {
    interface Context {
      systemPrompt: SystemPrompt
    }
    interface Events {
      'system-prompt/assemble'(assembly: Assembly, context: object, next: () => Promise<Assembly>): Promise<Assembly>
    }
  }

  export type Section = { name: string; order: number; text: string | (() => string); interpolate?: boolean }
  export type Assembly = { sections: { name: string; text: string }[]; tools: ToolSchema[] }

  export interface SystemPrompt {
    section(section: Section): () => void
    /** Text that arrives as a message after the task, and so leaves the system prompt as it was. */
    context(section: Section): () => void
    variable(name: string, value: () => string): () => void
  }
}

declare module '@deepseek-ai/dsh-fs' {
  module '@deepseek-ai/cordis' {
    interface Context {
      fs: FileSystem
    }
  }

  export type Target = { readonly displayPath: string }

  export interface FileSystem {
    resolve(path: string, options?: { cwd?: string }): Promise<Target>
    contains(folder: Target, target: Target): boolean
    stat(target: Target): Promise<object | undefined>
  }
}

declare module '@deepseek-ai/dsh-shell-env' {
  module '@deepseek-ai/cordis' {
    interface Context {
      shellEnv: ShellEnv
    }
  }

  type Variables = {
    name: string
    variables: Record<string, { description: string }>
    resolve(): Record<string, string>
  }

  export interface ShellEnv {
    register(variables: Variables): () => void
  }
}

declare module '@deepseek-ai/dsh-commands' {
  import type { Agent } from '@deepseek-ai/dsh-agent'

  module '@deepseek-ai/cordis' {
    interface Context {
      commands: Commands
    }
  }

  export type CommandResult = { kind: 'success'; text?: string } | { kind: 'error'; text: string }

  export interface Command {
    name: string
    description: string
    input?: { hint: string }
    handler(use: { rawInput: string; agent: Agent; signal: AbortSignal }): CommandResult | Promise<CommandResult>
  }

  export interface Commands {
    register(command: Command): () => void
  }
}

declare module '@deepseek-ai/dsh-subagent' {
  import type { Agent } from '@deepseek-ai/dsh-agent'
  import type { ContentBlock } from '@deepseek-ai/dsh-llm'
  import type { SessionEvent, SessionId } from '@deepseek-ai/dsh-session'

  module '@deepseek-ai/cordis' {
    interface Context {
      subagents: SubagentRuntime
    }
    interface Events {
      'subagent/start'(run: Run): unknown
      'subagent/end'(run: Run & { stopReason: StopReason; lastAssistantMessage?: ContentBlock[] }): unknown
    }
  }

  export type Run = { id: SessionId; provider: string }
  export type StopReason = 'completed' | 'aborted' | 'error' | 'max-tokens' | 'refusal'
  export type Authority = { kind: 'ancestor'; agent: Agent } | { kind: 'user'; parentSessionId: SessionId }

  export interface ActivationSpec {
    provider: string
    label: string
    request: { prompt: ContentBlock[]; parent: Agent; maxDepth?: number; agentPreset?: string }
    delivery: 'caller' | 'parent'
    /** It covers only the start. */
    signal: AbortSignal
    childId?: SessionId
  }

  export interface Activation {
    childId: SessionId
    result: Promise<{ output: ContentBlock[]; stopReason: StopReason }>
    dispose(): Promise<void>
  }

  export interface SubagentRuntime {
    startActivation(spec: ActivationSpec): Promise<Activation>
    sendMessage(
      sender: Agent,
      to: SessionId,
      content: ContentBlock[],
      options: { signal: AbortSignal },
    ): Promise<string>
    interrupt(id: SessionId, authority: Authority): void
    listDescendants(id: SessionId, signal?: AbortSignal): Promise<{ id: SessionId; depth: number }[]>
    drainDescendants(parents: Agent[]): Promise<void>
    getProvider(name: string): { inheritsParentContext: boolean } | undefined
  }

  export class SubagentError extends Error {
    readonly code: string
  }

  export function finalAssistantOutput(events: readonly SessionEvent[]): ContentBlock[] | undefined
}

declare module '@deepseek-ai/dsh-sdk-protocol' {
  export class JsonRpcLineTransport {
    constructor(input: NodeJS.ReadableStream, output: NodeJS.WritableStream)
    onRequest(handler: (method: string, params: Record<string, unknown>) => Promise<unknown>): void
    start(): void
    close(): void
  }
}

// An add-on, which the kit lends from an earlier release.
declare module '@deepseek-ai/dsh-webhook' {
  module '@deepseek-ai/cordis' {
    interface Context {
      webhookRuntime: WebhookRuntime
    }
  }

  export function WebhookRuleId(id: string): string

  export type Delivery = { deliveryId: string; event: { name: string; payload: unknown } }
  export type SessionRequest = Record<'workspacePath' | 'title' | 'prompt' | 'agentPreset' | 'permissionPreset', string>
  export type Rule = {
    id: string
    kind: 'github'
    run(delivery: Delivery): SessionRequest | null | Promise<SessionRequest | null>
  }

  export interface WebhookRuntime {
    register(rule: Rule): () => void
  }
}

declare module '@deepseek-ai/dsh-webhook-github' {}

// Not DSH's own, but the course takes it from the wheel, which drops its types too.
declare module '@agentclientprotocol/sdk' {
  export const PROTOCOL_VERSION: number

  export type Content = { type: 'text'; text: string } | { type: 'image' | 'audio' | 'resource' | 'resource_link' }
  export type Update =
    | { sessionUpdate: 'agent_message_chunk' | 'agent_thought_chunk' | 'user_message_chunk'; content: Content }
    | { sessionUpdate: 'tool_call' | 'tool_call_update' | 'plan' | 'usage_update' }
  export type Outcome = { outcome: 'cancelled' } | { outcome: 'selected'; optionId: string }
  export type Stream = { writable: WritableStream; readable: ReadableStream }

  export interface Client {
    sessionUpdate(notice: { sessionId: string; update: Update }): Promise<void>
    requestPermission(request: { options: { optionId: string; kind: string }[] }): Promise<{ outcome: Outcome }>
  }

  export function ndJsonStream(output: WritableStream<Uint8Array>, input: ReadableStream<Uint8Array>): Stream

  export class ClientSideConnection {
    constructor(toClient: () => Client, stream: Stream)
    initialize(request: { protocolVersion: number; clientCapabilities: object }): Promise<{ protocolVersion: number }>
    newSession(request: { cwd: string; mcpServers: object[] }): Promise<{ sessionId: string }>
    prompt(request: { sessionId: string; prompt: Content[] }): Promise<{ stopReason: string }>
  }
}
