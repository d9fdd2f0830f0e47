import { z } from 'zod'
import { InputError } from './errors.ts'
import { didYouMean } from './nearest.ts'
import type { DataPath, YamlFile } from './yaml-file.ts'

type Issue = z.core.$ZodIssue
const SHOWN_PROBLEMS = 10

/**
 * Checks a file against a schema of `z.strictObject`s, and names the line and the cure of each problem.
 * A number or boolean where text is expected becomes the text that was typed.
 */
export function validateFile<Schema extends z.ZodType>(schema: Schema, file: YamlFile): z.output<Schema> {
  return validate(schema, file.data, file)
}

/** As `validateFile`, for a value from code or a flag. `name` starts each message. */
export function validateValue<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  name: string,
): z.output<Schema> {
  return validate(schema, value, { place: () => name, typed: () => undefined })
}

function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: Pick<YamlFile, 'place' | 'typed'>,
): z.output<Schema> {
  for (let data = value; ;) {
    const result = schema.safeParse(data, { reportInput: true, error: explain })
    if (result.success) return result.data
    const issues = result.error.issues.flatMap((issue) => likeliest(issue))
    const scalars = issues.filter(isScalarForText)
    if (scalars.length === 0) throw new InputError(describe(issues, source))
    for (const { path, input } of scalars) data = replaced(data, path, source.typed(path) ?? String(input))
  }
}

function isScalarForText(issue: Issue): boolean {
  return (
    issue.code === 'invalid_type' && issue.expected === 'string' && ['number', 'boolean'].includes(typeof issue.input)
  )
}

/** Copies along the path, since an aliased value may stand elsewhere as a real number. */
function replaced(data: unknown, [key, ...rest]: DataPath, value: string): unknown {
  if (key === undefined) return value
  const copy = (Array.isArray(data) ? [...data] : { ...(data as object) }) as Record<PropertyKey, unknown>
  copy[key] = replaced(copy[key], rest, value)
  return copy
}

/** Of a union's branches, reports the one that the value most resembles. */
function likeliest(issue: Issue, prefix: DataPath = []): Issue[] {
  const path = [...prefix, ...issue.path]
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [{ ...issue, path }]
  const [best = []] = issue.errors.toSorted((a, b) => unlikeness(a) - unlikeness(b))
  if (unlikeness(best) < WRONG_KIND) return best.flatMap((inner) => likeliest(inner, path))
  const kinds = new Set(
    issue.errors.flat().map((inner) => ('expected' in inner ? kindName(inner.expected) : 'another value')),
  )
  return [{ ...issue, path, message: `expected ${[...kinds].join(' or ')}, found ${found(issue.input)}` }]
}

const WRONG_KIND = 1000

function unlikeness(branch: Issue[]): number {
  const weigh = (issue: Issue): number => {
    if (isScalarForText(issue)) return 0
    if (issue.code === 'unrecognized_keys') return issue.keys.length * 2
    if (issue.path.length > 0) return 1
    if (issue.code === 'invalid_union') return Math.min(WRONG_KIND, ...issue.errors.map(unlikeness))
    return issue.code === 'invalid_type' || issue.code === 'custom' ? WRONG_KIND - Number(issue.code === 'custom') : 1
  }
  return branch.reduce((sum, issue) => Math.max(sum, Math.min(sum + weigh(issue), WRONG_KIND - 1), weigh(issue)), 0)
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : []
    const cure = (key: string): string => didYouMean(key, known) || ` The keys here are: ${known.join(', ')}.`
    return issue.keys.map((key) => `unknown key "${key}".${cure(key)}`).join(' ')
  }
  if (issue.code === 'invalid_value') {
    const values = issue.values.map(String)
    const guess = didYouMean(String(issue.input), values)
    return guess
      ? `${found(issue.input)} is not allowed.${guess}`
      : `expected one of ${values.join(', ')}; found ${found(issue.input)}`
  }
  if (issue.code !== 'invalid_type') return undefined
  if (issue.input === undefined) return `this is required; give ${kindName(issue.expected)}`
  const cure = issue.expected === 'string' && issue.input !== null ? '. Put it in quotes if it is meant as text' : ''
  return `expected ${kindName(issue.expected)}, found ${found(issue.input)}${cure}`
}

const KIND_NAMES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
}

function kindName(kind: unknown): string {
  return KIND_NAMES[String(kind)] ?? `a ${String(kind)}`
}

function found(input: unknown): string {
  if (input === null || input === undefined) return 'nothing'
  if (typeof input === 'object') return Array.isArray(input) ? 'a list' : 'a mapping'
  if (typeof input !== 'string') return String(input)
  // Cut between words, since half a secret would not be redacted.
  return JSON.stringify(input.length > 60 ? input.slice(0, 61).replace(/\S*$/, '…') : input)
}

function describe(issues: Issue[], source: Pick<YamlFile, 'place'>): string {
  // A misspelt key also shows as a missing one, so the misspelling goes first.
  const ordered = issues.toSorted(
    (a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'),
  )
  const lines = ordered.slice(0, SHOWN_PROBLEMS).map((issue) => {
    const at = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path
    const field = issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ` : ''
    return `${source.place(at)}: ${field}${issue.message}`
  })
  if (issues.length > SHOWN_PROBLEMS) lines.push(`and ${issues.length - SHOWN_PROBLEMS} more problems`)
  return lines.join('\n')
}
