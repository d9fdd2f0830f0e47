// A DSH plugin: puts a harness's texts in front of the model.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-system-prompt'

export interface Config {
  persona?: string
  guardrails?: string
  memory?: string
  toolGuidance?: string
  /** By tool name. Each replaces the tool's own description. */
  toolDescriptions?: Record<string, string>
  scripts?: string[]
}

export const name = 'harness-prompt'
export const inject = ['systemPrompt']

export function apply(ctx: Context, config: Config): void {
  const { systemPrompt } = ctx
  const { persona, guardrails, memory, toolGuidance, toolDescriptions = {}, scripts = [] } = config

  /** Gives a template for the text. DSH fails a turn on an unknown {{…}}, but never looks inside a variable. */
  function literal(variable: string, text = ''): string {
    systemPrompt.variable(variable, () => text)
    return `{{${variable}}}`
  }

  const scriptList = scripts.length > 0 ? `Helper scripts in your working folder: ${scripts.join(', ')}` : ''
  systemPrompt.section({ name: 'harness:scripts', order: 210, text: literal('scripts', scriptList) })

  // TODO (part 1): runner.patch.yml makes this variable the persona. Give it its text.
  literal('persona')
  // TODO (part 1): `guardrails` and `toolGuidance` are sections, and `memory` is context.
  // TODO (part 1): on 'system-prompt/assemble', give the assembly's tools their `toolDescriptions`.
}
