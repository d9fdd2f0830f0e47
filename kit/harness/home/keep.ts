import { chmodSync } from 'node:fs'
import type { ScriptInput } from '../../../mock-llm/index.ts'
import { redact } from '../../secrets/redact.ts'
import { KIT_BIN } from '../../../files/kit-files.ts'
import { commandLine, shellQuote } from '../../process/command.ts'
import { OWNER_VARIABLE } from '../../process/sweep.ts'
import type { Instance } from '../instance.ts'

/** These come from `dsh-kit shell`, whose mock takes the place of the run's. */
const FROM_THE_SHELL = ['DEEPSEEK_BASE_URL', 'DEEPSEEK_SEARCH_BASE_URL', OWNER_VARIABLE]

/** Writes a script that starts the instance's last DSH again in the same home, and says how to run it. */
export function keepInstance(instance: Instance, script: ScriptInput | undefined): string {
  const kept = `Kept ${instance.root.path}.`
  const plan = instance.plans.at(-1)
  if (!plan) return kept
  const { command, args, cwd, env } = plan.command
  const assignments = Object.entries(env).map(([name, value]) =>
    FROM_THE_SHELL.includes(name) ? `${name}="$${name}"` : shellQuote(redact(`${name}=${value}`)),
  )
  const lines = [
    '#!/bin/sh',
    `cd ${shellQuote(cwd)} || exit`,
    `exec env -i \\\n  ${assignments.join(' \\\n  ')} \\\n  ${commandLine([command, ...args])}`,
  ]
  const rerun = instance.root.write('rerun.sh', `${lines.join('\n')}\n`)
  chmodSync(rerun, 0o755)

  const json = asJson(Array.isArray(script) ? { replies: script } : script)
  const model = json === undefined ? [] : [instance.root.write('model.json', redact(json))]
  const caveat = json === undefined ? ' (its replies were code, so the model will only greet)' : ''
  return `${kept} Rerun it by hand${caveat}: ${commandLine([KIT_BIN, 'shell', ...model, '--', rerun])}`
}

/** A script as a file, unless part of it is code. */
function asJson(script: unknown): string | undefined {
  let isData = true
  const json = JSON.stringify(script, (_key, value: unknown) => {
    isData &&= typeof value !== 'function'
    return value instanceof RegExp ? String(value) : value
  })
  return isData ? json : undefined
}
