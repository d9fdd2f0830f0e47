import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { InputError } from '../../files/errors.ts'
import { isRunnable } from './system.ts'

export const NO_BROWSER_CURE =
  'Install Chromium or Chrome (on Debian: apt-get install chromium), or set DSH_KIT_BROWSER to its executable.'

/** The first needs a third less CPU time for DSH's page. */
const COMMANDS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
]

const MAC_APPS = ['Google Chrome', 'Chromium'].map((name) => `Applications/${name}.app/Contents/MacOS/${name}`)

/** The executable of Chromium or Chrome. `DSH_KIT_BROWSER` names one, or with `none` says that there is none. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const onPath = (command: string): string[] =>
    (env.PATH ?? '').split(delimiter).flatMap((folder) => (folder ? join(folder, command) : []))
  const named = env.DSH_KIT_BROWSER
  if (named === 'none') return undefined
  if (!named)
    return [env.CHROME_PATH ?? '', ...COMMANDS.flatMap(onPath)].find(isProgram) ?? usualPlaces(env).find(isProgram)
  const found = [resolve(named), ...onPath(named)].find(isProgram)
  if (!found)
    throw new InputError(`DSH_KIT_BROWSER: "${named}" is no program. Name the executable of Chromium or Chrome.`)
  return found
}

function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? homedir()
  const windows = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter(
    (folder) => folder !== undefined,
  )
  const playwright = env.PLAYWRIGHT_BROWSERS_PATH ?? join(home, '.cache/ms-playwright')
  return [
    ...COMMANDS.flatMap((command) => [`/usr/bin/${command}`, `/snap/bin/${command}`]),
    '/opt/google/chrome/chrome',
    ...MAC_APPS.flatMap((app) => [join('/', app), join(home, app)]),
    ...windows.map((folder) => join(folder, 'Google/Chrome/Application/chrome.exe')),
    ...globSync('chromium-*/chrome-linux*/chrome', { cwd: playwright, absolute: true }),
  ]
}

function isProgram(path: string): boolean {
  return isRunnable(path) && statSync(path).isFile()
}
