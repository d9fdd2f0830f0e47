import type { Instance } from '../harness/instance.ts'
import type { ToolCall } from '../harness/session/events.ts'
import type { ToolSighting } from '../in-dsh/plugin-watch.ts'
import { nearest } from '../../files/nearest.ts'
import { type Diagnosis, distinct, quoted, shownPlace } from './diagnosis.ts'
import { sightings } from './sightings.ts'

const ONE_ENTRY_EACH =
  'defineTool takes one entry for each argument, such as parameters: { text: { type: "string", required: true } }.'

/** The tools that DSH refused and that were never registered after all, even if the plugin caught the error. */
export function diagnoseRefusedTools(dsh: { instance: Instance }): Diagnosis[] {
  const tools = sightings(dsh, 'tool')
  const accepted = new Set(tools.filter(({ refusal }) => !refusal).map(({ name }) => name))
  const refused = tools.filter(({ name, refusal }) => refusal && !accepted.has(name))
  return distinct(refused.map((tool) => refusedTool(tool.refusal ?? '', tool)))
}

/** A diagnosis, if `message` is DSH's refusal of a tool definition. */
export function diagnoseDefinition(message: string, dsh?: { instance: Instance }): Diagnosis | undefined {
  const tools = sightings(dsh, 'tool')
  const refused = tools.find(({ refusal }) => refusal && message.includes(refusal))
  if (refused || /unsupported JSON schema|must declare output/.test(message)) return refusedTool(message, refused)

  const name = /tool "(.*)" parameters must be lossless JSON/.exec(message)?.[1]
  if (name === undefined) return undefined
  const tool = tools.find((seen) => seen.name === name)
  const stray = tool && strayField(tool)
  const fault = stray ? `has "${stray}" in place of "parameters"` : `has no usable "parameters"`
  return {
    cause: `The tool "${name}" ${fault}${!stray && tool?.notJson ? ` (${tool.notJson})` : ''}, so every turn fails.`,
    cure: stray
      ? `Rename "${stray}" to "parameters".`
      : 'Give it a plain JSON Schema under "parameters". DSH does not read "inputSchema".',
    place: tool?.place && shownPlace(tool.place),
  }
}

function refusedTool(message: string, tool: ToolSighting | undefined): Diagnosis {
  const subject = tool ? `The tool "${tool.name}"` : 'A tool'
  const place = tool?.place && shownPlace(tool.place)
  const reason = message.replace('unsupported JSON schema: ', '')
  const stray = tool && strayField(tool)
  if (stray) {
    return {
      cause: `${subject} has "${stray}" in place of "parameters". DSH refused it: ${reason}.`,
      cure: `Rename "${stray}" to "parameters".${reason.startsWith('parameters') ? ` ${ONE_ENTRY_EACH}` : ''}`,
      place,
    }
  }
  if (/^parameters\.(?:type|properties|required|additionalProperties|\$schema)\b/.test(reason)) {
    return {
      cause: `${subject} gives defineTool a whole JSON Schema as "parameters": ${reason}.`,
      cure: `${ONE_ENTRY_EACH} To keep the JSON Schema, pass the tool to ctx.tools.register without defineTool.`,
      place,
    }
  }
  if (tool && !tool.fields.includes('output')) {
    return { cause: `${subject} has no "output".`, cure: 'Add output: { schema, render }.', place }
  }
  const isRequiredList = /\.required (?:is not supported|must be true)/.test(reason)
  return {
    cause: `${subject} was refused by DSH: ${reason.replace(/^schema\b/, 'output.schema')}.`,
    cure: isRequiredList
      ? 'defineTool does not take JSON Schema: put required: true on each required property, and nothing on the others.'
      : 'Change that field of its definition.',
    place,
  }
}

/** The field that was meant to be `parameters`. */
function strayField({ fields }: ToolSighting): string | undefined {
  if (fields.includes('parameters')) return undefined
  return (
    fields.find((field) => /schema|^(?:input|args|arguments|params)$/i.test(field)) ?? nearest('parameters', fields)
  )
}

/** Why DSH threw away a tool's result. Any other error of a call speaks for itself, and gives nothing. */
export function diagnoseCall({ tool, result = '' }: ToolCall, dsh?: { instance: Instance }): Diagnosis[] {
  const [, name = tool, violations] = /tool "(.*?)" returned invalid output: (.*)/.exec(result) ?? []
  if (violations === undefined) return []
  const place = sightings(dsh, 'tool').find((seen) => seen.name === name)?.place
  const found = (fault: string, cure: string): Diagnosis[] => [
    { cause: `The tool "${name}" returned ${fault}. The model got an error.`, cure, place: place && shownPlace(place) },
  ]

  if (violations === 'value is not lossless JSON') {
    const parts = sightings(dsh, 'result').flatMap((seen) => (seen.name === name ? seen.notJson : []))
    return found(
      `a value that JSON cannot hold: ${[...new Set(parts)].join('; ') || 'most often a field is undefined'}`,
      'Leave out a key that has no value, or set it to null. Return only plain objects, lists, text and finite numbers.',
    )
  }
  const keys = [...violations.matchAll(/"([^"]*)" is not a declared property/g)].map(([, key = '']) => key)
  return keys.length > 0
    ? found(
        `${quoted(keys)}, which its closed output schema does not declare`,
        'Declare it under output.schema.properties, or leave it out of the result.',
      )
    : found(
        `a value that does not fit its output: ${violations}`,
        'Make the result and the "output" of the tool agree.',
      )
}
