// Windows lets only an administrator make a symbolic link, and runs no `#!` script. Anyone may make a junction or a .cmd.
import { copyFileSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { writeWhole } from '../../files/write.ts'
import { forwardingScript } from './command.ts'

/** Makes `path` stand for a folder or a file, in place of any link that is there. */
export function link(target: string, path: string, platform: string = process.platform): void {
  mkdirSync(dirname(path), { recursive: true })
  rmSync(path, { force: true })
  const absolute = resolve(dirname(path), target)
  if (platform !== 'win32') symlinkSync(target, path)
  else if (statSync(absolute).isDirectory()) symlinkSync(absolute, path, 'junction')
  else copyFileSync(absolute, path)
}

/** Makes `path` a command that starts a program, or a script of Node's. */
export function linkProgram(target: string, path: string): void {
  if (process.platform !== 'win32') link(target, path)
  else writeCommand(path, target.endsWith('.js') ? [process.execPath, target] : [target])
}

/** Writes a command that runs `words`, with `env` set, and gives its file. */
export function writeCommand(path: string, words: string[], env: Record<string, string> = {}): string {
  const { extension, text } = forwardingScript(words, env)
  mkdirSync(dirname(path), { recursive: true })
  rmSync(path + extension, { force: true })
  writeWhole(path + extension, text, 0o755)
  return path + extension
}
