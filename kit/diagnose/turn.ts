import type { ModelRequest } from '../../mock-llm/index.ts'
import type { Instance } from '../harness/instance.ts'
import type { Run } from '../harness/run.ts'
import { messageOf } from '../../files/errors.ts'
import { type Diagnosis, distinct, shownPlace } from './diagnosis.ts'
import { sightings } from './sightings.ts'
import { diagnoseDefinition } from './tools.ts'

/** Why a turn ended in an error; nothing if it did not. */
export function diagnoseTurn(
  { end, requests }: Pick<Run, 'end' | 'requests'>,
  dsh?: { instance: Instance },
): Diagnosis[] {
  if (!end?.error) return []
  const { code, message } = end.error
  const known = promptVariable(message, dsh) ?? diagnoseDefinition(message, dsh) ?? missingInject(message)
  if (known) return [known]
  const refused = diagnoseRequests(requests)
  if (refused.length > 0) return refused
  const cure =
    code === 'UNKNOWN'
      ? 'Code that runs during the turn threw this. Look for it in the listeners and prompt sections of the plugin.'
      : 'Look at what the plugin or the patches change in the request or the adapter.'
  return [{ cause: `The turn failed with ${code}: ${message}`, cure }]
}

/** The requests that the mock refused, as a provider would. */
export function diagnoseRequests(requests: readonly ModelRequest[]): Diagnosis[] {
  return distinct(requests.flatMap(({ problem }) => (problem ? refusedRequest(problem) : [])))
}

function refusedRequest(problem: string): Diagnosis {
  const cause = `The model refused a request: ${problem.replace(/^dsh-kit mock: /, '')}`
  if (problem.includes('input schema of tool')) {
    const cure =
      'Give that tool "parameters" of the form { type: "object", properties: { … } }, or build it with defineTool.'
    return { cause, cure }
  }
  if (problem.includes('tool name')) return { cause, cure: 'Rename the tool.' }
  if (/tool (?:call|result)/i.test(problem)) {
    return { cause, cure: 'Where the plugin changes the history, keep each tool call next to its result.' }
  }
  return { cause, cure: 'Make the script and the request agree.' }
}

function promptVariable(message: string, dsh: { instance: Instance } | undefined): Diagnosis | undefined {
  const [, reference, kind, name] = /prompt variable.*? "(\{\{.*?)…?".*?(section|context) "(.*?)"/s.exec(message) ?? []
  if (reference === undefined) return undefined
  const known = /registered variables: (.*)/.exec(message)?.[1]
  const fault = message.includes('has no value') ? 'has no value' : 'is no prompt variable that DSH knows'
  const cure =
    'DSH has no escape for "{{": reword the text, or register a variable with ctx.systemPrompt.variable(name, provider).' +
    (known ? ` Known variables: ${known}.` : '')

  // Code Mode copies every tool's texts into one section of DSH's own.
  for (const tool of name?.startsWith('tools:') ? sightings(dsh, 'tool') : []) {
    const field = Object.keys(tool.templates).find((path) => tool.templates[path]?.includes(reference))
    if (field === undefined) continue
    const cause = `${reference} in the ${field} of the tool "${tool.name}" ${fault}. Code Mode puts that text in the prompt, so every turn fails there.`
    return { cause, cure, place: tool.place && shownPlace(tool.place) }
  }
  const place = sightings(dsh, 'prompt').find((seen) => seen.name === name)?.place
  const origin = name?.startsWith('tools:') ? ", which Code Mode builds from the tools' descriptions," : ''
  return {
    cause: `${reference} in the prompt ${kind} "${name}"${origin} ${fault}, so every turn fails.`,
    cure,
    place: place && shownPlace(place),
  }
}

export function missingInject(message: string): Diagnosis | undefined {
  const service = /cannot get property "(.*?)" without inject/.exec(message)?.[1]
  if (service === undefined) return undefined
  if (service === 'toJSON') {
    return {
      cause: 'The plugin calls JSON.stringify on a live object of DSH, such as an agent or a context.',
      cure: 'Pick the plain fields that you need, and serialise those.',
    }
  }
  return {
    cause: `The plugin uses ctx.${service} without injecting it.`,
    cure: `Add "${service}" to its inject list: export const inject = ['${service}']. With a default export, inject must stand on that.`,
  }
}

/** Why a stored session does not open again, given the error of `resume`. */
export function diagnoseReopen(error: unknown): Diagnosis {
  const message = messageOf(error)
  const type = /contains event type "(.*?)"/.exec(message)?.[1]
  if (type === undefined) {
    return {
      cause: `The session cannot be resumed: ${message}`,
      cure: 'Look at what the plugin appends to the session, and at what it does when a session starts.',
    }
  }
  return {
    cause: `The session cannot be resumed: its log holds an event of the type "${type}", which DSH does not know.`,
    cure: 'Append no event of a new type to a session. Keep that data in a file, or in a storage service.',
  }
}
