import { z } from 'zod'

export const STATUSES = ['pass', 'fail', 'expected-fail', 'unsupported'] as const
export const VIAS = ['native', 'add-on', 'kit'] as const

const findingSchema = z.object({
  /** The same for every fault of this kind, in every release of the kit. */
  code: z.string(),
  cause: z.string(),
  cure: z.string(),
  /** `file:line`, or a file. */
  place: z.string().optional(),
  /** The id or the name of the row at fault. */
  row: z.string().optional(),
})

const borrowedSchema = z.object({
  /** The DSH release that the packages come from. */
  release: z.string(),
  packages: z.array(z.string()),
  /** What the kit supplied to make them load. */
  shim: z.string().optional(),
})

export const checkSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  /** What the check asks for. It never varies between runs, so VERIFIED.md can show it. */
  expected: z.string(),
  observed: z.string(),
  /** True where `observed` is the same on every run and machine, so that a generated page can show it. */
  stable: z.boolean().optional(),
  /** Views show these in place of `observed`. */
  findings: z.array(findingSchema).optional(),
  /** `file:line` of the expectation, where it stands in a user's file. */
  place: z.string().optional(),
  diff: z.string().optional(),
})

const timelineEntrySchema = z.object({
  /** Milliseconds since the first entry. */
  ms: z.number(),
  kind: z.enum(['user', 'reasoning', 'assistant', 'call', 'result', 'event', 'end']),
  text: z.string(),
  /** On a tool's result: whether it is an error. */
  failed: z.boolean().optional(),
  /** On an entry that stands for others, how many. */
  leftOut: z.int().optional(),
})

const resultSchema = z.object({
  /** `area/name` for a contract, `file/name` for a scenario, `check/name` for a plugin check. */
  id: z.string(),
  /** For a plugin check: the plugin, as it was named. */
  plugin: z.string().optional(),
  claim: z.string(),
  status: z.enum(STATUSES),
  via: z.enum(VIAS),
  /** Packages of another release ran in place of the runtime's own, so the result says nothing of those. */
  borrowed: borrowedSchema.optional(),
  ms: z.number(),
  evidence: z.array(checkSchema),
  control: z.enum(['caught', 'missed']).optional(),
  /** The sabotage, and for a missed control what happened instead. */
  controlNote: z.string().optional(),
  /** True for a behaviour that holds but hurts; `advice` then says what to do about it. */
  hazard: z.boolean(),
  advice: z.string().optional(),
  flaky: z.boolean(),
  /** For `unsupported`: the capabilities that the runtime lacks. */
  missing: z.array(z.string()).optional(),
  /** Why it is not a pass: the baseline's reason, or what is missing, in words. */
  reason: z.string().optional(),
  /** A crash or time-out, as opposed to a failed check. */
  error: z.string().optional(),
  /** The packages that carried the model requests. */
  adapter: z.string().optional(),
  /** Where upstream states the behaviour. */
  source: z.string().optional(),
  /** `file:line` of a scenario. */
  place: z.string().optional(),
  /** The command that runs this alone. */
  rerun: z.string().optional(),
  /** Things to know that are no failure, such as an aid of the kit's that a plugin relied on. */
  notes: z.array(z.string()).optional(),
  /** Faults that fail nothing. */
  warnings: z.array(findingSchema).optional(),
  timeline: z.array(timelineEntrySchema).optional(),
  /** A PNG as base64. Only the HTML page shows it. */
  screenshot: z.base64().optional(),
})

const runtimeSchema = z.object({
  version: z.string(),
  node: z.string().optional(),
  /** Official packages that DSH does not itself depend on, with their versions. */
  addOns: z.record(z.string(), z.string()).optional(),
  /** What the kit supplies or shims on this runtime, and warnings such as a mixed set of versions. */
  notes: z.array(z.string()).optional(),
})

const rangeSchema = z.object({
  plugin: z.string(),
  /** The DSH versions that the plugin declares. Absent: it declares none. */
  declares: z.string().optional(),
  /** Whether that range admits this runtime. */
  admits: z.boolean(),
  /** True where DSH refused the plugin for its range, so that nothing was seen of how it works there. */
  barred: z.boolean(),
})

export const resultsSchema = z.object({
  format: z.literal(1),
  /** The command that made these results. */
  command: z.enum(['verify', 'test', 'check']).default('verify'),
  runtime: runtimeSchema,
  /** The filters or contract files that the run was given. Absent or empty: the whole catalogue. */
  filters: z.array(z.string()).optional(),
  shard: z.object({ index: z.int().min(1), count: z.int().min(1) }).optional(),
  /** How the results differ from the baseline; each fails the run. */
  changes: z.array(z.object({ id: z.string(), message: z.string() })).optional(),
  /** Why the run, or the rest of it, could not be made: its runtime could not be had, say. */
  error: z.string().optional(),
  /** For a plugin check: what each plugin declares. */
  ranges: z.array(rangeSchema).optional(),
  results: z.array(resultSchema),
})

export type Status = (typeof STATUSES)[number]
export type Via = (typeof VIAS)[number]
export type Finding = z.output<typeof findingSchema>
export type Borrowed = z.output<typeof borrowedSchema>
export type DeclaredRange = z.output<typeof rangeSchema>
export type Check = z.output<typeof checkSchema>
export type TimelineEntry = z.output<typeof timelineEntrySchema>
export type Result = z.output<typeof resultSchema>
export type Results = z.output<typeof resultsSchema>
