import { callTool } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { codeOf } from './client.ts'
import { approvalOn, askToEscalate, decide, outcomeIn, prompts } from './live.ts'
import { openCreator } from './manager.ts'
import { during } from './sockets.ts'

export default [
  trial({
    id: 'web/manager-tool-approval',
    claim:
      'Without full access, each call of `plugin_manager`, even to list, is put to the user with its arguments. One approval covers one call, and a rejected call changes nothing.',
    source: 'packages/boot/plugin-manager/README.md',
    needs: ['web', 'plugin-manager'],
    given: { last: 'rejected' },
    async act(client, { last }) {
      await openCreator(client)
      const patch = (): unknown => client.dsh.home.read('profiles/web/cordis.patch.yml')
      const before = patch()
      const list = { action: 'list_plugins', limit: 1 }
      const change = { action: 'set_plugin', target: 'include:session-stats', enabled: false }
      const calls: [Record<string, unknown>, string][] = [
        [list, 'rejected'],
        [list, 'allowed-once'],
        [change, last],
      ]
      const seen = await inTurn(calls, ([input, outcome]) =>
        during(prompts(client), async (feed) => {
          client.script(callTool('plugin_manager', input))
          await client.prompt('Word one.')
          const asked = await approvalOn(client, feed)
          await decide(client, feed, asked, outcome)
          await client.idle()
          const { toolName, reason } = asked.request as { toolName: string; reason: string }
          const told = client.requests.at(-1)?.messages.findLast(({ role }) => role === 'tool')?.text
          return {
            asked: [toolName, reason.includes('danger-full-access'), reason.includes(JSON.stringify(input))],
            told: told?.match(/rejected|entries|applied/)?.[0],
          }
        }),
      )
      return {
        asked: seen.map(({ asked }) => asked),
        told: seen.map(({ told }) => told),
        logged: ofType(await client.events(), 'approval/asked').map(({ data }) => 'callId' in data),
        unchanged: patch() === before,
      }
    },
    expected: {
      asked: Array.from({ length: 3 }, () => ['plugin_manager', true, true]),
      told: ['rejected', 'entries', 'rejected'],
      logged: [true, true, true],
      unchanged: true,
    },
    control: { why: 'The change is approved.', given: { last: 'allowed-once' }, mustFail: ['told', 'unchanged'] },
  }),

  trial({
    id: 'web/approval-odd-answer',
    claim: {
      '0.2': 'An answer to an approval that is none of its outcomes settles it as unavailable, and runs nothing.',
      '0.1': 'An answer to an approval that is none of its outcomes runs nothing, and the approval waits for another.',
    },
    source: 'packages/api/gateway/README.md',
    given: { answer: 'allowed' },
    act: (client, { answer }) =>
      during(prompts(client), async (feed) => {
        await askToEscalate(client)
        const asked = await approvalOn(client, feed)
        for (const outcome of [answer, 'rejected']) await codeOf(decide(client, feed, asked, outcome))
        return { outcome: await outcomeIn(client) }
      }),
    expected: (line) => ({ outcome: [line.pick({ '0.2': 'unavailable', '0.1': 'rejected' }), false] }),
    control: { why: 'The answer is a true one.', given: { answer: 'allowed-once' }, mustFail: ['outcome'] },
  }),
]
