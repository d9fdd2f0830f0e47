import { callTool } from 'dsh-kit'
import { historyText } from '../../support/core/sessions.ts'
import { webTrial as trial } from '../../support/trials/web.ts'

const source = 'packages/api/session-controller/README.md'

export default [
  trial({
    id: 'web/conversation',
    claim:
      'A prompt over the API is answered with the history of its own session and of no other, and the session is listed.',
    source,
    given: { other: '-other' },
    async act({ dsh, web, sessionId }, { other }) {
      dsh.model.script(() => 'Noted.')
      await web.run('Word one.', { sessionId })
      await web.run('Word two.', { sessionId: sessionId + other })
      const { requests, final } = await web.run('Word three.', { sessionId })
      return {
        final,
        sent: historyText(requests.at(-1))?.match(/Word \w+/g),
        listed: (await web.sessionIds()).includes(sessionId),
      }
    },
    expected: { final: 'Noted.', sent: ['Word one', 'Word three'], listed: true },
    control: { why: 'All go to one session.', given: { other: '' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/fork',
    claim: 'A fork starts with the history of its source, and what is said in it does not reach the source.',
    source,
    given: { usesFork: true },
    async act(site, { usesFork }) {
      const { dsh, web, sessionId } = site
      dsh.model.script(() => 'Noted.')
      const heard = async (task: string, id: string): Promise<unknown> =>
        historyText((await web.run(task, { sessionId: id })).requests.at(-1))?.match(/Word \w+/g)
      await heard('Word one.', sessionId)
      const fork = await site.call<{ sessionId: string }>('session/fork', { sessionId }, 'request')
      return {
        fork: await heard('Word two.', usesFork ? fork.sessionId : sessionId),
        source: await heard('Word three.', sessionId),
      }
    },
    expected: { fork: ['Word one', 'Word two'], source: ['Word one', 'Word three'] },
    control: { why: 'The source is spoken to in its place.', given: { usesFork: false }, mustFail: ['source'] },
  }),

  trial({
    id: 'web/plan-review',
    claim: "The model's plan is put to the user, and plan mode ends only when they approve it.",
    source: 'packages/plan/plan-mode/README.md',
    given: { first: 'Keep planning' },
    async act({ dsh, web, sessionId }, { first }) {
      await web.command('/plan', { sessionId })
      const planning = []
      for (const choice of [first, 'Approve']) {
        await web.answer(() => choice)
        dsh.model.script(({ results }) =>
          results.length > 0 ? 'Done.' : callTool('exit_plan_mode', { plan: '# Sail' }),
        )
        const { requests } = await web.run('Plan.', { sessionId })
        planning.push(requests.at(-1)?.system.includes('You are in plan mode'))
      }
      return { planning }
    },
    expected: { planning: [true, false] },
    control: { why: 'The first plan is approved.', given: { first: 'Approve' }, mustFail: ['planning'] },
  }),
]
