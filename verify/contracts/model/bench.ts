import { labTrials } from '../../support/trials/lab.ts'

export const adapterTrial = labTrials({
  env: { OTHER_KEY: ' other ', SPACED_KEY: 'my key', BLANK_KEY: '  ' },
})

/** For the adapter of other providers, which is slow to load. */
export const generalTrial = labTrials({ shelved: ['llm-pi-ai', 'attachment-local'], env: { OTHER_KEY: 'other' } })
