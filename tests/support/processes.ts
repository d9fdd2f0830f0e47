import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { execaSync } from 'execa'

/** The command lines of live processes whose environment or arguments hold `mark`, such as a test's own TMPDIR. */
export function processesMentioning(mark) {
  if (!existsSync('/proc')) {
    const { stdout } = execaSync('ps', ['axeww', '-o', 'command='])
    return stdout.split('\n').filter((line) => line.includes(mark))
  }
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [environ, cmdline] = ['environ', 'cmdline'].map((name) => readFileSync(`/proc/${pid}/${name}`, 'utf8'))
      return /^\d+$/.test(pid) && (environ + cmdline).includes(mark) ? [cmdline.replaceAll('\0', ' ')] : []
    } catch {
      return []
    }
  })
}

/** One that has ended and waits for its parent is not alive. */
export function isAlive(pid) {
  return /^[^Z]/.test(execaSync('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false }).stdout.trim())
}
