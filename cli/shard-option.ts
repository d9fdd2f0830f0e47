import { InvalidArgumentError } from 'commander'
import type { Shard } from '../verify/select.ts'

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? []
  if (index >= 1 && index <= count) return { index, count }
  throw new InvalidArgumentError('Give it as i/n with i from 1 to n, such as 1/3.')
}
