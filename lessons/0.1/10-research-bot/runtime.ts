import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type SessionEvent, sdkLaunch } from 'dsh-kit'
import { Failure } from './failure.ts'
import type { Settings } from './settings.ts'

/** Runs one prompt in a new session, and gives that session's events. */
export type Ask = (prompt: string) => Promise<SessionEvent[]>

/**
 * Gives `work` a DSH process of its own, and always closes it.
 * The SDK can neither cancel a turn nor free a session; closing the process does both, and harms nobody else.
 */
export async function withRuntime<Result>(settings: Settings, work: (ask: Ask) => Promise<Result>): Promise<Result> {
  // A home of its own too: each boot rewrites a file in the profile, which a boot beside it could read half written.
  const home = await mkdtemp(join(settings.dataDir, 'question-'))
  const { sdk, harnessOptions } = await sdkLaunch({
    dshHome: home,
    profile: 'sdk',
    patches: [join(import.meta.dirname, 'bot.patch.yml')],
    cwd: home,
    // The whole environment: the chat service's secrets stay here, and HOME keeps your own skills out.
    env: {
      PATH: process.env.PATH,
      HOME: home,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
      DEEPSEEK_BASE_URL: settings.modelUrl,
      DEEPSEEK_API_KEY: settings.modelKey,
      SEARCH_URL: settings.searchUrl,
      PERSONA_FILE: settings.personaFile,
    },
  })
  const harness = new sdk.DeepSeekHarness(harnessOptions)
  const deadline = AbortSignal.timeout(settings.timeoutMs)
  deadline.addEventListener('abort', () => void harness.close())
  try {
    return await work(async (prompt) => (await harness.run(prompt)).events)
  } catch (error) {
    if (deadline.aborted) throw new Failure('timeout', `no report after ${settings.timeoutMs / 1000} s`)
    if (error instanceof sdk.TransportClosedError) throw new Failure('runtime', error.message)
    throw error
  } finally {
    await harness.close()
    // The session logs stay. The profile is hundreds of links.
    for (const name of ['profiles', 'tmp']) await rm(join(home, name), { recursive: true, force: true })
  }
}
