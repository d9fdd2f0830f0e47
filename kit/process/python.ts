import { join } from 'node:path'

export interface Python {
  executable: string
  /** The tag of the wheels that are built for it, such as `cp312`. */
  abi: string
  /** Its own architecture, in Node's words. Under emulation it is not Node's. */
  arch: string
}

const DEADLINE_MS = 30_000
const COMMANDS = [['python3'], ['python'], ['py', '-3'], ...[14, 13, 12, 11, 10].map((minor) => [`python3.${minor}`])]
const DESCRIBE = `
import json, os, platform, sys, sysconfig, venv
assert sys.version_info >= (3, 10) and sys.implementation.name == "cpython"
print(json.dumps({
  "executable": os.path.realpath(getattr(sys, "_base_executable", sys.executable)),
  "abi": "cp%d%d%s" % (*sys.version_info[:2], "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""),
  "arch": {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(platform.machine().lower(), platform.machine().lower()),
}))`

/** The first CPython on the PATH, of 3.10 or later, that `suits`. */
export async function findPython(suits: (python: Python) => boolean = () => true): Promise<Python | undefined> {
  for (const [command = '', ...args] of COMMANDS) {
    const options = { stdin: 'ignore', reject: false, timeout: DEADLINE_MS } as const
    const { execa } = await import('execa')
    const { failed, stdout } = await execa(command, [...args, '-I', '-B', '-c', DESCRIBE], options)
    const python: Python | undefined = failed ? undefined : JSON.parse(stdout.split('\n').at(-1) ?? '')
    if (python && suits(python)) return python
  }
  return undefined
}

/** The interpreter of a virtual environment. */
export function pythonIn(environment: string): string {
  return process.platform === 'win32' ? join(environment, 'Scripts', 'python.exe') : join(environment, 'bin', 'python')
}
