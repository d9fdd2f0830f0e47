// Reads a scenario's turns.
import { InputError } from '../../../files/errors.ts'
import type { DataPath } from '../../../files/yaml-file.ts'
import type { Script } from '../../../mock-llm/index.ts'
import type { Expectations } from '../expect/types.ts'
import { Typed } from '../expect/verdict.ts'
import type { Layers, Placer } from './layers.ts'
import type { ScenarioData } from './schema.ts'
import type { PageStep, Route } from './web-schema.ts'

type Entry = NonNullable<ScenarioData['turns']>[number]

const ACTIONS = ['task', 'command', 'waitFor', 'settings', 'route', 'page'] as const

/** What a scenario of one turn can give in place of `turns`. */
const SHORTHANDS = ['task', 'command', 'route', 'page', 'turns'] as const

/** `text` names the action, and for the first kinds is all of it. */
export type Action = { text: string } & (
  | { kind: 'task' | 'command' | 'waitFor' }
  | { kind: 'settings'; groups: NonNullable<Entry['settings']> }
  | { kind: 'route'; route: Route }
  | { kind: 'page'; steps: PageStep[] }
)

export interface Turn {
  action: Action
  /** Absent: the script of the turn before goes on. */
  model?: { script: Script; place: Placer }
  restart: boolean
  newSession: boolean
  expect: Expectations
  place: Placer
}

export function turnsOf(layers: Layers): Turn[] {
  const { place, own } = layers
  const given = SHORTHANDS.filter((key) => own[key] !== undefined)
  if (given.length > 1)
    throw new InputError(
      `${place(given[1] ?? '')}: give "${given[0]}" or "${given[1]}", not both. Move each into a turn.`,
    )
  const key = given[0] ?? SHORTHANDS.find((name) => layers.value(name) !== undefined)
  if (!key) throw new InputError(`${place()}: the scenario has no "task". Say what the user asks, or give "turns".`)
  const entries: Entry[] = key === 'turns' ? (layers.value(key) ?? []) : [{ [key]: layers.value(key) }]

  const turns: Turn[] = []
  let pending = { restart: false, newSession: false }
  for (const [index, entry] of entries.entries()) {
    const at = key === 'turns' ? ['turns', index] : []
    const placeInTurn: Placer = (...below) => place(...at, ...below)
    if (entry.restart && index === 0)
      throw new InputError(`${placeInTurn('restart')}: "restart" restarts DSH before a turn. Put it on a later one.`)
    pending = {
      restart: pending.restart || Boolean(entry.restart),
      newSession: pending.newSession || Boolean(entry.newSession),
    }
    const action = actionOf(entry, placeInTurn)
    if (!action) {
      const onlyPrepares = Object.keys(entry).every((name) => name in pending) && (entry.restart || entry.newSession)
      if (onlyPrepares && index < entries.length - 1) continue
      throw new InputError(
        `${placeInTurn()}: the turn has no "task". Say what the user asks, or give one of: ${ACTIONS.slice(1).join(', ')}.`,
      )
    }
    if (turns.length === 0 && entry.model !== undefined && own.model !== undefined)
      throw new InputError(
        `${place('model')}: the first turn has a "model" of its own, so this one is never used. Remove one.`,
      )
    // A script that the file shares is for those of its scenarios that give the model a task.
    const inherits =
      turns.length === 0 && (own.model !== undefined || entries.some(({ task, page }) => (task ?? page) !== undefined))
    const model = modelOf(entry.model, placeInTurn) ?? (inherits ? modelOf(layers.value('model'), place) : undefined)
    const turn = {
      action,
      model,
      ...pending,
      expect: asTyped(entry.expect ?? {}, [...at, 'expect'], layers),
      place: placeInTurn,
    }
    checkFits(turn.expect, turn, placeInTurn, { isTurns: true })
    turns.push(turn)
    pending = { restart: false, newSession: false }
  }
  return turns
}

function actionOf(entry: Entry, place: Placer): Action | undefined {
  const [kind, other] = ACTIONS.filter((name) => entry[name] !== undefined)
  if (other) throw new InputError(`${place(other)}: a turn does one thing. Put "${other}" in a turn of its own.`)
  const { settings, route, page, expect } = entry
  if (page) return { kind: 'page', text: 'the page', steps: page }
  if (route) {
    const whole = typeof route === 'string' ? { path: route } : route
    return { kind: 'route', text: whole.path, route: whole }
  }
  if (kind === 'task' || kind === 'command' || kind === 'waitFor') return { kind, text: entry[kind] ?? '' }
  // A turn may do nothing but read the settings.
  return (settings ?? expect?.settings) && { kind: 'settings', text: 'the settings', groups: settings ?? {} }
}

/** Refuses an expectation that this kind of turn would never be judged by. */
export function checkFits(expect: Expectations, turn: Turn | undefined, place: Placer, { isTurns = false } = {}): void {
  const kind = turn?.action.kind
  if (expect.response && kind !== 'route')
    throw new InputError(`${place('expect', 'response')}: "response" is about a "route". Put it on that turn.`)
  const ofSessions = ['exit', ...(isTurns ? ['calls', 'nestedCalls', 'neverCalled', 'events', 'logs'] : [])]
  const idle = (kind === 'route' || kind === 'settings') && ofSessions.find((key) => key in expect)
  if (idle)
    throw new InputError(
      `${place('expect', idle)}: "${kind}" takes no turn, so "${idle}" would check nothing. Expect it of another turn, or of the scenario.`,
    )
  if (expect.error !== undefined && kind !== 'command' && kind !== 'settings')
    throw new InputError(
      `${place('expect', 'error')}: "error" is about a command or a setting. For a turn that fails, expect "exit: 1"; for a tool, "error" under "calls".`,
    )
}

/** Keeps the text of each number that prints otherwise than it was typed, for data that turns out to be text. */
export function asTyped<Value>(value: Value, at: DataPath, layers: Layers, isData = false): Value {
  if (isData && (typeof value === 'number' || typeof value === 'boolean')) {
    const text = layers.typed(at) ?? String(value)
    return text === String(value) ? value : (new Typed(value, text) as Value)
  }
  if (!(value instanceof Object)) return value
  const inner = Object.entries(value).map(([key, item]) => {
    const holdsData = isData || ['input', 'data', 'json', 'settings'].includes(key)
    return [key, asTyped(item, [...at, key], layers, holdsData)] as const
  })
  return (Array.isArray(value) ? inner.map(([, item]) => item) : Object.fromEntries(inner)) as Value
}

function modelOf(model: ScenarioData['model'], place: Placer): Turn['model'] {
  if (model === undefined) return undefined
  if (typeof model === 'object' && !Array.isArray(model))
    return { script: model, place: (...at) => place('model', ...at) }
  return { script: { replies: [model].flat() }, place: (_replies, ...at) => place('model', ...at) }
}
