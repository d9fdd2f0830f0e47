import { pluginTrials } from '../../support/trials/plugin-desk.ts'

export const historyTrial = pluginTrials({
  rows: (line) => [...line.providersOf('sessionProjections'), 'token-meter'],
  shelved: ['compaction-basic', 'command-compact', 'tool-result-pruner'],
})

export const promptTrial = pluginTrials({
  rows: (line) => [
    ...line.providersOf('sessionProjections', 'workingDirectory'),
    'sandbox-policy',
    'fs-sandbox',
    'tool-fs',
    'token-meter',
  ],
  shelved: ['agent-instructions', 'compaction-basic', 'command-compact'],
})

/** A message that DSH estimates at this many tokens: one for four characters, and eight for its frame. */
export function ofTokens(tokens: number, mark = ''): string {
  return `${mark} `.padEnd((tokens - 8) * 4, 'x')
}
