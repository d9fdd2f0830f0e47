import { extendedTrial } from './boot.ts'
import type { Binding, Visit } from './plugins/guests.ts'
import type { Frame } from './sockets.ts'

export default extendedTrial({
  id: 'web/guests',
  claim:
    "A guest may do only what a plugin's policy binds to that very session, and sees no other in the list. No policy, a refusing condition or a broken one denies.",
  source: 'packages/api/remote-access/README.md',
  needs: ['web', 'remote-access'],
  given: { bound: ['a'] },
  async act(client, { bound }) {
    const idOf = (name: string): string => client.neighbour(name).sessionId
    for (const name of ['a', 'b']) await client.neighbour(name).open()
    const actions = ['session/rename', 'session/list']
    const holding = (condition?: Binding['condition']): Binding[] => [
      { resource: { kind: 'global' }, actions },
      ...bound.map((name) => ({ resource: { kind: 'session', id: idOf(name) }, actions, condition })),
    ]
    const visit = async (
      changes: Partial<Visit>,
      name = 'a',
    ): Promise<{ refusal?: string; value?: { items: Frame[] } }> => {
      const args = { request: { sessionId: idOf(name), title: 'Theirs' } }
      const body = JSON.stringify({
        kind: 'guest',
        bindings: holding(),
        endpoint: 'session/rename',
        args,
        ...changes,
      })
      return JSON.parse((await client.knock({ path: '/guest', method: 'POST', body })).body)
    }
    const visits = [
      await visit({}),
      await visit({}, 'b'),
      await visit({ endpoint: 'session/fork' }),
      await visit({ kind: 'stranger' }),
      await visit({ bindings: holding('deny') }),
      await visit({ bindings: holding('throw') }),
    ]
    const { value } = await visit({ endpoint: 'session/list', args: { _request: {} } })
    return {
      answers: visits.map(({ refusal = 'ok' }) => refusal),
      listed: value?.items.map(({ sessionId }) => sessionId),
    }
  },
  expected: {
    answers: [
      'ok',
      ...['no-allow', 'no-allow', 'no-allow', 'after-hours', 'policy-failed'].map(
        (why) => `remote-access/denied ${why}`,
      ),
    ],
    listed: ['session-web-guests-a'],
  },
  control: { why: 'Both sessions are bound.', given: { bound: ['a', 'b'] }, mustFail: ['answers', 'listed'] },
})
