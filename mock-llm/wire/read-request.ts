import { isFromDsh, SESSION_HEADER } from '../conversation/dsh.ts'
import type { ModelRequest, OfferedTool, Wire } from '../request.ts'
import { chatRequest } from './chat-request.ts'
import { HIDDEN, isCredentialName, type RawHeaders, safeHeaders } from './credentials.ts'
import { asList, asObject, asText } from './json.ts'
import { KnownTools, type ToolList } from './known-tools.ts'
import { messagesRequest } from './messages-request.ts'
import type { Route } from './routes.ts'
import { checkFields } from '../strict/fields.ts'
import { checkText } from '../strict/text.ts'
import { checkToolChoice, checkToolNames, pairResults } from '../strict/tools.ts'
import type { Complain, Json, Reading, RequestFormat, ToolChange } from './types.ts'

const FORMATS: Record<Wire, RequestFormat> = { messages: messagesRequest, chat: chatRequest }
const KNOWN_TOOLS: Record<Wire, KnownTools> = {
  messages: new KnownTools((sent) => readTools(sent, messagesRequest)),
  chat: new KnownTools((sent) => readTools(sent, chatRequest)),
}
const OWN_FIELDS = new Set(['model', 'messages', 'system', 'tools', 'stream', 'max_tokens', '__proto__'])

export interface ReadRequest {
  /** Its `number`, `kind` and `user` are yet to be filled in. */
  request: ModelRequest
  /** The first thing in it that a provider would refuse. */
  complaint: string | undefined
}

/** Turns a body of either wire into the one neutral shape. Throws a `SyntaxError` if it is not JSON. */
export function readRequest(
  route: Route,
  rawHeaders: RawHeaders,
  bytes: Buffer,
  uploads: Reading['uploads'],
): ReadRequest {
  const { body, text, list } = KNOWN_TOOLS[route.wire].parse(bytes)
  let complaint: string | undefined
  const complain: Complain = (problem) => void (complaint ??= problem)

  checkText(bytes, text, body, complain)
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
    tools: offeredTools(list, toolChanges, complain),
    results: sinceAssistant.filter(({ role }) => role === 'tool'),
  }
  checkFields(body, request, complain)
  if (route.wire === 'messages' && !route.countsTokens && request.maxTokens === undefined) {
    complain('"max_tokens" is required.')
  }
  checkToolChoice(body.tool_choice, request, complain)
  return { request, complaint: complaint ?? list.complaint }
}

function readTools(sent: unknown, format: RequestFormat): ToolList {
  let complaint: string | undefined
  const complain: Complain = (problem) => void (complaint ??= problem)
  if (!Array.isArray(sent ?? [])) complain('"tools" must be a list.')
  const tools = asList(sent).map((tool, index) => format.readTool(asObject(tool), `tools[${index}]`, complain))
  checkToolNames(tools, format.longestToolName, complain)
  // With the provider's tool search, the model finds deferred tools by itself.
  const canSearch = tools.some(({ name }) => name.startsWith('tool_search_tool'))
  const deferred = canSearch ? [] : tools.filter((_, index) => asObject(asList(sent)[index]).defer_loading === true)
  return { tools, deferred: deferred.map(({ name }) => name), complaint }
}

/** The tools that the model may call at the end of the history. */
function offeredTools({ tools, deferred }: ToolList, changes: ToolChange[], complain: Complain): OfferedTool[] {
  if (deferred.length === 0 && changes.length === 0) return [...tools]
  const declared = new Map(tools.map((tool) => [tool.name, tool]))
  const withheld = new Set(deferred)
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
