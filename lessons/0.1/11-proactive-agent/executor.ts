// The executor: one ticket, one folder, one DSH process, one session.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sdkLaunch } from 'dsh-kit'
import type { Settings } from './settings.ts'
import type { Ticket } from './tickets.ts'

/** Gives the session's answer. Throws if the turn did not complete. */
export async function execute(settings: Settings, ticket: Ticket): Promise<string> {
  // TODO (step 6): give each attempt at each ticket a folder of its own below work/.
  const attempt = join(settings.dataDir, 'work')
  const folder = join(attempt, 'files')
  const home = join(attempt, 'home')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'issue.md'), ticket.issueText)

  const { sdk, harnessOptions } = await sdkLaunch({
    dshHome: home,
    profile: 'sdk',
    patches: [join(import.meta.dirname, 'executor.patch.yml')],
    cwd: folder,
    // The whole environment: GitHub's token and the admin token are not in it.
    env: {
      PATH: process.env.PATH,
      HOME: home,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
      DEEPSEEK_BASE_URL: settings.modelUrl,
      DEEPSEEK_API_KEY: settings.modelKey,
      // TODO (step 7): DSH_PERMISSION_MODE picks the preset.
    },
  })
  const dsh = new sdk.DeepSeekHarness(harnessOptions)
  // The SDK cannot cancel a turn. Closing the process makes `run` reject.
  const timer = setTimeout(() => {
    console.error(`Ticket ${ticket.id} is out of time after ${settings.timeoutMs / 1000} s.`)
    void dsh.close()
  }, settings.timeoutMs)
  try {
    const { events, finalResponse } = await dsh.run(`${ticket.user} asks: ${ticket.command} ${ticket.request}`)
    const reason = events.findLast(({ type }) => type === 'turn/end')?.data.reason
    if (reason?.kind !== 'completed') throw new Error(`the turn ended with ${JSON.stringify(reason)}`)
    return finalResponse
  } finally {
    clearTimeout(timer)
    await dsh.close()
    // Only the session's log is worth keeping.
    for (const name of ['profiles', 'tmp']) rmSync(join(home, name), { recursive: true, force: true })
  }
}
