import { accessSync, constants } from 'node:fs'
import { delimiter, dirname, resolve } from 'node:path'

/** What Windows reads in place of `HOME` and `TMPDIR`, and what it needs in order to start a command. */
export function systemEnvironment(
  home: string,
  temp: string,
  platform: string = process.platform,
): Record<string, string> {
  if (platform !== 'win32') return {}
  const { PATHEXT = '.COM;.EXE;.BAT;.CMD', ComSpec = 'cmd.exe' } = process.env
  const data = { APPDATA: `${home}\\AppData\\Roaming`, LOCALAPPDATA: `${home}\\AppData\\Local` }
  return { USERPROFILE: home, ...data, TEMP: temp, TMP: temp, PATHEXT, ComSpec }
}

/** `env` with this Node first on its path. Windows spells the name `Path`, and must not get both. */
export function withThisNode(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const name = 'PATH' in env ? 'PATH' : (Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH')
  const { [name]: path, ...others } = env
  return { ...others, PATH: [dirname(process.execPath), path].filter(Boolean).join(delimiter) }
}

export function usersShell({ env, platform } = process): string {
  return platform === 'win32' ? (env.ComSpec ?? 'cmd.exe') : (env.SHELL ?? '/bin/sh')
}

/** The file that a command's name stands for. On Windows npm and its like are .cmd files. */
export function findProgram(name: string, path = process.env.PATH ?? '', cwd = '.'): string | undefined {
  const folders = /[\\/]/.test(name) ? [''] : path.split(delimiter)
  const extensions = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']
  return folders.flatMap((folder) => extensions.map((end) => resolve(cwd, folder, name + end))).find(isRunnable)
}

export function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}
