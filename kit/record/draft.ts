import { CODE_TOOL, delegates } from '../harness/session/nested-calls.ts'
import type { Approval, PermissionPreset } from '../harness/home/options.ts'
import type { ToolCall } from '../harness/session/events.ts'
import type { SessionLog } from '../harness/session/log.ts'
import type { HttpStub, RecordedResult } from '../in-dsh/stubs.ts'
import { InputError } from '../../files/errors.ts'
import { shownPath } from '../../files/files.ts'
import { type Script, scriptOf } from './ending.ts'
import { approvalsOf, callsOf, presetOf, type RecordedTurn, turnsOf } from '../harness/session/turns.ts'
import { filesFor, relativeTo } from './workspace.ts'

export interface DraftTurn {
  task: string
  model: Script
  exit: number
  final: string
  calls: ToolCall[]
}

/** A scenario in the making. */
export interface Draft {
  /** The tools that really run. */
  executed: Set<string>
  permission?: PermissionPreset
  approvals: Approval[]
  files: Record<string, string>
  http: HttpStub[]
  replay: Record<string, RecordedResult[]>
  turns: DraftTurn[]
  /** What the replay does not reproduce, in words. */
  gaps: string[]
}

const NO_RESULT = '(No result was recorded.)'

export function draftOf(log: SessionLog, executed: Set<string>): Draft {
  const gaps = log.cutOff ? ['The log is cut off in its last frame or line. All before that is used.'] : []
  const { cwd } = log.header
  const recorded = turnsOf(log.events, gaps)
  if (recorded.length === 0) {
    throw new InputError(
      `${shownPath(log.path)}: the session has no turn${log.cutOff ? ' before the place where the log is cut off' : ''}. Record one in which a task was given.`,
    )
  }
  const calls = recorded.flatMap((turn) => turn.calls)
  const files = filesFor(calls, executed, cwd, gaps)
  if (calls.some(({ tool }) => tool === CODE_TOOL)) {
    gaps.push(
      `DSH reserves the name ${CODE_TOOL}, so it is replayed as recorded_${CODE_TOOL}. The tools that its code called do not run.`,
    )
  }
  if (calls.some(({ tool }) => delegates(tool) && !executed.has(tool))) {
    gaps.push("Subagents do not run: only their results are replayed. Record a subagent's own log to replay its turn.")
  }

  const turns = recorded.map((turn, index) =>
    draftTurn(turn, executed, cwd, (gap) => gaps.push(`Turn ${index + 1}: ${gap}`)),
  )
  const replayed = Map.groupBy(
    turns.flatMap((turn) => turn.calls).filter(({ tool }) => !executed.has(tool)),
    ({ tool }) => tool,
  )
  const replay = [...replayed].map(([tool, own]) => [
    tool,
    own.map(({ result, error }) => ({ text: result ?? NO_RESULT, ...(error && { error }) })),
  ])
  const preset = presetOf(log.events)
  return {
    executed,
    permission: preset === 'read-only' || preset === 'danger-full-access' ? preset : undefined,
    // A replayed tool asks nobody.
    approvals: approvalsOf(log.events).flatMap(({ tool, answer }) => (executed.has(tool) ? answer : [])),
    files,
    http: [],
    replay: Object.fromEntries(replay),
    turns,
    gaps,
  }
}

function draftTurn(
  turn: RecordedTurn,
  executed: Set<string>,
  cwd: string | undefined,
  noteGap: (gap: string) => void,
): DraftTurn {
  const model = structuredClone(scriptOf(turn, noteGap))
  const scripted = model.replies.flatMap(callsOf)
  const unmatched = [...turn.calls]
  // The script decides what is called, even where the log stops before a call began.
  const calls = scripted.map((call): ToolCall => {
    const at = unmatched.findIndex(({ tool }) => tool === call.tool)
    const [made] = at === -1 ? [] : unmatched.splice(at, 1)
    if (call.tool === CODE_TOOL) call.tool = `recorded_${CODE_TOOL}`
    const { tool = '' } = call
    if (executed.has(tool) && call.input !== undefined) call.input = relativeTo(cwd, call.input)
    return { id: '', input: call.input, result: undefined, error: false, ...made, tool }
  })
  const fails = model.repeatLast || model.replies.at(-1)?.stop === 'max_tokens'
  const final = model.replies.findLast(({ text }) => text)?.text ?? ''
  return { task: turn.task, model, exit: fails ? 1 : 0, final, calls }
}
