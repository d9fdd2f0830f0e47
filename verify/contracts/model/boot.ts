import { startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { pluginTrials } from '../../support/trials/plugin-desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const adapterTrial = pluginTrials({
  env: { OTHER_KEY: ' other ', SPACED_KEY: 'my key', BLANK_KEY: '  ' },
})

/** For the adapter of other providers, which is slow to load. */
export const generalTrial = pluginTrials({ shelved: ['llm-pi-ai', 'attachment-local'], env: { OTHER_KEY: 'other' } })

/** The subject of `agent/configured`. They stay idle. */
const CONFIGURED_AGENTS = [
  { id: 'configured-fresh', provider: 'one', model: 'small' },
  { id: 'named', sessionId: 'configured-named', provider: 'two', model: 'large', maxTokens: 77, cwd: '/' },
]

/** For what DSH's packages export to plugin authors, called from within DSH. */
export const libraryTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: ['commands', ...line.providersOf('sessionProjections')],
    patches: [INSIDE, [{ id: 'agent-loop', config: { agents: CONFIGURED_AGENTS } }]],
  }),
  start: startDesks,
})
