// Plain objects for the user's own `test.extend` and `expect.extend`. Importing vitest here would give the kit's copy.
import type { Run } from '../harness/run.ts'
import { PLUGIN_WATCH } from '../harness/instance.ts'
import { describeFailures, judgeRun, refuseBrokenRows, validated } from './expect/run.ts'
import type { ExpectedCall, RunExpectations } from './expect/types.ts'
import { type Dsh, type DshOptions, openDsh } from './dsh.ts'

export interface DshFixtures {
  /** What `dsh` is opened with. Override it in `test.extend`. */
  dshOptions: DshOptions
  /** A handle of the test's own, closed after it. Outbound requests with no stub are blocked. */
  dsh: Dsh
}

export const fixtures = {
  dshOptions: {} as DshOptions,
  dsh: async ({ dshOptions }: Pick<DshFixtures, 'dshOptions'>, use: (dsh: Dsh) => Promise<void>): Promise<void> => {
    const dsh = await openDsh({ http: [], ...dshOptions, imports: [PLUGIN_WATCH, ...(dshOptions.imports ?? [])] })
    try {
      await use(dsh)
    } finally {
      await dsh.close()
    }
  },
}

/** For types: `declare module 'vitest' { interface Matchers<T = any> extends DshMatchers {} }`. */
export interface DshMatchers {
  toMatchRun(expected: RunExpectations): void
  toHaveCalledTool(tool: string, details?: Omit<ExpectedCall, 'tool'>): void
  toHaveOfferedTool(tool: string): void
  /** A string need only occur somewhere in what the model was sent. */
  toHaveSent(text: string | RegExp): void
}

interface MatcherResult {
  pass: boolean
  message(): string
}

function toMatchRun(run: Run, expectations: RunExpectations): MatcherResult {
  if (!Array.isArray(run?.calls))
    throw new TypeError('This matcher takes a Run, such as `await dsh.headless(task)` gives.')
  const expected = validated(expectations)
  if (expected.files || expected.http)
    throw new TypeError('A Run holds no files or HTTP requests. Use dsh.assert(run, …).')
  refuseBrokenRows(run, expected)
  const checks = judgeRun(expected, run)
  if (checks.length === 0) throw new TypeError('This expects nothing. Give it a key, such as "final" or "calls".')
  const pass = checks.every(({ ok }) => ok)
  const negated = checks.map((check) => ({ ...check, ok: false, expected: `not ${check.expected}` }))
  return { pass, message: () => describeFailures(pass ? negated : checks, run) }
}

export const matchers = {
  toMatchRun,
  toHaveCalledTool: (run: Run, tool: string, details?: Omit<ExpectedCall, 'tool'>): MatcherResult =>
    toMatchRun(run, { calls: [{ tool, ...details }] }),
  toHaveOfferedTool: (run: Run, tool: string): MatcherResult => toMatchRun(run, { tools: [tool] }),
  toHaveSent: (run: Run, text: string | RegExp): MatcherResult =>
    toMatchRun(run, { sent: typeof text === 'string' ? { contains: text } : text }),
}
