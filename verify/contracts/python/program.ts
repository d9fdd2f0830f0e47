import type { Dsh, Launch } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'

export const API_SOURCE = 'python/sdk/src/deepseek_harness/api.py'
export const CLIENT_SOURCE = 'python/sdk/src/deepseek_harness/client.py'

/** Runs a Python program that reads one JSON value from stdin and prints one. */
export async function runPython(
  dsh: Dsh,
  program: { python: string; source: string; input: object; env?: Launch['env'] },
): Promise<JsonObject> {
  const { python, source, input, env } = program
  const child = dsh.spawn(
    { command: python, args: [dsh.userHome.write('program.py', source)], env },
    { stdin: JSON.stringify(input) },
  )
  const { exit, stdout, stderr } = await child.exited()
  if (exit !== 0) throw new Error(`Python exited with code ${exit}:\n${stderr.slice(-2000)}`)
  return JSON.parse(stdout)
}

/** `see(name, work)` notes what `work` gives or raises, so that a program always gets to its end. */
const PRELUDE = `
import atexit, json, os, sys
from deepseek_harness import DeepSeekHarness

job = json.load(sys.stdin.buffer)
seen = {}
atexit.register(lambda: json.dump(seen, sys.stdout, default=lambda value: {
    name: getattr(value, name) for name in dir(value) if name in FIELDS}))
FIELDS = "session_id final_response finish_reason events notifications method payload".split()

def see(name, work):
    try:
        seen[name] = work()
    except Exception as error:
        kind = type(error)
        raised = kind.__module__.split(".")[0] + "." + kind.__name__
        seen[name] = {"raised": raised, "code": getattr(error, "code", None), "message": str(error)}
`

/** Runs a program that uses the official SDK, with no DSH_HOME in its environment. Gives what it has seen. */
export async function runOfficial(dsh: Dsh, source: string, input: object, env?: Launch['env']): Promise<JsonObject> {
  const { python } = await installed(dsh)
  return runPython(dsh, { python, source: PRELUDE + source, input, env: { DSH_HOME: undefined, ...env } })
}

export interface Options {
  dsh_bin: string
  dsh_home: string
  patches: string[]
  env: Record<string, string | undefined>
  [option: string]: unknown
}

/** The options with which `DeepSeekHarness` starts the runtime under test. The kit's own wait bounds the program. */
export async function optionsFor(dsh: Dsh, launch: Launch = {}): Promise<Options> {
  const { args, env } = dsh.command('sdk', launch)
  const { NODE_OPTIONS, NODE_COMPILE_CACHE, DSH_KIT_SETTINGS } = env
  return {
    dsh_bin: (await installed(dsh)).dshBin,
    dsh_home: dsh.home.path,
    ...(launch.profile && { profile: launch.profile }),
    patches: args.filter((_arg, index) => args[index - 1] === '--patch'),
    env: { NODE_OPTIONS, NODE_COMPILE_CACHE, DSH_KIT_SETTINGS },
    initialize_timeout_seconds: 3600,
    shutdown_timeout_seconds: 10,
  }
}

async function installed(dsh: Dsh): Promise<{ python: string; dshBin: string }> {
  const sdk = await dsh.pythonSdk()
  if (!sdk) throw new Error(`DSH ${dsh.version} has no Python SDK here.`)
  return sdk
}
