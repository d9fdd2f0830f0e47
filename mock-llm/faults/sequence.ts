// The comma-separated lists of upstream's command line.
import { InputError } from '../../files/errors.ts'
import { checkChoice } from '../script/check.ts'
import type { ReplyData } from '../script/types.ts'
import { type BehaviourName, BEHAVIOURS } from './names.ts'
import type { RandomWeights } from './random.ts'

/** Not a reply: the port stays closed for a while. */
const REFUSED = 'connection_refused'

const entriesOf = (list: string): string[] => list.split(',').map((entry) => entry.trim())

export function parseSequence(list: string): { startsRefused: boolean; replies: ReplyData[] } {
  const entries = entriesOf(list)
  const startsRefused = entries[0] === REFUSED
  const names = entries.slice(Number(startsRefused))
  if (names.length === 0 || names.includes(REFUSED)) {
    throw new InputError(`--sequence: ${REFUSED} can only come first, with another behaviour after it.`)
  }
  for (const name of names) checkChoice(name, BEHAVIOURS, '--sequence')
  return { startsRefused, replies: names.map((name) => ({ fault: name as BehaviourName })) }
}

export function parseWeights(list: string): RandomWeights {
  const weights = new Map<string, number>()
  for (const entry of entriesOf(list)) {
    const [, name, weight] = /^(\w+)=(\S+)$/.exec(entry) ?? []
    if (!name) throw new InputError(`--random-weights: write "${entry}" as behaviour=weight, such as success=9.`)
    if (weights.has(name)) throw new InputError(`--random-weights: ${name} is given twice. Remove one.`)
    weights.set(name, Number(weight))
  }
  return Object.fromEntries(weights)
}
