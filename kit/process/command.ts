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
