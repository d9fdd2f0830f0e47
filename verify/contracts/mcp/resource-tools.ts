import { offered } from '../../support/core/sessions.ts'
import { call, type Desk } from '../../support/trials/desk.ts'
import { agentTrial as trial } from '../agent/boot.ts'

const source = 'packages/mcp/mcp-resources/README.md'

export default [
  trial({
    id: 'mcp/resource-requests',
    claim:
      'Each resource tool sends its method, cursor or URI to the named server. Of binary content the model gets only the size.',
    source,
    needs: ['mcp-resources'],
    given: { cursor: 'page-2' },
    async act(desk, { cursor }) {
      await desk.query('/shelve charts')
      const told = await desk.told(
        call('list_mcp_resources', { server: 'charts', cursor }),
        call('list_mcp_resource_templates', { server: 'charts', cursor }),
        call('read_mcp_resource', { server: 'charts', uri: 'chart://brest' }),
      )
      const answers = told.map((text) => JSON.parse(text.slice(text.indexOf('{'))))
      return {
        requests: answers.map(({ request }) => request),
        binary: answers[2].blob.match(/QUJD|\d+ base64/g),
        unknown: await desk.outcomes(call('list_mcp_resources', { server: 'maps' })),
      }
    },
    expected: {
      requests: [
        { method: 'resources/list', cursor: 'page-2' },
        { method: 'resources/templates/list', cursor: 'page-2' },
        { method: 'resources/read', uri: 'chart://brest' },
      ],
      binary: ['8 base64'],
      unknown: ['error'],
    },
    control: { why: 'The cursor is another.', given: { cursor: 'page-3' }, mustFail: ['requests'] },
  }),

  trial({
    id: 'mcp/resource-tools-follow-servers',
    claim: "A session has the three resource tools, and its servers' names in the prompt, only while it has a server.",
    source,
    needs: ['mcp-resources'],
    given: { second: '/shelve almanac' },
    async act(desk, { second }) {
      const state = async (one: Desk): Promise<unknown[]> => {
        const [request] = (await one.turn()).requests
        const names = request?.system.match(/almanac|charts/g) ?? []
        return [offered(request)?.filter((name) => name.includes('mcp_resource')).length, ...names]
      }
      for (const line of ['/shelve charts', second]) await desk.query(line)
      const states = [await state(desk), await state(desk.neighbour())]
      for (let left = 2; left > 0; left--) {
        await desk.query('/unshelve')
        states.push([offered((await desk.turn()).requests[0])?.filter((name) => name.includes('mcp_resource')).length])
      }
      return { states }
    },
    expected: { states: [[3, 'almanac', 'charts'], [0], [3], [0]] },
    control: { why: 'There is one server.', given: { second: '/list-menu' }, mustFail: ['states'] },
  }),
]
