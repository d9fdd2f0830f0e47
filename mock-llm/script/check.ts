// Catches the slips of untyped callers without loading zod. Files get the full check of schema.ts.
import { InputError } from '../../files/errors.ts'
import { didYouMean } from '../../files/nearest.ts'
import { BEHAVIOURS } from '../faults/names.ts'
import { isObject } from '../wire/json.ts'
import { type Reply, type ReplyData, STOP_REASONS } from './types.ts'

/** The longest pause that Node's timers can hold. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1

const CONTENT_KEYS = ['text', 'reasoning', 'tool', 'calls', 'hang'] as const
const CALL_KEYS = ['tool', 'input', 'arguments']
const MANNER_KEYS = ['stop', 'usage', 'chunkSize', 'delayMs']
const FAULT_KEYS = ['fault', 'status', 'message', 'retryAfterMs']
const REPLY_KEYS = [...new Set([...CONTENT_KEYS, ...CALL_KEYS, ...MANNER_KEYS, ...FAULT_KEYS])]

export function checkKeys(value: unknown, known: string[], place: string): void {
  if (!isObject(value)) throw new InputError(`${place}: expected an object with some of: ${known.join(', ')}.`)
  const wrong = Object.keys(value).find((key) => !known.includes(key))
  if (wrong === undefined) return
  const cure = didYouMean(wrong, known) || ` The keys here are: ${known.join(', ')}.`
  throw new InputError(`${place}: unknown key "${wrong}".${cure}`)
}

export function expectList<Item>(value: Item[], place: string): Item[] {
  if (!Array.isArray(value)) throw new InputError(`${place}: expected a list.`)
  return value
}

export function checkWholeNumber(value: number | undefined, least: number, most: number, place: string): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return
  throw new InputError(`${place}: expected a whole number from ${least} to ${most}, found ${value}.`)
}

export function checkChoice(value: string | undefined, choices: readonly string[], place: string): void {
  if (value === undefined || choices.includes(value)) return
  const cure = didYouMean(String(value), choices) || ` Use one of: ${choices.join(', ')}.`
  throw new InputError(`${place}: "${value}" is not allowed.${cure}`)
}

export function checkReply(reply: Reply, place: string): void {
  if (typeof reply === 'string' || typeof reply === 'function') return
  checkKeys(reply, REPLY_KEYS, place)
  checkChoice(reply.fault, BEHAVIOURS, `${place}.fault`)
  checkChoice(reply.stop, STOP_REASONS, `${place}.stop`)
  checkWholeNumber(reply.status, 400, 599, `${place}.status`)
  checkWholeNumber(reply.chunkSize, 1, Number.MAX_SAFE_INTEGER, `${place}.chunkSize`)
  checkWholeNumber(reply.delayMs, 0, LONGEST_DELAY_MS, `${place}.delayMs`)
  checkKeys(reply.usage ?? {}, ['inputTokens', 'outputTokens', 'cacheReadTokens'], `${place}.usage`)
  for (const call of expectList(reply.calls ?? [], `${place}.calls`)) checkKeys(call, CALL_KEYS, `${place}.calls`)
  const problem = contradictionIn(reply)
  if (problem) throw new InputError(`${place}: ${problem}`)
}

/** Keys that are each valid, but of which one would be ignored. */
export function contradictionIn(reply: ReplyData): string | undefined {
  const has = (...keys: (keyof ReplyData)[]): boolean => keys.some((key) => reply[key] !== undefined)
  if (has('input', 'arguments') && !has('tool', 'fault')) return 'the input belongs to no call. Add "tool".'
  if ([reply, ...(reply.calls ?? [])].some((call) => call.input !== undefined && call.arguments !== undefined)) {
    return 'give "input" or "arguments", not both.'
  }
  if (has('status') && has(...CONTENT_KEYS)) return 'an HTTP error has no content. Put its words in "message".'
  if (has('message', 'retryAfterMs') && !has('status', 'fault')) {
    return '"message" and "retryAfterMs" belong to an error. Add "status" or "fault", or use "text".'
  }
  if (!has(...CONTENT_KEYS, 'fault', 'status'))
    return 'the reply is empty. Give "text", "tool", "calls", "fault" or "status".'
  return undefined
}
