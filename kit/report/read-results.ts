import { isObject } from '../../mock-llm/wire/json.ts'
import { InputError, messageOf } from '../../files/errors.ts'
import { readText, shownPath } from '../../files/files.ts'
import { LIMITS } from '../../files/limits.ts'
import { validateValue } from '../../files/validate.ts'
import { type Check, checkSchema, type Results, resultsSchema } from './results.ts'
import { clip, oneLine } from '../../files/text.ts'

type Fields = Record<string, unknown>

const CURE = 'Name a file that "dsh-kit verify --json" wrote.'

/** The runs in a results file, whether the kit or another tool wrote it. Unknown keys are ignored. */
export function readResults(path: string): Results[] {
  const name = shownPath(path)
  const data = parse(readText(path, LIMITS.resultsBytes), name)
  if (isObject(data) && typeof data.format === 'number' && data.format > 1) {
    throw new InputError(
      `${name}: this is results format ${data.format}; this dsh-kit reads format 1. Upgrade dsh-kit.`,
    )
  }
  if (!isObject(data) || !Array.isArray(data.runs) || data.runs.length === 0) return [runOf(data, name)]
  return data.runs.map((run, at) => runOf(run, `${name}: runs[${at}]`))
}

function runOf(data: unknown, name: string): Results {
  if (!isObject(data) || !Array.isArray(data.results)) {
    throw new InputError(`${name}: not a results file: it has no "results" list. ${CURE}`)
  }
  const run = validateValue(resultsSchema, { ...withoutNulls(data), results: data.results.map(completed) }, name)
  const [repeated] = [...Map.groupBy(run.results, ({ id }) => id)].find(([, same]) => same.length > 1) ?? []
  if (repeated !== undefined) throw new InputError(`${name}: "${oneLine(repeated)}" has two results. Keep one.`)
  return run
}

function parse(text: string, name: string): unknown {
  try {
    const data: unknown = JSON.parse(text)
    if (isDeeperThan(data, LIMITS.yamlDepth)) throw new Error('its values are nested too deeply')
    return data
  } catch (error) {
    throw new InputError(`${name}: cannot read it as JSON: ${oneLine(messageOf(error))}. ${CURE}`, { cause: error })
  }
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1))
}

function withoutNulls(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null))
}

/** Only `id` and `status` must be there. A `hazard` given as text is its own advice. */
function completed(result: unknown): unknown {
  if (!isObject(result)) return result
  const { hazard, evidence, status } = result
  return {
    claim: '',
    via: 'native',
    ms: 0,
    flaky: false,
    advice: typeof hazard === 'string' ? hazard : undefined,
    ...withoutNulls(result),
    hazard: Boolean(hazard),
    evidence: [evidence ?? []]
      .flat()
      .filter((item) => !isObject(item) || Object.keys(item).length > 0)
      .map((item) => asCheck(item, status === 'pass')),
  }
}

/** Evidence of another shape is kept as what was observed. */
function asCheck(item: unknown, passed: boolean): Check {
  const own = checkSchema.safeParse(item)
  if (own.success) return own.data
  const { name, ok, expected, ...rest } = isObject(item) ? item : {}
  const observed = isObject(item) ? (Object.keys(rest).join() === 'observed' ? rest.observed : rest) : item
  return {
    name: name === undefined ? 'evidence' : clip(textOf(name), 200),
    ok: typeof ok === 'boolean' ? ok : passed,
    expected: expected === undefined ? '' : textOf(expected),
    observed: textOf(observed),
  }
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}
