import { InputError } from '../../files/errors.ts'
import { didYouMean } from '../../files/nearest.ts'
import { BEHAVIOURS, type ConcreteBehaviour } from './names.ts'

export type RandomWeights = Partial<Record<ConcreteBehaviour, number>>

/** Upstream's weights in upstream's order: with the same generator, a seed then draws the same behaviours. */
const DEFAULT_WEIGHTS: RandomWeights = {
  success: 48,
  slow_success: 10,
  max_tokens: 2,
  connection_reset: 5,
  stream_disconnect: 5,
  partial_disconnect: 10,
  empty: 5,
  stall: 2,
  rate_limit: 5,
  server_error: 4,
  service_unavailable: 2,
  partial_eof: 1,
  malformed_json: 1,
}

export function behaviourDrawer(seed: number, weights: RandomWeights = DEFAULT_WEIGHTS): () => ConcreteBehaviour {
  const concrete: string[] = BEHAVIOURS.filter((name) => name !== 'random')
  let total = 0
  const bands = Object.entries(weights).map(([name, weight]) => {
    if (!concrete.includes(name)) {
      throw new InputError(`random weights: "${name}" is not a behaviour to draw.${didYouMean(name, concrete)}`)
    }
    if (!(weight >= 0 && weight < Infinity)) throw new InputError(`random weights: give ${name} a number, 0 or more.`)
    total += weight
    return { name: name as ConcreteBehaviour, below: total }
  })
  if (total === 0) throw new InputError('random weights: give at least one behaviour a weight above 0.')
  const next = mulberry32(seed)
  return () => {
    const point = next() * total
    return bands.find((band) => point < band.below)?.name ?? 'success'
  }
}

/** Tommy Ettinger's public-domain generator. */
function mulberry32(seed: number): () => number {
  let counter = seed
  return () => {
    counter = (counter + 0x6d2b79f5) | 0
    const first = Math.imul(counter ^ (counter >>> 15), counter | 1)
    const second = first ^ (first + Math.imul(first ^ (first >>> 7), first | 61))
    return ((second ^ (second >>> 14)) >>> 0) / 2 ** 32
  }
}
