// What providers refuse in tools and their calls. docs/reference/model-scripts.md gives the source of each rule.
import type { ModelMessage, ModelRequest, OfferedTool, Wire } from '../request.ts'
import { asList, asObject, asText } from '../wire/json.ts'
import type { Complain, Json } from '../wire/types.ts'

const shown = (name: unknown): string => JSON.stringify(asText(name).slice(0, 200))

export function checkSchema(schema: unknown, place: string, tool: unknown, complain: Complain): void {
  if (asObject(schema).type === 'object') return
  complain(
    `${place}: the input schema of tool ${shown(tool)} must be a JSON Schema with "type": "object".`,
    'tool-schema',
  )
}

export function checkToolNames(tools: OfferedTool[], longest: number, complain: Complain): void {
  const seen = new Set<string>()
  for (const [index, { name }] of tools.entries()) {
    if (name.length > longest || !/^[\w-]+$/.test(name)) {
      complain(`tools[${index}]: the tool name ${shown(name)} must match ^[a-zA-Z0-9_-]{1,${longest}}$.`, 'tool-name')
    }
    if (seen.has(name))
      complain(`tools[${index}]: tool names must be unique, and ${shown(name)} is repeated.`, 'tool-name')
    seen.add(name)
  }
}

/** Checks that results directly follow their calls, one each, and gives each result its tool's name. */
export function pairResults(messages: ModelMessage[], complain: Complain): void {
  const waiting = new Map<string, string>()
  const expectNoneWaiting = (): void => {
    for (const [id, tool] of waiting) {
      complain(
        `The tool call ${shown(id)} (${tool}) has no tool result directly after it. Answer every call first.`,
        'tool-pairing',
      )
    }
    waiting.clear()
  }
  for (const message of messages) {
    if (message.role !== 'tool') {
      if (waiting.size > 0) expectNoneWaiting()
      for (const { id, tool } of message.calls ?? []) {
        if (waiting.has(id))
          complain(`Tool call ids must be unique, and ${shown(id)} is repeated in one message.`, 'tool-pairing')
        waiting.set(id, tool)
      }
      continue
    }
    const id = message.callId ?? ''
    if (waiting.has(id)) message.tool = waiting.get(id)
    else
      complain(
        `The tool result for ${shown(id)} answers no open tool call of the assistant message before it.`,
        'tool-pairing',
      )
    waiting.delete(id)
  }
  expectNoneWaiting()
}

const CHOICES: Record<Wire, { anyTool: string; usage: string }> = {
  messages: { anyTool: 'any', usage: 'an object whose "type" is "auto", "any", "none" or "tool"' },
  chat: { anyTool: 'required', usage: '"auto", "required", "none" or an object that names a function' },
}

export function checkToolChoice(choice: unknown, { wire, tools }: ModelRequest, complain: Complain): void {
  if (choice === undefined || choice === null) return
  const { anyTool, usage } = CHOICES[wire]
  const mode = asText(wire === 'chat' ? choice : asObject(choice).type)
  if (mode === 'auto' || mode === 'none') return
  if (mode === anyTool) {
    if (tools.length === 0) complain('"tool_choice" demands a tool call, and the request offers no tool.')
    return
  }
  const names = namesChosen(asObject(choice), wire)
  if (!names) return complain(`"tool_choice" must be ${usage}.`)
  const absent = names.map(asText).find((name) => !tools.some((tool) => tool.name === name))
  if (absent !== undefined) complain(`"tool_choice" names the tool ${shown(absent)}, which the request does not offer.`)
}

function namesChosen(choice: Json, wire: Wire): unknown[] | undefined {
  if (wire === 'messages') return choice.type === 'tool' ? [choice.name] : undefined
  const nameOf = (tool: Json): unknown => asObject(tool.function ?? tool.custom).name
  if (choice.type === 'allowed_tools') return asList(asObject(choice.allowed_tools).tools).map(asObject).map(nameOf)
  return choice.type === 'function' || choice.type === 'custom' ? [nameOf(choice)] : undefined
}
