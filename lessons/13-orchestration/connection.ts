// Starts one DSH process for one tenant, and talks to adapter/server.ts inside it.
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { sdkLaunch } from 'dsh-kit'
import { parseDocument } from 'yaml'
import type { Answer } from './adapter/orchestrator.ts'
import type { Config } from './adapter/plugin.ts'
import { resolveCredential, Vault } from './adapter/vault.ts'
import type { Options } from './options.ts'

/** For the boot and the probe, whatever the deadline of a command is. */
const OPEN_DEADLINE_MS = 120_000

export interface Connection {
  /** Never rejects: whatever goes wrong is an answer. */
  ask(method: 'open' | 'command', params: object): Promise<Answer>
  close(): Promise<void>
}

export async function connect(options: Options): Promise<Connection> {
  const { tenantId, folder, required } = options
  try {
    options.patches.forEach(requireYaml)
    const secrets = options.credentials.map((reference) => resolveCredential(reference, process.env))
    const settings: Config = { tenantId, folder, required }
    const variables = secrets.filter(({ kind }) => kind === 'env').map(({ name, value }) => [name, value])
    const { sdk, clientOptions } = await sdkLaunch({
      dshHome: join(folder, 'home'),
      profile: 'sdk',
      strict: true,
      patches: [
        join(import.meta.dirname, 'adapter.patch.yml'),
        join(import.meta.dirname, 'server.patch.yml'),
        ...options.patches,
      ],
      cwd: join(folder, 'workspace'),
      // The whole environment. Patches are stored, so they and the settings hold references only.
      env: {
        ...Object.fromEntries(variables),
        PATH: process.env.PATH,
        HOME: join(folder, 'home'),
        CREDENTIALS_DIRECTORY: process.env.CREDENTIALS_DIRECTORY && resolve(process.env.CREDENTIALS_DIRECTORY),
        DEEPSEEK_BASE_URL: options.modelUrl,
        DEEPSEEK_API_KEY: options.modelKey,
        ADAPTER_SETTINGS: JSON.stringify(settings),
        ADAPTER_CREDENTIALS: JSON.stringify(options.credentials),
      },
    })
    const client = new sdk.HarnessClient(clientOptions)
    const vault = new Vault(secrets)
    client.start()
    return {
      close: () => client.close(),
      async ask(method, params) {
        const deadlineMs = method === 'open' ? OPEN_DEADLINE_MS : options.timeoutMs
        try {
          return (await client.request(method, params, deadlineMs)) as Answer
        } catch (error) {
          if (error instanceof sdk.RequestTimeoutError)
            return failure('timeout', `No answer in ${deadlineMs / 1000} s.`)
          // The message ends in DSH's stderr.
          return failure('runtime_ended', vault.redact(gistOf(error as Error)))
        }
      },
    }
  } catch (error) {
    return { ask: async () => failure('bad_setting', (error as Error).message), close: async () => {} }
  }
}

/** DSH would end with a stack trace. */
function requireYaml(file: string): void {
  const [error] = parseDocument(readFileSync(file, 'utf8')).errors
  if (error) throw new Error(`${file}: ${error.message}`)
}

function failure(code: 'timeout' | 'runtime_ended' | 'bad_setting', message: string): Answer {
  return { ok: false, error: { code, message } }
}

/** When a row broke the boot, one line says which. */
function gistOf({ message }: Error): string {
  return /^Error: dsh: .*/m.exec(message)?.[0] ?? message.replace(/\n +at .*/g, '')
}
