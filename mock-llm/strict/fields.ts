// What providers refuse in a body's own fields. docs/reference/model-scripts.md gives the source of each rule.
import type { ModelRequest } from '../request.ts'
import { asObject, isObject } from '../wire/json.ts'
import type { Complain, Json } from '../wire/types.ts'

const isGiven = (value: unknown): boolean => value !== undefined && value !== null

export function checkFields(body: Json, request: ModelRequest, complain: Complain): void {
  const inRange = (name: string, least: number, most: number): void => {
    const value = body[name]
    if (!isGiven(value) || (typeof value === 'number' && value >= least && value <= most)) return
    complain(`"${name}" must be a number from ${least} to ${most}.`)
  }
  const counts = (name: string, least: number): void => {
    const value = body[name]
    if (!isGiven(value) || (Number.isInteger(value) && Number(value) >= least)) return
    complain(`"${name}" must be a whole number, ${least} or more.`)
  }
  if (request.model === '') complain('"model" is required, and must be the name of a model.')
  if (isGiven(body.stream) && typeof body.stream !== 'boolean') complain('"stream" must be true or false.')
  if (isGiven(body.thinking) && typeof asObject(body.thinking).type !== 'string') {
    complain('"thinking" must be an object with a "type", such as "enabled" or "disabled".')
  }
  inRange('temperature', 0, 2)
  inRange('top_p', 0, 1)
  // On Messages, 0 asks only to fill the cache.
  counts('max_tokens', request.wire === 'messages' ? 0 : 1)
  counts('max_completion_tokens', 1)
  if (request.wire === 'chat') checkChatFields(body, request, complain)
  else if (isGiven(body.stop_sequences) && !Array.isArray(body.stop_sequences)) {
    complain('"stop_sequences" must be a list.')
  }
}

function checkChatFields(body: Json, { stream, system, messages }: ModelRequest, complain: Complain): void {
  if (isGiven(body.stream_options) && !(stream && isObject(body.stream_options))) {
    complain('"stream_options" must be an object, and is only allowed with "stream": true.')
  }
  if (asObject(body.response_format).type !== 'json_object') return
  if (![system, ...messages.map(({ text }) => text)].some((text) => /json/i.test(text))) {
    complain('With "response_format" of type "json_object", the messages must hold the word "json".')
  }
}
