import { pluginTrials } from '../../support/trials/plugin-desk.ts'

export const adapterTrial = pluginTrials({
  env: { OTHER_KEY: ' other ', SPACED_KEY: 'my key', BLANK_KEY: '  ' },
})

/** For the adapter of other providers, which is slow to load. */
export const generalTrial = pluginTrials({ shelved: ['llm-pi-ai', 'attachment-local'], env: { OTHER_KEY: 'other' } })
