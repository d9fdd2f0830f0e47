import type { ModelMessage, OfferedTool } from '../request.ts'
import { asList, asObject, asText, parseOr, textOf } from './json.ts'
import { checkSchema } from './strict.ts'
import type { Complain, Json, Prompt, RequestFormat, ToolChange } from './types.ts'

export const chatRequest: RequestFormat = { readPrompt, readTool, longestToolName: 64 }

function readPrompt(body: Json, complain: Complain, isFromDsh: boolean): Prompt {
  let system: string[] = []
  const toolChanges: ToolChange[] = []
  const messages: ModelMessage[] = []
  let followsSystem = false
  for (const [index, entry] of asList(body.messages).entries()) {
    const message = asObject(entry)
    const { role } = message
    const text = textOf(message.content, '\n')
    if (role === 'tool' && followsSystem) complain(`messages[${index}]: a tool result must directly follow its call.`)
    followsSystem = role === 'system' || role === 'developer'
    if (followsSystem) {
      // DSH sends each later prompt whole. Other clients add to theirs.
      if (text) system = isFromDsh && messages.length > 0 ? [text] : [...system, text]
      for (const [position, tool] of asList(message.tools).entries()) {
        const definition = readTool(asObject(tool), `messages[${index}].tools[${position}]`, complain)
        toolChanges.push({ name: definition.name, isOffered: true, definition })
      }
    } else if (role === 'user') messages.push({ role, text })
    else if (role === 'tool') messages.push({ role, text, callId: asText(message.tool_call_id) })
    else if (role === 'assistant') messages.push(readAssistant(message, text))
    else complain(`messages[${index}].role must be "system", "user", "assistant" or "tool".`)
  }
  return { system: system.join('\n\n'), messages, toolChanges }
}

function readAssistant(sent: Json, text: string): ModelMessage {
  const message: ModelMessage = { role: 'assistant', text }
  if (sent.reasoning_content) message.reasoning = asText(sent.reasoning_content)
  const calls = asList(sent.tool_calls).map((entry) => {
    const call = asObject(entry)
    const { name, arguments: raw } = asObject(call.function)
    return { id: asText(call.id), tool: asText(name), input: parseOr(asText(raw), raw) }
  })
  if (calls.length > 0) message.calls = calls
  return message
}

function readTool(tool: Json, place: string, complain: Complain): OfferedTool {
  const { name, description, parameters } = asObject(tool.type === 'custom' ? tool.custom : tool.function)
  // Leaving `parameters` out is how this API declares a function that takes none.
  if (parameters !== undefined) checkSchema(parameters, `${place}.function.parameters`, name, complain)
  return { name: asText(name), description: asText(description), inputSchema: parameters }
}
