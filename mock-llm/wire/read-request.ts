import { isFromDsh, SESSION_HEADER } from '../conversation/dsh.ts'
import type { ModelRequest, OfferedTool, ToolRule, Wire } from '../request.ts'
import { chatRequest } from './chat-request.ts'
import { HIDDEN, isCredentialName, type RawHeaders, safeHeaders } from './credentials.ts'
import { asList, asObject, asText } from './json.ts'
import { KnownTool, KnownTools } from './known-tools.ts'
import { messagesRequest } from './messages-request.ts'
import type { Route } from './routes.ts'
import { checkFields } from '../strict/fields.ts'
import { checkText } from '../strict/text.ts'
import { checkToolChoice, checkToolNames, pairResults } from '../strict/tools.ts'
import type { Complain, Json, Reading, RequestFormat, ToolChange } from './types.ts'

const FORMATS: Record<Wire, RequestFormat> = { messages: messagesRequest, chat: chatRequest }
const KNOWN_TOOLS: Record<Wire, KnownTools> = { messages: new KnownTools(), chat: new KnownTools() }
const OWN_FIELDS = new Set(['model', 'messages', 'system', 'tools', 'stream', 'max_tokens', '__proto__'])

export interface ReadRequest {
  /** Its `number`, `kind` and `user` are yet to be filled in. */
  request: ModelRequest
  /** The first thing in it that a provider would refuse. */
  complaint: { problem: string; rule?: ToolRule } | undefined
}

/** Turns a body of either wire into the one neutral shape. Throws a `SyntaxError` if it is not JSON. */
export function readRequest(
  route: Route,
  rawHeaders: RawHeaders,
  bytes: Buffer,
  uploads: Reading['uploads'],
): ReadRequest {
  const { body, json } = KNOWN_TOOLS[route.wire].parse(bytes)
  let complaint: ReadRequest['complaint']
  const complain: Complain = (problem, rule) => void (complaint ??= { problem, rule })

  checkText(bytes, json, body, complain)
  if (asList(body.messages).length === 0) complain('"messages" must be a list of at least one message.')
  const fromDsh = isFromDsh(rawHeaders)
  const reading = { complain, uploads, isFromDsh: fromDsh, mayHaveNewBlocks: fromDsh || 'anthropic-beta' in rawHeaders }
  const { system, messages, toolChanges } = FORMATS[route.wire].readPrompt(body, reading)
  pairResults(messages, complain)
  const headers = safeHeaders(rawHeaders)
  const maxTokens = body.max_tokens ?? body.max_completion_tokens
  const sinceAssistant = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  const request: ModelRequest = {
    number: 0,
    wire: route.wire,
    kind: 'turn',
    path: route.path,
    prefix: route.prefix,
    headers,
    model: asText(body.model),
    maxTokens: typeof maxTokens === 'number' ? maxTokens : undefined,
    stream: body.stream === true,
    params: paramsOf(body),
    session: headers[SESSION_HEADER] || undefined,
    system,
    user: '',
    messages,
    tools: offeredTools(readTools(body.tools, route.wire, complain), asList(body.tools), toolChanges, complain),
    results: sinceAssistant.filter(({ role }) => role === 'tool'),
  }
  checkFields(body, request, complain)
  if (route.wire === 'messages' && !route.countsTokens && request.maxTokens === undefined) {
    complain('"max_tokens" is required.')
  }
  checkToolChoice(body.tool_choice, request, complain)
  return { request, complaint }
}

function readTools(list: unknown, wire: Wire, complain: Complain): OfferedTool[] {
  if (!Array.isArray(list ?? [])) complain('"tools" must be a list.')
  const sent = asList(list)
  const { readTool, longestToolName } = FORMATS[wire]
  let isSound = true
  const note: Complain = (problem, rule) => {
    isSound = false
    complain(problem, rule)
  }
  const tools = sent.map((entry, index) =>
    entry instanceof KnownTool ? entry.tool : readTool(asObject(entry), `tools[${index}]`, note),
  )
  checkToolNames(tools, longestToolName, note)
  if (isSound && !sent.every((entry) => entry instanceof KnownTool)) KNOWN_TOOLS[wire].offer(sent, tools)
  return tools
}

/** The tools that the model may call at the end of the history. */
function offeredTools(tools: OfferedTool[], sent: unknown[], changes: ToolChange[], complain: Complain): OfferedTool[] {
  const deferred = tools.filter((_, index) => asObject(sent[index]).defer_loading === true).map(({ name }) => name)
  if (deferred.length === 0 && changes.length === 0) return tools
  // With the provider's tool search, the model finds deferred tools by itself.
  const canSearch = tools.some(({ name }) => name.startsWith('tool_search_tool'))
  const declared = new Map(tools.map((tool) => [tool.name, tool]))
  const withheld = new Set(canSearch ? [] : deferred)
  for (const { name, isOffered, definition } of changes) {
    if (definition) declared.set(name, definition)
    else if (isOffered && !declared.has(name)) complain(`The history adds the tool "${name}", which "tools" lacks.`)
    if (isOffered) withheld.delete(name)
    else withheld.add(name)
  }
  return [...declared.values()].filter(({ name }) => !withheld.has(name))
}

function paramsOf(body: Json): Json {
  const params: Json = {}
  for (const name in body) {
    if (OWN_FIELDS.has(name)) continue
    params[name] = typeof body[name] === 'string' && isCredentialName(name) ? HIDDEN : body[name]
  }
  return params
}
