// Notes that the process is still there well after DSH's shutdown. Its timers hold nothing open, and it ends nothing.
import { note } from './note.ts'

const LINGER_MS = 3000

export function apply(): void {
  const poll = setInterval(() => {
    if (process.exitCode === undefined) return
    clearInterval(poll)
    setTimeout(() => note('lingers', process.getActiveResourcesInfo()), LINGER_MS).unref()
  }, 25).unref()
}
