/** All that it takes to start a process. `env` is the whole environment. */
export interface Command {
  command: string
  args: string[]
  cwd: string
  env: Record<string, string>
}

/** A word as a POSIX shell reads it back unchanged. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`
}

export function commandLine(words: string[]): string {
  return words.map(shellQuote).join(' ')
}

/** A script that runs `words`, with `env` set and its own arguments after them. */
export function forwardingScript(
  words: string[],
  env: Record<string, string> = {},
  platform: string = process.platform,
): { extension: string; text: string } {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  if (platform !== 'win32') {
    const exports = assignments.map((assignment) => `export ${shellQuote(assignment)}\n`)
    return { extension: '', text: `#!/bin/sh\n${exports.join('')}exec ${commandLine(words)} "$@"\n` }
  }
  const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`
  const lines = [
    'setlocal DisableDelayedExpansion',
    ...assignments.map((assignment) => `set ${quote(assignment)}`),
    `${words.map((word) => quote(word.replaceAll('"', '""'))).join(' ')} %*`,
  ]
  return { extension: '.cmd', text: lines.map((line) => `@${line}\r\n`).join('') }
}
