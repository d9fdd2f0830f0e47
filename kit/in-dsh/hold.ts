// Loaded before all else in a process that is started ahead of its task. It imports DSH's own modules, which is most
// of a boot, and waits. No patch has been read and no plugin loaded by the time that it is let go.
import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'

const POLL_MS = 5

export interface Hold {
  modules: string[]
  /** The file that lets the process go, once it holds a `Release`. */
  gate: string
}

export interface Release {
  args: string[]
  settingsFile: string
}

const { modules, gate }: Hold = JSON.parse(readFileSync(process.env.DSH_KIT_HOLD ?? '', 'utf8'))
delete process.env.DSH_KIT_HOLD
process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(`--import=${import.meta.url} `, '')

await Promise.allSettled(modules.map((url) => import(url)))
while (!existsSync(gate)) await pause(POLL_MS)
const { args, settingsFile }: Release = JSON.parse(readFileSync(gate, 'utf8'))
process.argv.splice(2, Infinity, ...args)
process.env.DSH_KIT_SETTINGS = settingsFile
