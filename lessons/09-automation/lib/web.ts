// Starts DSH's web profile, and signs in to it with the kit's client. Parts 4 and 5 use it. It is finished.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { connectWeb, until, type WebClient } from 'dsh-kit'

export interface Web extends WebClient {
  /** Runs the first turn of a new session. Throws unless it completes. */
  ask(sessionId: string, text: string): Promise<void>
  stop(): Promise<void>
}

export async function startWeb(patch: string): Promise<Web> {
  const args = ['--profile', 'web', '--patch', patch, '--host', '127.0.0.1', '--port', '0', '--no-open']
  const dsh = spawn('dsh', args, { stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(dsh, 'exit')
  process.once('exit', () => dsh.kill())
  let output = ''
  dsh.stdout.on('data', (chunk) => (output += chunk))

  function untilOrDead<Value>(what: string, look: () => Value): Promise<NonNullable<Awaited<Value>>> {
    return until(what, () => {
      const end = dsh.exitCode ?? dsh.signalCode
      if (end !== null) throw new Error(`dsh web ended with ${end}, while you waited for ${what}`)
      return look()
    }) as Promise<NonNullable<Awaited<Value>>>
  }

  const entrance = await untilOrDead('its address', () => /^dsh web: (\S+)\s/m.exec(output)?.[1])
  const client = await connectWeb(entrance, { home: process.env.DSH_HOME ?? join(homedir(), '.dsh') })

  return {
    ...client,
    async ask(sessionId, text) {
      await client.open(sessionId)
      await client.prompt(sessionId, text)
      const end = await untilOrDead(`the answer to "${text}"`, async () =>
        (await client.history(sessionId)).find(({ type }) => type === 'turn/end'),
      )
      const { kind, error } = end.data.reason
      if (kind !== 'completed') throw new Error(`"${text}" failed: ${error?.message ?? kind}`)
    },
    async stop() {
      dsh.kill()
      await exited
    },
  }
}
