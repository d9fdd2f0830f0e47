import { InputError, messageOf } from '../../files/errors.ts'
import type { ModelImage, ModelRequest } from '../request.ts'
import { checkKeys, checkReply, expectList } from './check.ts'
import { textTest } from './patterns.ts'
import type { Pattern, Reply, Rule, Script, ScriptInput, When } from './types.ts'

export interface Condition {
  /** As the script has it: `user: /weather/`. */
  text: string
  isOnUser: boolean
  holds(request: ModelRequest, task: string): boolean
}

/** The keys that lead to a part of the script, such as `['rules', 0, 'replies']`. */
export type Path = (string | number)[]

/** A rule, or the script's plain `replies`, which are a rule with no conditions. */
export interface Queue {
  name: string
  conditions: Condition[]
  steps: { name: string; path: Path; reply: Reply }[]
  /** How many requests of one conversation it answers. Past its steps, the last one repeats. */
  limit: number
}

export interface CompiledScript {
  queues: Queue[]
  side: NonNullable<Script['side']>
}

/** A function never runs out of steps, so only this ends an agent that loops under it. */
const FUNCTION_LIMIT = 1000

export function compile(input: ScriptInput): CompiledScript {
  if (typeof input === 'function') {
    const name = 'the reply function'
    return {
      queues: [{ name, conditions: [], steps: [{ name, path: [], reply: input }], limit: FUNCTION_LIMIT }],
      side: {},
    }
  }
  const script = Array.isArray(input) ? { replies: input } : input
  checkKeys(script, ['rules', 'replies', 'repeatLast', 'side'], 'script')
  const { rules = [], replies = [], repeatLast, side = {} } = script
  checkKeys(side, ['title', 'compaction'], 'side')
  for (const [kind, reply] of Object.entries(side)) checkReply(reply, `side.${kind}`)
  const plain = { name: 'replies', conditions: [], ...stepsOf({ replies, repeatLast }, 'replies', ['replies']) }
  return { queues: [...expectList(rules, 'rules').map(queueOf), plain], side }
}

function queueOf(rule: Rule, index: number): Queue {
  const place = `rules[${index}]`
  checkKeys(rule, ['name', 'when', 'replies', 'repeatLast'], place)
  const name = rule.name === undefined ? place : `rule "${rule.name}"`
  const list = rule.name === undefined ? `${place}.replies` : `${name} replies`
  return {
    name,
    conditions: conditionsOf(rule.when, `${place}.when`),
    ...stepsOf(rule, list, ['rules', index, 'replies']),
  }
}

function stepsOf(
  { replies, repeatLast }: Omit<Rule, 'when'>,
  list: string,
  path: Path,
): Pick<Queue, 'steps' | 'limit'> {
  const steps = expectList(replies, list).map((reply, index) => ({
    name: `${list}[${index}]`,
    path: [...path, index],
    reply,
  }))
  for (const { name, reply } of steps) checkReply(reply, name)
  return { steps, limit: repeatLast && steps.length > 0 ? Infinity : steps.length }
}

type Subject = (request: ModelRequest, task: string) => string | undefined

const SUBJECTS: Record<Exclude<keyof When, 'tools' | 'image'>, ['whole' | 'part', Subject]> = {
  user: ['part', (_request, task) => task],
  system: ['part', (request) => request.system],
  lastResult: ['part', (request) => request.results.at(-1)?.text],
  model: ['whole', (request) => request.model],
  session: ['whole', (request) => request.session],
  prefix: ['whole', (request) => request.prefix],
}

function conditionsOf(when: When, place: string): Condition[] {
  checkKeys(when, [...Object.keys(SUBJECTS), 'tools', 'image'], place)
  const given = Object.entries(when).filter(([, pattern]) => pattern !== undefined)
  return given.map(([key, pattern]: [string, When[keyof When]]) => {
    try {
      const text = `${key}: ${Array.isArray(pattern) ? `[${pattern.join(', ')}]` : String(pattern)}`
      return { text, isOnUser: key === 'user', holds: testOf(key as keyof When, pattern) }
    } catch (error) {
      throw new InputError(`${place}.${key}: ${messageOf(error)}`, { cause: error })
    }
  })
}

function testOf(key: keyof When, pattern: When[keyof When]): Condition['holds'] {
  if (key === 'image') return imageTest(pattern as boolean | Pattern)
  if (key === 'tools') {
    const tests = [pattern as Pattern].flat().map((each) => textTest(each, 'whole'))
    if (tests.length === 0) return ({ tools }) => tools.length === 0
    return ({ tools }) => tests.every((test) => tools.some(({ name }) => test(name)))
  }
  const [extent, subject] = SUBJECTS[key]
  const test = textTest(pattern as Pattern, extent)
  return (request, task) => test(subject(request, task))
}

function imageTest(pattern: boolean | Pattern): Condition['holds'] {
  if (typeof pattern === 'boolean') return ({ messages }) => messages.some(({ images }) => images) === pattern
  const test = textTest(pattern, 'part')
  const fits = ({ mediaType, name, url, sha256 }: ModelImage): boolean => [mediaType, name, url, sha256].some(test)
  return ({ messages }) => messages.some(({ images }) => images?.some(fits))
}
