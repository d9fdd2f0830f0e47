// What only a run of the user's plugins can tell: which tools are theirs, and what those give today.
import { type Dsh, openDsh } from '../testing/dsh.ts'
import { type Launch, mergeLaunch, type Plugin } from '../harness/home/options.ts'
import type { Run } from '../harness/run.ts'
import type { Stubs } from '../in-dsh/stubs.ts'
import { show } from '../testing/checks.ts'
import { StubFiles } from '../harness/home/stub-files.ts'
import type { Draft, DraftTurn } from './draft.ts'
import { diagnoseBoot, diagnoseFailedWait, type Finding } from '../diagnose/index.ts'
import { ProcessError } from '../process/errors.ts'

/** DSH does not run with the plugins, or runs without them. */
export class BrokenPlugin extends Error {
  readonly findings: Finding[]

  constructor(findings: Finding[]) {
    super('a plugin does not start')
    this.findings = findings
  }
}

/** Opens a handle whose processes reach no server but the model. */
async function withStubs<Value>(
  stubs: Stubs,
  launch: Launch,
  work: (dsh: Dsh, launch: Launch, files: StubFiles) => Promise<Value>,
): Promise<Value> {
  const dsh = await openDsh()
  try {
    const files = new StubFiles(dsh.instance)
    files.set(stubs)
    return await work(dsh, mergeLaunch(launch, files.launch([stubs])), files)
  } catch (error) {
    throw error instanceof ProcessError ? new BrokenPlugin(await diagnoseFailedWait(error, dsh.instance)) : error
  } finally {
    await dsh.close()
  }
}

/** The tools that the model is offered only when the plugins are mounted. */
export async function toolsOf(plugins: Plugin[]): Promise<Set<string>> {
  const offeredWith = (mounted: Plugin[]): Promise<string[]> =>
    withStubs({ http: [], replay: {} }, { plugins: mounted }, async (dsh, launch) => {
      dsh.model.script(['Hi.'])
      const run = await (await dsh.warm(launch)).run('Say hi.')
      const broken = await diagnoseBoot(run, dsh.instance.runtime)
      if (broken.length > 0) throw new BrokenPlugin(broken)
      return run.requests[0]?.tools.map(({ name }) => name) ?? []
    })
  const [stock, all] = await Promise.all([offeredWith([]), offeredWith(plugins)])
  return new Set(all.filter((name) => !stock.includes(name)))
}

/** Runs the draft, and changes what it expects wherever the plugins no longer do as recorded. Each change is a gap. */
export async function tryOut(draft: Draft, plugins: Plugin[]): Promise<void> {
  const { replay, approvals, permission } = draft
  await withStubs({ http: [], replay, approvals }, { plugins, permission }, async (dsh, launch, files) => {
    for (const [name, content] of Object.entries(draft.files)) dsh.workspace.write(name, content)
    const warm = await dsh.warm(launch)
    for (const [index, turn] of draft.turns.entries()) {
      dsh.model.script(turn.model)
      const run = await warm.run(turn.task, { sessionId: 'try-out' })
      reconcile(turn, run, dsh.instance.root.path, (gap) => draft.gaps.push(`Turn ${index + 1}: ${gap}`))
    }
    for (const url of new Set(files.requestsOf().map((request) => request.url.replace(/\?.*/s, '')))) {
      draft.http.push({ url, error: true })
      draft.gaps.push(`A log holds no HTTP answers, so requests to ${url} fail. Put the real answer under "http".`)
    }
  })
}

function reconcile(turn: DraftTurn, run: Run, root: string, noteGap: (gap: string) => void): void {
  const answered = run.requests.length
  const exit = run.end?.kind === 'completed' ? 0 : 1
  if (answered < turn.model.replies.length) {
    turn.model = { replies: turn.model.replies.slice(0, answered) }
    noteGap(`with these plugins it ends after ${answered} of the model's replies, as ${show(run.end)}.`)
  }
  turn.calls = run.calls.map((now, at) => {
    const then = turn.calls[at]
    if (then?.result === undefined || (then.result === now.result && then.error === now.error))
      return { ...now, result: then?.result }
    const seen = now.result?.replaceAll(root, '…')
    noteGap(
      `call ${at + 1} (${now.tool}) gave ${show(then.result)} in the session, and ${show(seen)} on replay. Its result is not checked.`,
    )
    return { ...now, result: undefined }
  })
  Object.assign(turn, { exit, final: run.final })
}
