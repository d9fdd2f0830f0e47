// The one place that compares versions. A new line is a file beside this one, and an entry here.
import { facts as facts01 } from './0.1.ts'
import { facts as facts02 } from './0.2.ts'
import type { Facts } from './facts.ts'

export const FACTS = { '0.2': facts02, '0.1': facts01 } satisfies Record<string, Facts>

export type LineName = keyof typeof FACTS

export const LINE_NAMES = Object.keys(FACTS) as LineName[]
export const NEWEST: LineName = '0.2'

/** A value for each line. None may be left out. */
export type PerLine<Value> = Record<LineName, Value>

/** The line whose expectations a release is held to. From 0.1.2 on, releases are nearer to 0.2 than to 0.1.0. */
export function lineNameOf(version: string): LineName {
  return /^0\.(?:0|1\.[01])\b/.test(version) ? '0.1' : '0.2'
}

/** The value for a line, where it is stated per line; otherwise the value itself. */
export function forLine<Value>(value: Value | PerLine<Value>, name: LineName): Value {
  const isPerLine = value instanceof Object && LINE_NAMES.every((line) => line in value)
  return isPerLine ? (value as PerLine<Value>)[name] : (value as Value)
}
