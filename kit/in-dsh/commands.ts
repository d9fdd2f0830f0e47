import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { placeOfError } from './call-site.ts'

/** What became of a slash command. */
export interface CommandOutcome {
  line: string
  outcome: 'success' | 'error' | 'unknown'
  /** Its answer, or its error. */
  text: string
  /** Where it threw. */
  place?: string
  /** For an unknown one: the names of those that there are. */
  known?: string[]
}

export function commandNames(ctx: Context, agent: Agent): string[] {
  return (
    ctx
      .get('commands')
      ?.list(agent)
      .map(({ name }) => name) ?? []
  )
}

/** Runs a line as the web app does for one that its user sends. */
export async function runCommand(ctx: Context, agent: Agent, line: string): Promise<CommandOutcome> {
  try {
    const done = await ctx.get('commands')?.execute(agent, line, [], new AbortController().signal)
    if (!done) return { line, outcome: 'unknown', text: '', known: commandNames(ctx, agent) }
    return { line, outcome: done.result.kind === 'error' ? 'error' : 'success', text: done.result.text ?? '' }
  } catch (error) {
    return {
      line,
      outcome: 'error',
      text: error instanceof Error ? error.message : String(error),
      place: placeOfError(error),
    }
  }
}
