import { sep } from 'node:path'
import { nearest } from '../../files/nearest.ts'
import { badDefinition, complaintOf } from '../harness/complaints.ts'
import { type Sighted, sighted } from '../harness/run.ts'
import type { ToolCall } from '../harness/session/events.ts'
import type { ToolSighting } from '../in-dsh/settings.ts'
import { distinct, type Finding, quoted } from './finding.ts'
import { shownPlace } from './places.ts'
import { LAUNCH_FOLDER } from '../harness/instance.ts'

export const WORKSPACE_CURE = "Start from the session's own folder: agent.session.header.cwd."

const ONE_ENTRY_EACH =
  'defineTool takes one entry for each argument, such as parameters: { text: { type: "string", required: true } }.'

/** The tools that DSH refused and that were never registered after all, even if the plugin caught the error. */
export function diagnoseRefusedTools(run: Sighted): Finding[] {
  const tools = sighted(run, 'tool')
  const accepted = new Set(tools.filter(({ refusal }) => !refusal).map(({ name }) => name))
  const refused = tools.filter(({ name, refusal }) => refusal && !accepted.has(name))
  return distinct(refused.map((tool) => refusedTool(tool.refusal ?? '', tool)))
}

/** A finding, if `message` is DSH's refusal of a tool definition. */
export function diagnoseDefinition(message: string, run: Sighted): Finding | undefined {
  const tools = sighted(run, 'tool')
  const complaint = complaintOf(message)
  const refused = tools.find(({ refusal }) => refusal && message.includes(refusal))
  if (refused || complaint?.kind === 'bad-definition') return refusedTool(message, refused)
  if (complaint?.kind !== 'bad-parameters') return undefined

  const tool = tools.find(({ name }) => name === complaint.tool)
  const stray = tool && strayField(tool)
  const fault = stray ? `has "${stray}" in place of "parameters"` : `has no usable "parameters"`
  return {
    code: 'bad-tool',
    cause: `The tool "${complaint.tool}" ${fault}${!stray && tool?.notJson ? ` (${tool.notJson})` : ''}, so every turn fails.`,
    cure: stray
      ? `Rename "${stray}" to "parameters".`
      : 'Give it a plain JSON Schema under "parameters". DSH does not read "inputSchema".',
    place: tool?.place && shownPlace(tool.place),
  }
}

function refusedTool(message: string, tool: ToolSighting | undefined): Finding {
  const { reason, isWholeSchema, isRequiredList } = badDefinition(message)
  const found = (fault: string, cure: string): Finding => {
    const cause = `${tool ? `The tool "${tool.name}"` : 'A tool'} ${fault}.`
    return { code: 'bad-tool', cause, cure, place: tool?.place && shownPlace(tool.place) }
  }
  const stray = tool && strayField(tool)
  if (stray) {
    const cure = `Rename "${stray}" to "parameters".${reason.startsWith('parameters') ? ` ${ONE_ENTRY_EACH}` : ''}`
    return found(`has "${stray}" in place of "parameters". DSH refused it: ${reason}`, cure)
  }
  if (isWholeSchema) {
    const cure = `${ONE_ENTRY_EACH} To keep the JSON Schema, pass the tool to ctx.tools.register without defineTool.`
    return found(`gives defineTool a whole JSON Schema as "parameters": ${reason}`, cure)
  }
  if (tool && !tool.fields.includes('output')) return found('has no "output"', 'Add output: { schema, render }.')
  return found(
    `was refused by DSH: ${reason}`,
    isRequiredList
      ? 'defineTool does not take JSON Schema: put required: true on each required property, and nothing on the others.'
      : 'Change that field of its definition.',
  )
}

/** The field that was meant to be `parameters`. */
function strayField({ fields }: ToolSighting): string | undefined {
  if (fields.includes('parameters')) return undefined
  return (
    fields.find((field) => /schema|^(?:input|args|arguments|params)$/i.test(field)) ?? nearest('parameters', fields)
  )
}

/** Why DSH threw away a tool's result. Any other error of a call speaks for itself, and gives nothing. */
export function diagnoseCall({ result = '' }: ToolCall, run: Sighted): Finding[] {
  const complaint = complaintOf(result)
  if (complaint?.kind !== 'bad-output') return []
  const { tool, violations, isNotJson, undeclared } = complaint
  const place = sighted(run, 'tool').find(({ name }) => name === tool)?.place
  const found = (fault: string, cure: string): Finding[] => {
    const cause = `The tool "${tool}" returned ${fault}. The model got an error.`
    return [{ code: 'bad-tool-output', cause, cure, place: place && shownPlace(place) }]
  }

  if (isNotJson) {
    const parts = sighted(run, 'result').flatMap(({ name, notJson }) => (name === tool ? notJson : []))
    return found(
      `a value that JSON cannot hold: ${[...new Set(parts)].join('; ') || 'most often a field is undefined'}`,
      'Leave out a key that has no value, or set it to null. Return only plain objects, lists, text and finite numbers.',
    )
  }
  return undeclared.length > 0
    ? found(
        `${quoted(undeclared)}, which its closed output schema does not declare`,
        'Declare it under output.schema.properties, or leave it out of the result.',
      )
    : found(
        `a value that does not fit its output: ${violations}`,
        'Make the result and the "output" of the tool agree.',
      )
}

/** For a failed call whose error holds a path in the folder that the web app was started in. */
export function diagnoseWrongFolder({ tool, result = '' }: ToolCall, run: Sighted): Finding[] {
  const place = sighted(run, 'tool').find(({ name }) => name === tool)?.place
  if (!place || !result.includes(`${sep}${LAUNCH_FOLDER}${sep}`)) return []
  const cause = `The tool "${tool}" looks in the folder that DSH was started in, process.cwd(). In the web app, that is not the session's workspace.`
  return [{ code: 'launch-folder', cause, cure: WORKSPACE_CURE, place: shownPlace(place) }]
}
