import { InvalidArgumentError, Option } from 'commander'
import { didYouMean } from '../files/nearest.ts'

const PROFILES = ['headless', 'web', 'base', 'bare']

export function profileOption(byDefault = 'headless'): Option {
  return new Option('--profile <name>', `${PROFILES.join(', ')} (default: ${byDefault})`).argParser((name) => {
    if (PROFILES.includes(name)) return name
    throw new InvalidArgumentError(`Use one of ${PROFILES.join(', ')}.${didYouMean(name, PROFILES)}`)
  })
}
