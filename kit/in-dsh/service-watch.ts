// Notes what plugins register with DSH's services, and each refusal, which a plugin may well catch and drop.
import { Context, RegistryService } from '@deepseek-ai/cordis'
import { frames, isUsers, usersPlace } from './call-site.ts'
import type { Entry, Trial } from './sightings.ts'
import { currentTrial, guard, stop } from './trial.ts'
import { tell, wrap } from './watching.ts'

type Given = Record<string, unknown> | undefined

interface Door {
  method: string
  what: Entry['what']
  nameOf(first: Given): unknown
  /** The argument and its method that a trial calls. */
  tried?: [argument: number, method: string]
}

const byName = (first: Given): unknown => first?.name
const byPath = (first: Given): unknown => first?.path

const DOORS: Record<string, Door[]> = {
  commands: [{ method: 'register', what: 'command', nameOf: byName, tried: [0, 'handler'] }],
  skills: [
    { method: 'register', what: 'skill', nameOf: byName },
    { method: 'registerProvider', what: 'skill provider', nameOf: () => '' },
  ],
  webServer: [
    { method: 'register', what: 'route', nameOf: byPath, tried: [0, 'handler'] },
    { method: 'registerUpgrade', what: 'socket', nameOf: byPath },
    { method: 'tapIndex', what: 'page edit', nameOf: () => '' },
  ],
  llm: [{ method: 'registerAdapter', what: 'provider', nameOf: (ids) => ids, tried: [1, 'listModels'] }],
  settings: [{ method: 'register', what: 'settings', nameOf: (name) => name }],
}

function watchDoor(methods: object, { method, what, nameOf, tried }: Door): void {
  wrap<Given>(methods, method, (first, call, args) => {
    const place = usersPlace()
    if (!place) return call()
    const entry: Entry = { what, name: String(nameOf(first)), place }
    const holder = tried && args[tried[0]]
    if (tried && holder instanceof Object) entry.isGuarded = guard(holder, tried[1], { ...entry } as Trial)
    if (what === 'settings' && typeof args[1] !== 'function') entry.library = libraryOf(args[1])
    try {
      return call()
    } catch (error) {
      entry.refusal = error instanceof Error ? error.message : String(error)
      throw error
    } finally {
      tell({ kind: 'entry', ...entry })
    }
  })
}

function libraryOf(schema: unknown): string {
  return (schema as { '~standard'?: { vendor?: string } } | undefined)?.['~standard']?.vendor ?? ''
}

/** Whether the nearest code that is not Cordis's is a user's. */
function isCalledByUser(): boolean {
  const caller = frames().find(({ file }) => !/\/cordis\/(?:lib|src)\//.test(file))
  return caller !== undefined && isUsers(caller.file)
}

const watched = new WeakSet<object>()
const reflect = Object.getPrototypeOf(new Context().reflect)

wrap<string>(reflect, 'provide', (name, call, args) => {
  const [, service] = args
  const methods = service instanceof Object && Object.getPrototypeOf(service)
  if (methods && methods !== Object.prototype && !watched.has(methods)) {
    watched.add(methods)
    for (const door of Object.hasOwn(DOORS, name) ? (DOORS[name] ?? []) : []) watchDoor(methods, door)
    // A terminal is started by native code, which the fence does not see.
    if (name === 'subprocess')
      wrap(methods, 'spawnTerminal', (_first, start) => outsideTrials('opens a terminal', start))
  }
  if (name === 'appExit' && typeof service === 'function')
    args[1] = (...given: unknown[]) => outsideTrials('ends DSH', () => service(...given))
  const place = usersPlace()
  if (place) tell({ kind: 'entry', what: 'service', name, place })
  return call()
})

function outsideTrials(reason: string, call: () => unknown): unknown {
  const trial = currentTrial()
  if (trial) throw stop(trial, reason)
  return call()
}

/** DSH itself asks often for what is absent, and a look at the stack is slow. */
const MOST_LOOKS = 2000
let looks = 0

wrap<string>(reflect, 'get', (service, call) => {
  const found = call()
  if (found === undefined && ++looks < MOST_LOOKS && isCalledByUser()) tell({ kind: 'wish', service })
  return found
})

wrap(RegistryService.prototype, 'plugin', (_plugin, call) => {
  const fiber = call() as { inject?: object }
  const services = Object.keys(fiber?.inject ?? {})
  if (services.length > 0 && isCalledByUser()) for (const service of services) tell({ kind: 'wish', service })
  return fiber
})
