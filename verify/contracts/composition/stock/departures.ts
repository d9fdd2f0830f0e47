import type { Line } from 'dsh-kit'
import type { Values } from '../plugins/values.ts'
import * as older from './0.1.ts'
import * as newer from './0.2.ts'

type Departures = Record<'missing' | 'changed', string[]>

/** Where a profile departs from its line's list. Rows and keys that the list lacks are not looked at. */
export function departures(line: Line, profile: 'headless' | 'web', values: Values): Departures {
  return departuresFrom(line.pick({ '0.2': newer, '0.1': older })[profile], values)
}

export function departuresFrom(list: string, values: Values): Departures {
  const found = { missing: [] as string[], changed: [] as string[] }
  let row = ''
  for (const word of list.trim().split(/\s+/)) {
    const [key = '', listed] = word.split('=')
    if (listed === undefined) row = key
    const own = values[row]
    const value = own?.[key]?.join('|')
    if (listed === undefined && !own) found.missing.push(row)
    if (listed !== undefined && own && value !== listed) found.changed.push(`${row}: ${key} is ${value}, not ${listed}`)
  }
  return found
}
