import { existsSync } from 'node:fs'
import { extname } from 'node:path'
import { type Document, isScalar, type YAMLMap } from 'yaml'
import { z } from 'zod'
import { InputError } from '../files/errors.ts'
import { shownPath, writeText } from '../files/files.ts'
import { validateFile } from '../files/validate.ts'
import { parseYaml, readYaml } from '../files/yaml-file.ts'
import { setEntries } from '../kit/report/edit-yaml.ts'
import { type Result, type Results, type Status, STATUSES } from '../kit/report/results.ts'
import { whyFailed, whyNotPassed } from '../kit/report/verdict.ts'
import { LOCKED_FROM_NPM } from '../kit/runtimes/locks.ts'
import { redact } from '../kit/secrets/redact.ts'

const entrySchema = z.strictObject({
  status: z.enum(STATUSES).describe('"fail" and "expected-fail" mean the same here.'),
  reason: z.string().optional().describe('Why it is not a pass. Required unless the status is "pass".'),
})

/** A baseline whose reasons may still be missing: an update fills them in. */
const draftSchema = z.strictObject({
  $schema: z.string().optional(),
  format: z.literal(1, 'this dsh-kit reads baseline format 1. Write "format: 1", or upgrade dsh-kit for a newer one.'),
  dsh: z
    .string()
    .min(1)
    .optional()
    .describe('The DSH that these statuses were seen on. It runs unless --dsh names another.'),
  contracts: z.record(z.string(), entrySchema),
})

export const baselineSchema = draftSchema.extend({
  contracts: z.record(
    z.string(),
    entrySchema.refine(({ status, reason }) => status === 'pass' || Boolean(reason?.trim()), {
      error: 'an entry that is not a pass needs a reason. Add "reason:" and say why.',
    }),
  ),
})

export type Baseline = z.output<typeof baselineSchema>
type Entry = z.output<typeof entrySchema>

interface Scope {
  /** False for a filtered or sharded run, which says nothing about the ids that it left out. */
  wholeCatalogue: boolean
}

export function readBaseline(path: string): Baseline {
  if (!existsSync(path)) {
    throw new InputError(
      `${shownPath(path)}: no such baseline. Check the path, or create it with verify --update-baseline.`,
    )
  }
  return validateFile(baselineSchema, readYaml(path))
}

/** Turns each listed failure into `expected-fail`, and records every difference in `changes`. */
export function applyBaseline(run: Results, baseline: Baseline, { wholeCatalogue }: Scope): Results {
  if (run.error !== undefined) return run
  const entries = new Map(Object.entries(baseline.contracts))
  const ran = new Set(run.results.map(({ id }) => id))
  const changed = run.results.flatMap(({ id, status }) => {
    const entry = entries.get(id)
    if (!entry) return [{ id, message: `not listed, now ${outcome(status)}` }]
    return outcome(entry.status) === outcome(status)
      ? []
      : [{ id, message: `was ${entry.status}, now ${outcome(status)}` }]
  })
  const gone = [...entries]
    .filter(([id]) => wholeCatalogue && !ran.has(id))
    .map(([id, { status }]) => ({ id, message: `was ${status}, now gone from the catalogue` }))
  const results = run.results.map((result) => judged(result, entries.get(result.id)))
  return { ...run, changes: [...changed, ...gone], results }
}

/** What happened, whatever any baseline made of it. */
function outcome(status: Status): Status {
  return status === 'expected-fail' ? 'fail' : status
}

function judged(result: Result, entry: Entry | undefined): Result {
  if (outcome(result.status) !== 'fail') return result
  if (entry && outcome(entry.status) === 'fail') return { ...result, status: 'expected-fail', reason: entry.reason }
  return result.status === 'fail' ? result : { ...result, status: 'fail', reason: undefined }
}

const EMPTY_BASELINE = `# The status that each contract is expected to have. Any change fails "dsh-kit verify --baseline".
# "--update-baseline" rewrites the statuses, and keeps reasons and comments.
format: 1
contracts: {}
`

/**
 * Makes the file agree with a run, editing it in place so that what its owner wrote stays.
 * It then names the run's DSH, unless entries of another one remain: that one is returned.
 */
export function updateBaseline(path: string, run: Results, { wholeCatalogue }: Scope): string | undefined {
  const { document, listed, dsh = LOCKED_FROM_NPM } = openForUpdate(path)
  const entries = new Map(wholeCatalogue ? [] : listed)
  for (const result of run.results) entries.set(result.id, entryFor(result, listed.get(result.id), run.runtime.version))

  setEntries(document, 'contracts', listed, entries)
  const isMixed = entries.size > run.results.length && dsh !== run.runtime.version
  if (!isMixed) nameDsh(document, run.runtime.version)
  const isJson = extname(path).toLowerCase() === '.json'
  writeText(path, isJson ? `${JSON.stringify(document.toJS(), null, 2)}\n` : document.toString({ lineWidth: 0 }))
  return isMixed ? dsh : undefined
}

function nameDsh(document: Document, version: string): void {
  if (document.has('dsh')) return document.set('dsh', version)
  const top = document.contents as YAMLMap
  const format = top.items.findIndex(({ key }) => isScalar(key) && key.value === 'format')
  top.items.splice(format + 1, 0, document.createPair('dsh', version))
}

/** Refuses a file that is no baseline, so that an update never replaces it. One that is absent or blank starts empty. */
export function openForUpdate(path: string): { document: Document; listed: Map<string, Entry>; dsh?: string } {
  const existing = existsSync(path) ? readYaml(path) : undefined
  const file = existing && existing.data !== null ? existing : parseYaml(EMPTY_BASELINE, path)
  const { document } = file
  document.commentBefore ??= existing?.document.commentBefore ?? null
  document.comment ??= existing?.document.comment ?? null
  const { contracts, dsh } = validateFile(draftSchema, file)
  return { document, listed: new Map(Object.entries(contracts)), dsh }
}

/** A reason explains one status, so it does not outlive that status. */
function entryFor(result: Result, listed: Entry | undefined, version: string): Entry {
  const status = outcome(result.status)
  if (listed && outcome(listed.status) === status && (status === 'pass' || listed.reason?.trim())) return listed
  if (status === 'pass') return { status }
  if (status === 'unsupported') return { status, reason: redact(whyNotPassed(result)) }
  return { status: 'expected-fail', reason: redact(`Not yet explained. On DSH ${version} it ${whyFailed(result)}.`) }
}
