// Notes the errors of users' code that DSH catches and tells nobody of, and what that code logs.
// Every call and every error passes through unchanged.
import { format } from 'node:util'
import { type Context, EventsService, type Fiber, type Message } from '@deepseek-ai/cordis'
import { frames, isUsers, placeOfError, usersPlace } from './call-site.ts'
import { type Incident, report } from './settings.ts'
import { STOPPED } from './trial.ts'

const MOST_INCIDENTS = 10_000
const EXPORTER_ID = -1
const EVERY_LEVEL = 3
const LOADING = 1

const isCordis = (file: string): boolean => /\/cordis\/(?:lib|src)\//.test(file)

let count = 0
const noted = new WeakSet<object>()

function tell(incident: Incident): void {
  if (!incident.text.includes(STOPPED) && ++count <= MOST_INCIDENTS) report({ type: 'incident', incident })
}

function caught(error: unknown, during: string, fiber: Fiber | undefined, fallback?: string): void {
  if (error instanceof Object && noted.has(error)) return
  if (error instanceof Object) noted.add(error)
  const text = error instanceof Error ? error.message : String(error)
  tell({ kind: 'caught', text, during, place: placeOfError(error) ?? fallback, row: fiber?.entry?.options.id })
}

/** The nearest code on the stack that is not Cordis's. */
function caller(): string | undefined {
  const frame = frames().find(({ file }) => !isCordis(file))
  return frame && isUsers(frame.file) ? `${frame.file}:${frame.line}` : undefined
}

/** Cordis logs what a fiber's start or a disposer throws, and goes on. */
function onLog({ type, args, fiber: reference }: Message): void {
  const fiber = reference?.deref()
  const [first] = args
  const place = caller()
  if (place) {
    const text = format(...args.map((part: unknown) => (part instanceof Error ? part.message : part)))
    tell({ kind: 'logged', level: type, text, place, row: fiber?.entry?.options.id })
  } else if (type === 'error' && first instanceof Error && placeOfError(first)) {
    caught(first, fiber?.state === LOADING ? 'start' : 'clean-up', fiber)
  }
}

/** The events that users' code itself sends. It gets their listeners' errors, and may well mean to catch them. */
const senders = new Map<unknown, boolean>()

const events = EventsService.prototype as unknown as Record<'on' | 'dispatch', (...args: unknown[]) => unknown>
const { on, dispatch } = events

events.dispatch = function (...args) {
  const [first, second] = args[1] as unknown[]
  const name = first instanceof Object ? second : first
  if (!senders.has(name)) senders.set(name, caller() !== undefined)
  return dispatch.apply(this, args)
}

events.on = function (name, listener, ...rest) {
  const { ctx } = this as unknown as { ctx: Context }
  // An exporter of the usual kind would be gone before the last disposer has run.
  ctx.logger?.exporters.set(EXPORTER_ID, { levels: { default: EVERY_LEVEL }, export: onLog })
  const place = caller() && usersPlace()
  if (!place || typeof listener !== 'function') return on.call(this, name, listener, ...rest)

  const rethrow = (error: unknown): never => {
    // An error of DSH's that only passes through a listener's next() is not the listener's.
    const isOwn = !(error instanceof Error) || (!passedOn.has(error) && placeOfError(error) !== undefined)
    if (isOwn && !senders.get(name)) caught(error, `a listener of "${String(name)}"`, ctx.fiber, place)
    throw error
  }
  const watched = new Proxy(listener, {
    apply: (target, self, args: unknown[]) =>
      guarded(
        () =>
          Reflect.apply(
            target,
            self,
            args.map((part, at) => (at === args.length - 1 ? marking(part) : part)),
          ),
        rethrow,
      ),
  })
  return on.call(this, name, watched, ...rest)
}

const passedOn = new WeakSet<object>()

function marking(next: unknown): unknown {
  if (typeof next !== 'function') return next
  const mark = (error: unknown): never => {
    if (error instanceof Object) passedOn.add(error)
    throw error
  }
  return new Proxy(next, { apply: (target, self, args) => guarded(() => Reflect.apply(target, self, args), mark) })
}

function guarded(call: () => unknown, onError: (error: unknown) => never): unknown {
  try {
    const result = call()
    return result instanceof Promise ? result.catch(onError) : result
  } catch (error) {
    return onError(error)
  }
}
