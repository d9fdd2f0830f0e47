import { statSync } from 'node:fs'
import type { Instance } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import type { Child } from '../../process/child.ts'
import { observe, type Observed, type Run } from '../run.ts'
import { readSessionLog, sessionLogFiles } from '../session/log.ts'
import { delegatedEvents } from '../session/nested-calls.ts'
import { standInSettings } from './stand-in.ts'

export interface HeadlessOptions extends Launch {
  /** Passes `--json`. */
  json?: boolean
  /** Passes `--session-id`. */
  sessionId?: string
  /** Text to pipe in. */
  stdin?: string
  /** Further arguments, before the task. */
  args?: string[]
  /** Runs beside the process, to signal it for one. */
  during?: (process: Child) => Promise<unknown>
}

/** Runs `dsh --profile headless TASK` to its end. The events are read from the session's log. */
export async function runHeadless(
  instance: Instance,
  task: string | undefined,
  options: HeadlessOptions,
): Promise<Run> {
  const { json, sessionId, stdin, args = [], during } = options
  const flags = [...(json ? ['--json'] : []), ...(sessionId === undefined ? [] : ['--session-id', sessionId])]
  const composition = instance.compose(options, 'headless')
  const standIn = flags.length > 0 || stdin !== undefined ? await standInSettings(instance, [composition.profile]) : {}
  // The launcher takes the first "--" for itself.
  const endOfFlags = flags.length + args.length > 0 ? ['--'] : ['--', '--']
  const words = task === undefined ? [] : /^-./s.test(task) ? [...endOfFlags, task] : [task]
  const plan = instance.planBoot(composition, [...flags, ...args, ...words], options, standIn)

  return observe(instance, plan, async () => {
    const newEvents = watchLogs(instance.home.path, sessionId)
    const child = instance.spawn(plan, { stdin })
    const [process] = await Promise.all([child.exited(), during?.(child)])
    return { ...newEvents(), process }
  })
}

/** Gives a function that finds the top-level session written since this call, and its new events. */
function watchLogs(home: string, continued: string | undefined): () => Omit<Observed, 'process'> {
  const sizes = new Map(sessionLogFiles(home).map((file) => [file, statSync(file).size]))
  const earlier = continued === undefined ? [] : [...sizes.keys()].map(readSessionLog)
  const seen = earlier.find(({ header }) => header.id === continued)?.events.length
  return () => {
    const written = sessionLogFiles(home).filter((file) => statSync(file).size !== sizes.get(file))
    const logs = written.map(readSessionLog).toSorted((a, b) => a.header.createdAt - b.header.createdAt)
    const log = logs.find(({ header }) => header.id === continued) ?? logs.find(({ header }) => !header.parentSession)
    const events = log?.events.slice(seen) ?? []
    return {
      sessionId: log?.header.id,
      events,
      delegated: log ? delegatedEvents(logs, log.header.id, events[0]?.time) : [],
    }
  }
}
