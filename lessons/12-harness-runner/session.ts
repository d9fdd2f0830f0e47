// One turn in a DSH process of its own, over the SDK.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { type SessionEvent, sdkLaunch } from 'dsh-kit'
import type { Options } from './options.ts'

export interface Folders {
  home: string
  workspace: string
}

export interface Failure {
  code: string
  message: string
}

export interface Session {
  /** The agent's own events, as far as it got. Its subagents have sessions of their own. */
  events: SessionEvent[]
  finalResponse: string
  /** Set if the process ended before the turn did. */
  cutShort?: Failure
}

export async function runSession(brief: string, patch: string, folders: Folders, options: Options): Promise<Session> {
  const { sdk, harnessOptions } = await sdkLaunch({
    dshHome: folders.home,
    profile: 'sdk',
    strict: true,
    patches: [join(import.meta.dirname, 'runner.patch.yml'), patch],
    cwd: folders.workspace,
    // The whole environment: the optimiser's and the judge's keys stay here.
    env: {
      PATH: process.env.PATH,
      LANG: process.env.LANG,
      HOME: folders.home,
      DEEPSEEK_BASE_URL: options.modelUrl,
      DEEPSEEK_API_KEY: options.modelKey,
    },
  })
  const dsh = new sdk.DeepSeekHarness(harnessOptions)
  const sessionId = randomUUID()
  const events: SessionEvent[] = []
  let stopped: Failure | undefined

  // The SDK cannot cancel a turn. Closing the process does, and `run` then rejects.
  function stop(code: string, message: string): void {
    stopped ??= { code, message }
    void dsh.close()
  }
  const deadline = setTimeout(stop, options.timeoutMs, 'TIMEOUT', `No answer after ${options.timeoutMs / 1000} s.`)
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop('STOPPED', `Stopped by ${signal}.`))

  try {
    const { finalResponse } = await dsh.run(brief, {
      sessionId,
      onNotification: ({ params }) =>
        void (params.sessionId === sessionId && params.event && events.push(params.event)),
    })
    return { events, finalResponse, cutShort: stopped }
  } catch (error) {
    return { events, finalResponse: '', cutShort: stopped ?? { code: 'RUNTIME', message: gistOf(error as Error) } }
  } finally {
    clearTimeout(deadline)
    await dsh.close()
  }
}

/** The SDK's error ends in DSH's stderr. When a row broke the boot, one line of that says which. */
function gistOf({ message }: Error): string {
  return /^Error: dsh: (.*(?:\n(?! +at ).+)*)/m.exec(message)?.[1] ?? message.replace(/\n +at .*/g, '')
}
