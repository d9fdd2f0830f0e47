import type { ModelRequest } from '../../mock-llm/index.ts'
import type { Incident, Leak, Report, RowState, Sighting } from '../in-dsh/settings.ts'
import type { Boot } from './boot/layers.ts'
import { rowsOfBoot } from './boot/rows.ts'
import { type Fatal, fatalOnStderr } from './boot/stderr.ts'
import { adapterFor } from './home/kit-layer.ts'
import type { Instance, Plan } from './instance.ts'
import type { Exit } from '../process/child.ts'
import { dataOf, finalText, type SessionEvent, type ToolCall, toolCalls, type TurnEnd } from './session/events.ts'
import { programCalls } from './session/nested-calls.ts'
import type { CommandOutcome } from '../in-dsh/commands.ts'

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
  /** The errors of plugins that DSH caught, and what they logged. Of a process that lives on: since its last Run. */
  incidents: Incident[]
  /** @internal What the plugins registered and returned, newest first. */
  sightings: Sighting[]
  /** @internal What the process was booted from, where the kit composed it. */
  boot?: Boot
}

/** What one task did, whichever way DSH was driven. Where the process lives on, `exit` is `null`. */
export interface Run extends Ending {
  sessionId: string | undefined
  /** The events that this task added to its session. */
  events: SessionEvent[]
  calls: ToolCall[]
  /** The calls of its subagents, at any depth, and of Code Mode programs. */
  nestedCalls: ToolCall[]
  /** The last assistant text that is not empty; for a command, its own text. */
  final: string
  /** The slash command that was run in place of a task. */
  command?: CommandOutcome
  /** Why the last turn ended; `undefined` if none did. */
  end: TurnEnd | undefined
  /** What the model received meanwhile. */
  requests: ModelRequest[]
  /** True where the kit's runner stood in for a part of the command line that this DSH lacks. */
  standIn: boolean
  /** The package that carried the model requests. */
  adapter: string
}

/** With no plan, as for a program that started DSH by itself, only stderr tells what became of the rows. */
export function endingOf(plan: Plan | undefined, state: Partial<Exit>): Ending {
  const { exit = null, signal = null, stdout = '', stderr = '', strays = [] } = state
  const reports = plan?.reports() ?? []
  const all = <Type extends Report['type']>(type: Type): Extract<Report, { type: Type }>[] =>
    reports.filter((entry): entry is Extract<Report, { type: Type }> => entry.type === type)
  const exitCall = all('exit-call')[0]?.place
  const fatal = exit === 0 ? undefined : fatalOnStderr(stderr)
  return {
    exit,
    signal,
    stdout,
    stderr,
    strays,
    leaks: all('leaks').flatMap(({ leaks }) => leaks),
    aids: all('aid').map(({ specifier, importer }) => ({ specifier, importer })),
    rows: rowsOfBoot(reports, stderr),
    incidents: all('incident')
      .slice(plan?.incidentsRead)
      .map(({ incident }) => incident),
    sightings: all('sighting')
      .map(({ sighting }) => sighting)
      .toReversed(),
    boot: plan?.boot,
    ...(exitCall && { exitCall }),
    ...(fatal && { fatal }),
  }
}

/** What is known of an instance's newest process, after a wait on it has failed. */
export function newestEnding({ plans }: Instance, stderr: string): Ending {
  return endingOf(plans.at(-1), { stderr })
}

export type Sighted = Pick<Ending, 'sightings'>

export function sighted<Kind extends Sighting['kind']>(
  { sightings }: Sighted,
  kind: Kind,
): Extract<Sighting, { kind: Kind }>[] {
  return sightings.filter((sighting): sighting is Extract<Sighting, { kind: Kind }> => sighting.kind === kind)
}

export interface Observed {
  sessionId: string | undefined
  events: SessionEvent[]
  /** What the session's subagents logged meanwhile. */
  delegated: SessionEvent[]
  command?: CommandOutcome
  process: Partial<Exit>
}

/** Does `work` while listening to the model, and makes a Run of what it observed. */
export async function observe(instance: Instance, plan: Plan, work: () => Promise<Observed>): Promise<Run> {
  const requests: ModelRequest[] = []
  const stopListening = instance.model.onRequest((request) => requests.push(request))
  const { sessionId, events, delegated, command, process } = await work().finally(stopListening)
  const run: Run = {
    ...endingOf(plan, process),
    sessionId,
    events,
    calls: toolCalls(events),
    nestedCalls: [...toolCalls(delegated), ...programCalls([...events, ...delegated])],
    final: command?.text ?? finalText(events),
    ...(command && { command }),
    end: dataOf(events, 'turn/end').at(-1)?.reason,
    requests,
    standIn: plan.reports().some(({ type }) => type === 'stand-in'),
    adapter: adapterFor(instance.line, plan.launch).package,
  }
  instance.lastEvents = events
  plan.incidentsRead += run.incidents.length
  return run
}
