import type { ModelImage, ModelMessage, OfferedTool } from '../request.ts'
import { checkSchema } from '../strict/tools.ts'
import { imageAt, uploadedImage, withImages } from './images.ts'
import { asList, asObject, asText, isContent, parseOr, textOf } from './json.ts'
import type { Complain, Json, Prompt, Reading, RequestFormat, ToolChange } from './types.ts'

export const chatRequest: RequestFormat = { readPrompt, readTool, longestToolName: 64 }

const OPENAI_MODEL = /^(?:openai\/|ft:)?(?:gpt|chatgpt|o\d)/i
const USER_PARTS = ['text', 'image_url', 'file', 'input_audio']
const OTHER_PARTS = ['text', 'refusal']

function readPrompt(body: Json, reading: Reading): Prompt {
  const { complain, isFromDsh } = reading
  // DeepSeek does not know this role. DSH's general adapter sends it to whom it takes for OpenAI.
  const knowsDeveloper = isFromDsh || OPENAI_MODEL.test(asText(body.model))
  let system: string[] = []
  const messages: ModelMessage[] = []
  const toolChanges: ToolChange[] = []
  let followsSystem = false
  for (const [index, entry] of asList(body.messages).entries()) {
    const place = `messages[${index}]`
    const message = asObject(entry)
    const { role } = message
    const text = textOf(message.content, '\n')
    if (role === 'tool' && followsSystem)
      complain(`${place}: a tool result must directly follow its call.`, 'tool-pairing')
    if (role === 'developer' && !knowsDeveloper) {
      complain(`${place}.role must be "system" here: only OpenAI's models, such as gpt-5, know "developer".`)
    }
    followsSystem = role === 'system' || role === 'developer'
    if (followsSystem) {
      // DSH sends each later prompt whole. Other clients add to theirs.
      if (text) system = isFromDsh && messages.length > 0 ? [text] : [...system, text]
      for (const [position, tool] of asList(message.tools).entries()) {
        const definition = readTool(asObject(tool), `${place}.tools[${position}]`, complain)
        toolChanges.push({ name: definition.name, isOffered: true, definition })
      }
    } else if (role === 'user') messages.push(withImages({ role, text }, imagesIn(message.content, place, reading)))
    else if (role === 'tool') messages.push({ role, text, callId: asText(message.tool_call_id) })
    else if (role === 'assistant') messages.push(readAssistant(message, text, place, complain))
    else complain(`${place}.role must be "system", "user", "assistant" or "tool".`)
    checkContent(message, place, complain)
  }
  return { system: system.join('\n\n'), messages, toolChanges }
}

function checkContent({ role, content, tool_calls: calls, tools }: Json, place: string, complain: Complain): void {
  if (!isContent(content) && (content || !(calls ?? tools))) {
    complain(`${place}.content must be text or a list of parts${role === 'assistant' ? ', unless it has calls' : ''}.`)
  }
  const known = role === 'user' ? USER_PARTS : OTHER_PARTS
  for (const [index, part] of asList(content).entries()) {
    const { type, text } = asObject(part)
    if (!known.includes(asText(type))) complain(`${place}.content[${index}].type must be one of ${known.join(', ')}.`)
    if (type === 'text' && typeof text !== 'string') complain(`${place}.content[${index}].text must be text.`)
  }
}

function imagesIn(content: unknown, message: string, reading: Reading): ModelImage[] {
  return asList(content).flatMap((entry, index) => {
    const part = asObject(entry)
    const place = `${message}.content[${index}]`
    if (part.type === 'image_url') return imageAt(asObject(part.image_url).url, place, reading)
    const id = part.type === 'file' && (part.file_id ?? asObject(part.file).file_id)
    const file = id ? uploadedImage(id, place, reading) : undefined
    return file && (file.mediaType?.startsWith('image/') ?? true) ? file : []
  })
}

function readAssistant(sent: Json, text: string, place: string, complain: Complain): ModelMessage {
  const message: ModelMessage = { role: 'assistant', text }
  if (typeof sent.reasoning_content === 'string') message.reasoning = sent.reasoning_content
  const calls = asList(sent.tool_calls).map((entry, index) => {
    const call = asObject(entry)
    const { name, input, arguments: raw = input } = asObject(call.function ?? call.custom)
    if (!asText(call.id) || !asText(call.type) || !asText(name) || typeof raw !== 'string') {
      complain(`${place}.tool_calls[${index}] needs an "id", a "type", a function's "name", and "arguments" as text.`)
    }
    return { id: asText(call.id), tool: asText(name), input: parseOr(asText(raw), raw) }
  })
  if (calls.length > 0) message.calls = calls
  else if (sent.tool_calls) complain(`${place}.tool_calls must list at least one call, or be left out.`)
  return message
}

function readTool(tool: Json, place: string, complain: Complain): OfferedTool {
  if (tool.type !== 'function' && tool.type !== 'custom') complain(`${place}.type must be "function".`)
  const { name, description, parameters } = asObject(tool.type === 'custom' ? tool.custom : tool.function)
  // Leaving `parameters` out is how this API declares a function that takes none.
  if (parameters !== undefined) checkSchema(parameters, `${place}.function.parameters`, name, complain)
  return { name: asText(name), description: asText(description), inputSchema: parameters }
}
