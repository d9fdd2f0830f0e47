import { continues } from '../conversation/dsh.ts'
import type { ModelImage, ModelMessage, OfferedTool } from '../request.ts'
import { checkSchema } from '../strict/tools.ts'
import { imageAt, inlineImage, uploadedImage, withImages } from './images.ts'
import { asList, asObject, asText, blocksOf, isContent, isObject, textOf } from './json.ts'
import type { Complain, Json, Prompt, Reading, RequestFormat, ToolChange } from './types.ts'

export const messagesRequest: RequestFormat = { readPrompt, readTool, longestToolName: 128 }

/** The blocks that each place may hold. */
const BLOCKS = {
  user: /^(?:text|image|document|search_result|tool_result|container_upload)$/,
  assistant: /^(?:text|thinking|redacted_thinking|(?:\w+_)?tool_use|\w+_tool_result|container_upload|compaction)$/,
  system: /^(?:text|tool_addition|tool_removal)$/,
  'tool result': /^(?:text|image|document|search_result|tool_reference|browser_state)$/,
}

const isUnknown = (type: string): boolean => type !== '' && !Object.values(BLOCKS).some((known) => known.test(type))

function readPrompt(body: Json, reading: Reading): Prompt {
  const { complain } = reading
  let system = body.system ? textOf(checkedBlocks(body.system, 'system', 'system', reading), '\n\n') : ''
  const messages: ModelMessage[] = []
  const toolChanges: ToolChange[] = []
  const sent = asList(body.messages).map(asObject)
  for (const [index, { role, content }] of sent.entries()) {
    if (role !== 'user' && role !== 'assistant' && role !== 'system') {
      complain(`messages[${index}].role must be "user" or "assistant".`)
      continue
    }
    const place = `messages[${index}].content`
    const mayBeEmpty = role === 'system' || (role === 'assistant' && index === sent.length - 1)
    if (!mayBeEmpty && isContent(content) && content.length === 0) complain(`${place} must not be empty.`)
    const blocks = checkedBlocks(content, role, place, reading)
    if (role === 'assistant') messages.push(readAssistant(blocks, place, complain))
    else if (role === 'user') {
      if (sent[index - 1]?.role === 'system' && blocks.some(({ type }) => type === 'tool_result')) {
        complain(`${place}: a tool result must directly follow its call.`, 'tool-pairing')
      }
      for (const message of readUser(blocks, place, reading)) messages.push(message)
    } else {
      if (index === 0) complain('messages[0].role must not be "system". The first prompt goes in the field "system".')
      // DSH 0.2 leaves `system` as it first was, and sends each later prompt whole, in the history.
      system = textOf(blocks, '\n\n') || system
      for (const change of readToolChanges(blocks, place, complain)) toolChanges.push(change)
    }
  }
  return { system, messages, toolChanges }
}

function checkedBlocks(content: unknown, owner: keyof typeof BLOCKS, place: string, reading: Reading): Json[] {
  const { complain, mayHaveNewBlocks } = reading
  if (!isContent(content)) complain(`${place} must be text or a list of blocks.`)
  if (!Array.isArray(content)) return blocksOf(content)
  return content.map(asObject).map((block, index) => {
    const type = asText(block.type)
    if (!BLOCKS[owner].test(type) && !(mayHaveNewBlocks && isUnknown(type))) {
      complain(`${place}[${index}]: ${owner} content cannot hold a block of type ${JSON.stringify(type.slice(0, 80))}.`)
    }
    if (type === 'text' && asText(block.text) === '') complain(`${place}[${index}]: a text block must not be empty.`)
    return block
  })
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
function readUser(blocks: Json[], place: string, reading: Reading): ModelMessage[] {
  const messages: ModelMessage[] = []
  const leadingImages: ModelImage[] = []
  for (const [index, block] of blocks.entries()) {
    const previous = messages.at(-1)?.role === 'user' ? messages.at(-1) : undefined
    if (block.type === 'tool_result') messages.push(readResult(block, `${place}[${index}].content`, reading))
    else if (block.type === 'image') {
      const image = readImage(block, `${place}[${index}]`, reading)
      if (previous) withImages(previous, [image])
      else leadingImages.push(image)
    } else if (block.type === 'text') {
      const text = asText(block.text)
      if (previous && continues(previous.text, text)) previous.text += text
      else messages.push(withImages({ role: 'user', text }, leadingImages.splice(0)))
    }
  }
  if (messages.length === 0 || leadingImages.length > 0) {
    messages.push(withImages({ role: 'user', text: '' }, leadingImages))
  }
  return messages
}

function readResult(result: Json, place: string, reading: Reading): ModelMessage {
  const blocks = checkedBlocks(result.content ?? '', 'tool result', place, reading)
  const images = blocks.flatMap((block, index) =>
    block.type === 'image' ? readImage(block, `${place}[${index}]`, reading) : [],
  )
  const callId = asText(result.tool_use_id)
  return withImages({ role: 'tool', text: textOf(blocks, '\n'), callId, isError: result.is_error === true }, images)
}

function readImage(block: Json, place: string, reading: Reading): ModelImage {
  const source = asObject(block.source)
  if (source.type === 'file') return uploadedImage(source.file_id, place, reading)
  if (source.type === 'url') return imageAt(source.url, place, reading)
  if (source.type !== 'base64') reading.complain(`${place}.source.type must be "base64", "url" or "file".`)
  return inlineImage(source.media_type, source.data, place, reading)
}

function readAssistant(blocks: Json[], place: string, complain: Complain): ModelMessage {
  const message: ModelMessage = { role: 'assistant', text: '' }
  for (const [index, block] of blocks.entries()) {
    if (block.type === 'text') message.text += asText(block.text)
    else if (block.type === 'thinking') message.reasoning = (message.reasoning ?? '') + asText(block.thinking)
    else if (block.type === 'tool_use') {
      const call = { id: asText(block.id), tool: asText(block.name), input: block.input }
      if (!call.id || !call.tool || !isObject(call.input)) {
        complain(
          `${place}[${index}]: a tool call needs an "id", a "name" and an object as its "input".`,
          'tool-pairing',
        )
      }
      message.calls ??= []
      message.calls.push(call)
    }
  }
  return message
}

function readTool(tool: Json, place: string, complain: Complain): OfferedTool {
  // The provider's own tools, such as web search, have a versioned type, no schema, and sometimes no name.
  const isProvidersOwn = typeof tool.type === 'string' && tool.type !== 'custom'
  if (tool.type === 'function') complain(`${place}: this is a chat tool. Here it has "name" and "input_schema".`)
  if (!isProvidersOwn) checkSchema(tool.input_schema, `${place}.input_schema`, tool.name, complain)
  const name = asText(isProvidersOwn ? (tool.name ?? tool.type) : tool.name)
  return { name, description: asText(tool.description), inputSchema: tool.input_schema }
}
