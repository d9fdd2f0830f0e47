import type { DshOptions, Row } from 'dsh-kit'
import { insert } from './rows.ts'

export const BLOCK = 'echo not today >&2; exit 2'

/** A matcher group with one command, in the format that Claude Code and Codex share. */
export function hook(matcher: string, command: string, extra: object = {}): object {
  return { matcher, hooks: [{ type: 'command', command, ...extra }] }
}

/** A command that prints this JSON and exits 0. */
export function prints(output: object): string {
  return `echo '${JSON.stringify(output)}'`
}

export function bridge(dialect: 'claude-code' | 'codex', configPath = 'hooks.json'): Row {
  return { id: `hooks-${configPath}`, name: `@deepseek-ai/dsh-hooks-${dialect}`, config: { configPath } }
}

export function hooksFile(hooks: Record<string, object[]>, name = 'hooks.json'): Record<string, string> {
  return { [name]: JSON.stringify({ hooks }) }
}

/** A small profile with a shell for the hooks to run in. It is unconfined, so that they need no sandbox. */
export function withShell(...rows: Row[]): DshOptions {
  return {
    profile: 'bare',
    rows: ['subprocess'],
    patches: [insert({ id: 'bash-local', name: '@deepseek-ai/dsh-bash-local' }, ...rows)],
  }
}
