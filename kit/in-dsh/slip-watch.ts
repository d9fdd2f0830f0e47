// Notes the programming errors of users' tools and guards, with their lines: DSH gives the model only the message.
// Every call passes through unchanged.
import Tools from '@deepseek-ai/dsh-tools'
import { placeOfError, usersPlace } from './call-site.ts'
import { report } from './settings.ts'

type Callback = (this: unknown, ...args: unknown[]) => unknown

/** A plain `Error` is a tool's own way to refuse. */
const SLIPS = [TypeError, ReferenceError, SyntaxError, RangeError]

function rethrow(error: unknown): never {
  const isSlip = SLIPS.some((kind) => error instanceof kind) || String(error).endsWith(' without inject')
  const place = isSlip ? placeOfError(error) : undefined
  if (place) report({ type: 'incident', incident: { kind: 'caught', during: 'a tool', text: String(error), place } })
  throw error
}

function watched(callback: Callback): Callback {
  return function (...args) {
    try {
      const result = callback.apply(this, args)
      return result instanceof Promise ? result.catch(rethrow) : result
    } catch (error) {
      return rethrow(error)
    }
  }
}

const tools = Tools.prototype as unknown as Record<'guard' | 'register', Callback>
const { guard, register } = tools

tools.guard = function (check, ...rest) {
  return guard.call(this, usersPlace() && typeof check === 'function' ? watched(check as Callback) : check, ...rest)
}

tools.register = function (tool, ...rest) {
  const execute: unknown = tool instanceof Object && Reflect.get(tool, 'execute')
  if (typeof execute === 'function' && usersPlace())
    Reflect.set(tool as object, 'execute', watched(execute as Callback))
  return register.call(this, tool, ...rest)
}
