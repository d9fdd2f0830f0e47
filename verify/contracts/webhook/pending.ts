import { defineContract } from 'dsh-kit'
import { insert } from '../../support/core/rows.ts'
import { RUNTIME_ROW, RUNTIME_SOURCE as source } from './receiver.ts'

export default defineContract({
  id: 'webhook/pending-off-web',
  claim:
    "On a profile without the web app's services, the webhook row stays pending, and DSH names those that it lacks.",
  source,
  needs: ['webhook', 'headless'],
  setup: { profile: 'headless', model: ['Hi.'], patches: [insert(RUNTIME_ROW)] },
  leavesOut: [RUNTIME_ROW.id],
  async run({ dsh, line, check }) {
    const { exit, stderr } = await dsh.headless('Say hi.')
    const awaited = /webhook.*pending \(waiting for services?: (.*?)\)/.exec(stderr)?.[1]
    check('waiting-for').equal(awaited?.split(', ').toSorted(), ['agentPresets', 'workspaceRegistry'])
    check('exit').equal(exit, line.core.pendingRowFailsBoot ? 1 : 0)
  },
  control: { why: 'The row is left out.', setup: { patches: [] }, mustFail: ['waiting-for'] },
})
