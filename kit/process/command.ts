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

/** A script that runs `words` with its own arguments after them, for a caller that can name only one program. */
export function forwardingScript(
  words: string[],
  platform: string = process.platform,
): { extension: string; text: string } {
  if (platform !== 'win32') return { extension: '', text: `#!/bin/sh\nexec ${commandLine(words)} "$@"\n` }
  return { extension: '.cmd', text: `@${words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ')} %*\r\n` }
}
