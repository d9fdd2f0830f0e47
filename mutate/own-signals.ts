// Loaded with each mutant. DSH chooses processes to kill, and a slip in that code could choose all of the machine's.
import { readFileSync } from 'node:fs'

/** The kit marks each process that it starts in this limit, which its descendants keep. */
function markOf(pid: number | 'self'): string | undefined {
  try {
    return /^Max file locks +(\S+)/m.exec(readFileSync(`/proc/${pid}/limits`, 'utf8'))?.[1]
  } catch {
    return undefined
  }
}

const own = markOf('self')
const kill = process.kill.bind(process)

process.kill = (pid, signal) => {
  // A process that has ended has no mark, and its group may live on.
  const isOwn = pid !== -1 && (markOf(Math.abs(pid)) ?? own) === own
  if (signal === 0 || isOwn) return kill(pid, signal)
  throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' })
}
