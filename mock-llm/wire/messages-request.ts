import { continues } from '../conversation/dsh.ts'
import type { ModelMessage, OfferedTool } from '../request.ts'
import { asList, asObject, asText, blocksOf, textOf } from './json.ts'
import { checkSchema } from './strict.ts'
import type { Complain, Json, Prompt, RequestFormat, ToolChange } from './types.ts'

export const messagesRequest: RequestFormat = { readPrompt, readTool, longestToolName: 128 }

function readPrompt(body: Json, complain: Complain): Prompt {
  let system = textOf(body.system, '\n\n')
  const messages: ModelMessage[] = []
  const toolChanges: ToolChange[] = []
  for (const [index, entry] of asList(body.messages).entries()) {
    const { role, content } = asObject(entry)
    if (role === 'user') for (const message of readUser(blocksOf(content))) messages.push(message)
    else if (role === 'assistant') messages.push(readAssistant(blocksOf(content)))
    else if (role === 'system') {
      // DSH 0.2 leaves `system` as it first was, and sends each later prompt whole, in the history.
      system = textOf(content, '\n\n') || system
      toolChanges.push(...readToolChanges(blocksOf(content), `messages[${index}].content`, complain))
    } else complain(`messages[${index}].role must be "user" or "assistant".`)
  }
  return { system, messages, toolChanges }
}

function readToolChanges(blocks: Json[], place: string, complain: Complain): ToolChange[] {
  return blocks.flatMap(({ type, tool }, index) => {
    if (type !== 'tool_addition' && type !== 'tool_removal') return []
    const { name, definition: sent } = asObject(tool)
    const definition = sent ? readTool(asObject(sent), `${place}[${index}].tool.definition`, complain) : undefined
    return { name: definition?.name ?? asText(name), isOffered: type === 'tool_addition', definition }
  })
}

/** Clients merge neighbouring user messages into the blocks of one, so each block becomes a message again. */
function readUser(blocks: Json[]): ModelMessage[] {
  const messages: ModelMessage[] = []
  for (const block of blocks) {
    if (block.type === 'tool_result') {
      const callId = asText(block.tool_use_id)
      messages.push({ role: 'tool', text: textOf(block.content, '\n'), callId, isError: block.is_error === true })
    } else if (block.type === 'text') {
      const text = asText(block.text)
      const previous = messages.at(-1)
      if (previous?.role === 'user' && continues(previous.text, text)) previous.text += text
      else messages.push({ role: 'user', text })
    }
  }
  return messages.length > 0 ? messages : [{ role: 'user', text: '' }]
}

function readAssistant(blocks: Json[]): ModelMessage {
  const message: ModelMessage = { role: 'assistant', text: '' }
  for (const block of blocks) {
    if (block.type === 'text') message.text += asText(block.text)
    else if (block.type === 'thinking') message.reasoning = (message.reasoning ?? '') + asText(block.thinking)
    else if (block.type === 'tool_use') {
      message.calls ??= []
      message.calls.push({ id: asText(block.id), tool: asText(block.name), input: block.input })
    }
  }
  return message
}

function readTool(tool: Json, place: string, complain: Complain): OfferedTool {
  // The provider's own tools, such as web search, have a versioned type, no schema, and sometimes no name.
  const isProvidersOwn = typeof tool.type === 'string' && tool.type !== 'custom'
  if (!isProvidersOwn) checkSchema(tool.input_schema, `${place}.input_schema`, tool.name, complain)
  const name = asText(isProvidersOwn ? (tool.name ?? tool.type) : tool.name)
  return { name, description: asText(tool.description), inputSchema: tool.input_schema }
}
