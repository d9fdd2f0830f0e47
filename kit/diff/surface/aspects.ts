// The ways in which one feature can differ between two runtimes that both have it.
import { FAILS, type Feature, type Parameter, REFUSED } from '../../harness/surface/surface.ts'

export interface Difference {
  aspect: 'kind' | 'signature' | 'choices' | 'required' | 'value' | 'profiles' | 'description'
  breaks: boolean
  was: string
  now: string
}

export interface Setting {
  /** The profiles that were observed on both runtimes. */
  profiles: string[]
  /** A caller supplies the feature. */
  isInput: boolean
  /** If it is a function, a plugin may be the one who writes it. */
  isCallback: boolean
}

export function differences(before: Feature, after: Feature, { profiles, isInput, isCallback }: Setting): Difference[] {
  const found: Difference[] = []
  const add = (aspect: Difference['aspect'], breaks: boolean, was?: string, now?: string): void => {
    if (was !== undefined && now !== undefined && was !== now) found.push({ aspect, breaks, was, now })
  }
  if (before.kind && after.kind && before.kind !== after.kind) {
    const isTelling = before.text && after.text && before.text !== after.text
    add('kind', true, isTelling ? before.text : before.kind, isTelling ? after.text : after.kind)
  } else if (before.parameters && after.parameters) {
    const counts = [fewest(before), before.parameters.length]
    const breaks = counts.some((count) => (isCallback ? breaksCallback : breaksCall)(before, after, count))
    if (breaks || before.parameters.length !== after.parameters.length)
      add('signature', breaks, before.text, after.text)
  }
  if (before.choices && after.choices) {
    const lost = before.choices.some((choice) => !after.choices?.includes(choice))
    add('choices', lost, listed(before.choices), listed(after.choices))
  }
  if (before.required !== undefined && after.required !== undefined)
    add(
      'required',
      isInput && after.required,
      ...[before, after].map(({ required }) => (required ? 'required' : 'optional')),
    )
  add('value', after.value === REFUSED || after.value === FAILS, before.value, after.value)
  const [had, has] = [before, after].map((feature) => feature.profiles?.filter((profile) => profiles.includes(profile)))
  if (had && has)
    add(
      'profiles',
      had.some((profile) => !has.includes(profile)),
      onProfiles(had),
      onProfiles(has),
    )
  add('description', false, before.description, after.description)
  return found
}

/** Whether a call with this many arguments, right before, is wrong after. */
export function breaksCall(before: Feature, after: Feature, count: number): boolean {
  if (before.async === false && after.async) return true
  const needed = (after.parameters ?? []).findLastIndex(({ required }) => required) + 1
  return (count < needed && fewest(before) < needed) || breaksCallback(before, after, count)
}

/** Whether a function that takes this many of the arguments is now handed others. */
export function breaksCallback(
  { parameters: had = [] }: Feature,
  { parameters: has = [] }: Feature,
  count: number,
): boolean {
  const takesAny = has.some(({ name }) => name.startsWith('...'))
  return !takesAny && had.slice(0, count).some((parameter, at) => !standsAt(parameter, at, has))
}

/** A parameter that only has another name, or whose type only has another name, is the same one. */
function standsAt(parameter: Parameter, at: number, others: Parameter[]): boolean {
  const other = others[at]
  if (!other) return false
  if (parameter.kind && other.kind && parameter.kind !== other.kind) return false
  if (other.name === parameter.name) return true
  if (others.some(({ name }) => name === parameter.name)) return false
  if (parameter.kind !== undefined && parameter.kind === other.kind) return true
  return parameter.text === undefined || other.text === undefined || parameter.text === other.text
}

/** Code with no types does not say whether a parameter may be left out. */
function fewest({ parameters = [] }: Feature): number {
  return parameters.findLastIndex(({ required }) => required !== false) + 1
}

function listed(choices: string[]): string {
  return choices.toSorted().join(' | ')
}

function onProfiles(profiles: string[]): string {
  return profiles.length > 0 ? `on ${profiles.join(' and ')}` : 'on no stock profile'
}
