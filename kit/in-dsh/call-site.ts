// Tells users' code from DSH's, Node's and the kit's own, on the current stack.
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import { getCallSites } from 'node:util'
import { settings } from './settings.ts'

const DEPTH = 40

interface Frame {
  file: string
  line: number
}

/** The frames that stand in files, nearest first, less those of this folder. */
export function frames(): Frame[] {
  return getCallSites(DEPTH)
    .map(({ scriptName, lineNumber }) => ({ file: pathOf(scriptName), line: lineNumber }))
    .filter(({ file }) => isAbsolute(file) && !file.startsWith(import.meta.dirname))
}

/** Whether the file is a plugin's own: no library of its, and none of the kit's. */
export function isSubjects(file: string): boolean {
  const isInside = settings.subjects.some(({ path }) => file.startsWith(path) && !packageOf(file.slice(path.length)))
  return isInside && !file.startsWith(import.meta.dirname)
}

export function isUsers(file: string): boolean {
  return isSubjects(file) || !file.startsWith(settings.runtimeRoot)
}

/** `file:line` of the plugin's own code that led here, also where it went through a library. */
export function usersPlace(): string | undefined {
  const users = frames().filter(({ file }) => isUsers(file))
  const plugin = packageOf(users.at(-1)?.file ?? '')
  const frame = users.find(({ file }) => packageOf(file) === plugin)
  return frame && `${frame.file}:${frame.line}`
}

/** `file:line` of the nearest frame of users' code in an error's own stack. */
export function placeOfError(error: unknown): string | undefined {
  const stack = error instanceof Error ? (error.stack ?? '') : ''
  const places = [
    ...stack.matchAll(/^ +at (?:.*? \(|async )?((?:file:\/\/\/|\/|\w:\\).*?\.[cm]?[jt]s)(?:\?.*)?:(\d+):\d+\)?$/gm),
  ]
  return places
    .map(([, url = '', line]) => ({ file: pathOf(url), line }))
    .flatMap(({ file, line }) => (isUsers(file) && !file.startsWith(import.meta.dirname) ? `${file}:${line}` : []))[0]
}

/** The same few files stand on thousands of stacks. */
const paths = new Map<string, string>()

export function pathOf(url: string): string {
  if (!url.startsWith('file:')) return url
  const path = paths.get(url) ?? fileURLToPath(url)
  paths.set(url, path)
  return path
}

function packageOf(file: string): string | undefined {
  return /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0]
}
