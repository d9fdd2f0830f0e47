import type { ModelRequest } from '../../mock-llm/index.ts'
import type { Leak, RowState } from '../in-dsh/settings.ts'
import { rowsOfBoot } from './boot/rows.ts'
import { type Fatal, fatalOnStderr } from './boot/stderr.ts'
import { adapterFor } from './home/kit-layer.ts'
import type { Instance, Plan } from './instance.ts'
import type { Exit } from '../process/child.ts'
import { finalText, ofType, type SessionEvent, type ToolCall, toolCalls, type TurnEnd } from './session/events.ts'
import { programCalls } from './session/nested-calls.ts'

/** How a DSH process ended, or stands so far. */
export interface Ending extends Exit {
  /** What kept the process alive after its shutdown, until the kit ended it. */
  leaks: Leak[]
  /** Imports that resolved only through the kit's hook. They would fail in plain DSH. */
  aids: { specifier: string; importer: string }[]
  /** `file:line` of a plugin's own call of `process.exit`. */
  exitCall?: string
  /** What became of each row at boot. After a boot that DSH gave up, only the rows that it names. */
  rows: RowState[]
  /** What ended the process, if not a row and not its own shutdown. */
  fatal?: Fatal
}

/** What one task did, whichever way DSH was driven. Where the process lives on, `exit` is `null`. */
export interface Run extends Ending {
  sessionId: string | undefined
  /** The events that this task added to its session. */
  events: SessionEvent[]
  calls: ToolCall[]
  /** The calls of its subagents, at any depth, and of Code Mode programs. */
  nestedCalls: ToolCall[]
  /** The last assistant text that is not empty. */
  final: string
  /** Why the last turn ended; `undefined` if none did. */
  end: TurnEnd | undefined
  /** What the model received meanwhile. */
  requests: ModelRequest[]
  /** True where the kit's runner stood in for a part of the command line that this DSH lacks. */
  standIn: boolean
  /** The package that carried the model requests. */
  adapter: string
}

export function endingOf(plan: Plan, state: Partial<Exit>): Ending {
  const { exit = null, signal = null, stdout = '', stderr = '', strays = [] } = state
  const reports = plan.reports()
  const aids = reports.flatMap((entry) =>
    entry.type === 'aid' ? { specifier: entry.specifier, importer: entry.importer } : [],
  )
  const leaks = reports.flatMap((entry) => (entry.type === 'leaks' ? entry.leaks : []))
  const exitCall = reports.find((entry) => entry.type === 'exit-call')?.place
  const rows = rowsOfBoot(reports, stderr)
  const fatal = exit === 0 ? undefined : fatalOnStderr(stderr)
  return {
    exit,
    signal,
    stdout,
    stderr,
    strays,
    leaks,
    aids,
    rows,
    ...(exitCall && { exitCall }),
    ...(fatal && { fatal }),
  }
}

export interface Observed {
  sessionId: string | undefined
  events: SessionEvent[]
  /** What the session's subagents logged meanwhile. */
  delegated: SessionEvent[]
  process: Partial<Exit>
}

/** Does `work` while listening to the model, and makes a Run of what it observed. */
export async function observe(instance: Instance, plan: Plan, work: () => Promise<Observed>): Promise<Run> {
  const requests: ModelRequest[] = []
  const stopListening = instance.model.onRequest((request) => requests.push(request))
  const { sessionId, events, delegated, process } = await work().finally(stopListening)
  const run: Run = {
    ...endingOf(plan, process),
    sessionId,
    events,
    calls: toolCalls(events),
    nestedCalls: [...toolCalls(delegated), ...programCalls([...events, ...delegated])],
    final: finalText(events),
    end: ofType(events, 'turn/end').at(-1)?.data.reason,
    requests,
    standIn: plan.reports().some(({ type }) => type === 'stand-in'),
    adapter: adapterFor(instance.line, plan.launch).package,
  }
  instance.lastEvents = events
  return run
}
