import { historyText } from '../../support/core/sessions.ts'
import { webTrial as trial } from '../../support/trials/web.ts'

export default [
  trial({
    id: 'context/web-agent-context',
    claim: {
      '0.2': "The web app's default agent is told its model in its persona, and the time after its task.",
      '0.1': "The web app's default agent is told its model in its persona, and is not told the time.",
    },
    source: 'packages/bundle/web-app/README.md',
    given: { task: 'What now?' },
    async act({ dsh, web, sessionId }, { task }) {
      dsh.model.script(() => 'Noted.')
      const [request] = (await web.run(task, { sessionId })).requests
      return {
        persona: request?.system.split(`the ${request.model} model`).length === 2,
        told: historyText(request)?.match(/What now|Time sampled/g),
      }
    },
    expected: (line) => ({
      persona: true,
      told: line.pick({ '0.2': ['What now', 'Time sampled'], '0.1': ['What now'] }),
    }),
    control: { why: 'The task is another.', given: { task: 'Hello.' }, mustFail: ['told'] },
  }),
]
