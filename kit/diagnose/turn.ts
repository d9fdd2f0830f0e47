import { messageOf } from '../../files/errors.ts'
import type { ModelRequest, ToolRule } from '../../mock-llm/request.ts'
import { type Complaint, complaintOf } from '../harness/complaints.ts'
import { type Run, type Sighted, sighted } from '../harness/run.ts'
import { distinct, type Finding } from './finding.ts'
import { shownPlace } from './places.ts'
import { diagnoseDefinition } from './tools.ts'

const CURES: Record<ToolRule, string> = {
  'tool-schema':
    'Give that tool "parameters" of the form { type: "object", properties: { … } }, or build it with defineTool.',
  'tool-name': 'Rename the tool.',
  'tool-pairing': 'Where the plugin changes the history, keep each tool call next to its result.',
}

/** Why a turn ended in an error; nothing if it did not. */
export function diagnoseTurn(run: Run): Finding[] {
  if (!run.end?.error) return []
  const { code, message } = run.end.error
  const known = diagnoseMessage(message, run)
  if (known) return [known]
  const refused = diagnoseRequests(run.requests)
  if (refused.length > 0) return refused
  const thrown = run.incidents.find(({ kind, text }) => kind === 'caught' && message.includes(text))
  const cure =
    code === 'UNKNOWN'
      ? 'Code that runs during the turn threw this. Look for it in the listeners and prompt sections of the plugin.'
      : 'Look at what the plugin or the patches change in the request or the adapter.'
  const place = thrown?.place && shownPlace(thrown.place)
  return [{ code: 'turn-failed', cause: `The turn failed with ${code}: ${message}`, cure, place }]
}

/** A finding for an error message of DSH's that can come at boot or in a turn. */
export function diagnoseMessage(message: string, run: Sighted): Finding | undefined {
  const complaint = complaintOf(message)
  if (complaint?.kind === 'prompt-variable') return promptVariable(complaint, run)
  return complaint?.kind === 'missing-inject' ? missingInject(complaint.service) : diagnoseDefinition(message, run)
}

/** The requests that the mock refused, as a provider would. */
export function diagnoseRequests(requests: readonly ModelRequest[]): Finding[] {
  return distinct(
    requests.flatMap(({ problem, brokenRule }) => {
      if (!problem) return []
      const cause = `The model refused a request: ${problem.replace(/^dsh-kit mock: /, '')}`
      return {
        code: 'request-refused',
        cause,
        cure: brokenRule ? CURES[brokenRule] : 'Make the script and the request agree.',
      }
    }),
  )
}

function promptVariable(complaint: Extract<Complaint, { kind: 'prompt-variable' }>, run: Sighted): Finding {
  const { reference, holder, name, hasNoValue, known } = complaint
  const code = 'prompt-variable'
  const fault = hasNoValue ? 'has no value' : 'is no prompt variable that DSH knows'
  const cure =
    'Reword the text, or register a variable with ctx.systemPrompt.variable(name, provider). From DSH 0.2 on, a section with "interpolate: false" keeps its braces.' +
    (known ? ` Known variables: ${known}.` : '')

  // Code Mode copies every tool's texts into one section of DSH's own.
  for (const tool of name.startsWith('tools:') ? sighted(run, 'tool') : []) {
    const field = Object.keys(tool.templates).find((path) => tool.templates[path]?.includes(reference))
    if (field === undefined) continue
    const cause = `${reference} in the ${field} of the tool "${tool.name}" ${fault}. Code Mode puts that text in the prompt, so every turn fails there.`
    return { code, cause, cure, place: tool.place && shownPlace(tool.place) }
  }
  const place = sighted(run, 'prompt').find((seen) => seen.name === name)?.place
  const origin = name.startsWith('tools:') ? ", which Code Mode builds from the tools' descriptions," : ''
  const cause = `${reference} in the prompt ${holder} "${name}"${origin} ${fault}, so every turn fails.`
  return { code, cause, cure, place: place && shownPlace(place) }
}

function missingInject(service: string): Finding {
  if (service === 'toJSON') {
    return {
      code: 'live-object',
      cause: 'The plugin calls JSON.stringify on a live object of DSH, such as an agent or a context.',
      cure: 'Pick the plain fields that you need, and serialise those.',
    }
  }
  return {
    code: 'missing-inject',
    cause: `The plugin uses ctx.${service} without injecting it.`,
    cure: `Add "${service}" to its inject list: export const inject = ['${service}']. With a default export, inject must stand on that.`,
  }
}

/** Why a stored session does not open again, given the error of `resume` and the processes that wrote it. */
export function diagnoseReopen(error: unknown, writers: Sighted[] = []): Finding {
  const complaint = complaintOf(messageOf(error))
  const appended = writers.flatMap((writer) => sighted(writer, 'appended'))
  const found = (why: string, cure: string, place: string | undefined): Finding => {
    const cause = `The session cannot be resumed: ${why}`
    return { code: 'not-resumable', cause, cure, place: place && shownPlace(place) }
  }
  if (complaint?.kind === 'unknown-event') {
    return found(
      `its log holds an event of the type "${complaint.type}", which DSH does not know.`,
      'Append no event of a new type to a session. Keep that data in a file, or in a storage service.',
      appended.find(({ type }) => type === complaint.type)?.place,
    )
  }
  const flawed = appended.find(({ lacks }) => lacks.length > 0)
  if (!flawed) {
    const cure = 'Look at what the plugin appends to the session, and at what it does when a session starts.'
    return found(messageOf(error), cure, appended[0]?.place)
  }
  return found(
    `the plugin put a message with no ${flawed.lacks.join(' and no ')} into it. DSH says: ${messageOf(error)}`,
    'Make each message with createUserMessage({ content, source }) from @deepseek-ai/dsh-llm, which gives it an id.',
    flawed.place,
  )
}
