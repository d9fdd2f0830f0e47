import { offered } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import { about, mcpTrial as trial, overStdio, source, use } from './boot.ts'

const RENAMED = { why: 'The server has another name.', setup: overStdio({ serverName: 'dock' }) }
const text = (part: string): object => ({ type: 'text', text: part })

export default [
  trial({
    id: 'mcp/offered',
    claim:
      "A server's tools, from every page of its list, are in the first request as `mcp__<server>__<tool>`, with their schemas.",
    source,
    async act(desk) {
      const tools = (await desk.turn()).requests[0]?.tools ?? []
      const echo = tools.find(({ name }) => name === 'mcp__harbour__echo')
      return {
        count: tools.filter(({ name }) => name.startsWith('mcp__harbour__')).length,
        echo: [echo?.description, echo?.inputSchema],
      }
    },
    expected: { count: 12, echo: ['Does echo.', { type: 'object', properties: { port: { type: 'string' } } }] },
    control: { ...RENAMED, mustFail: ['count', 'echo'] },
  }),

  trial({
    id: 'mcp/odd-names',
    claim:
      'A name with odd characters or over 64 long gets a fixed hash, so no two collide, and its call reaches the right tool.',
    source,
    async act(desk) {
      const names = (offered((await desk.turn()).requests[0]) ?? []).filter((name) => /__(?:a_b|x)/.test(name))
      const told = await desk.told(...names.map((name) => call(name)))
      return { names: Object.fromEntries(told.map((own, index) => [own, names[index]])) }
    },
    expected: {
      names: {
        'a.b': 'mcp__harbour__a_b_4560b9c9ab66',
        'a/b': 'mcp__harbour__a_b_2a1b764777ce',
        ['x'.repeat(50)]: `mcp__harbour__${'x'.repeat(50)}`,
        ['x'.repeat(51)]: `mcp__harbour__${'x'.repeat(37)}_679cb034b06c`,
      },
    },
    control: { ...RENAMED, mustFail: ['names'] },
  }),

  trial({
    id: 'mcp/call',
    claim:
      'Arguments reach the server unchanged. The model gets all text blocks in order, and links by name and address.',
    source,
    given: { port: 'Brést' },
    async act(desk, { port }) {
      const content = [text(port), { type: 'resource_link', name: 'tides', uri: 'harbour://tides' }, text('end')]
      const [echoed, blocks] = await desk.told(
        use('echo', { port, more: [1, null, { deep: false }] }),
        use('reply', { content }),
      )
      return { echoed, blocks }
    },
    expected: {
      echoed: '{"port":"Brést","more":[1,null,{"deep":false}]}',
      blocks: 'Brést\nResource link: tides (harbour://tides)\nend',
    },
    control: { why: 'Another port is sent.', given: { port: 'Cork' }, mustFail: ['echoed', 'blocks'] },
  }),

  trial({
    id: 'mcp/errors',
    claim:
      "A result with `isError` and a protocol error are both tool errors with the server's words, and the turn goes on.",
    source,
    given: { isError: true },
    async act(desk, { isError }) {
      const { calls, end } = await desk.turn(use('reply', { content: [text('no berth')], isError }), use('fail'))
      return {
        errors: calls.map(({ error, result = '' }) => [error, /no berth|the lock is shut/.exec(result)?.[0]]),
        end: end?.kind,
      }
    },
    expected: {
      errors: [
        [true, 'no berth'],
        [true, 'the lock is shut'],
      ],
      end: 'completed',
    },
    control: { why: 'The result is not marked.', given: { isError: false }, mustFail: ['errors'] },
  }),

  trial({
    id: 'mcp/content-left-out',
    claim:
      'Audio, an embedded resource and a result with only `structuredContent` reach the model as a note, without their data.',
    source,
    hazard: 'Have your server put what the model needs into a text block.',
    given: { block: { type: 'resource', resource: { uri: 'harbour://tides', text: 'High at six.' } } as object },
    async act(desk, { block }) {
      const told = await desk.told(
        use('reply', { content: [block] }),
        use('reply', { content: [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }] }),
        use('reply', { content: [], structuredContent: { high: 6 } }),
      )
      return { told: told.map((note) => note.split(';')[0]) }
    },
    expected: {
      told: [
        '[embedded resource unsupported',
        '[audio result unsupported: audio/wav',
        '(reply returned no model-visible content)',
      ],
    },
    control: { why: 'The text comes as a text block.', given: { block: text('High at six.') }, mustFail: ['told'] },
  }),

  trial({
    id: 'mcp/environment',
    claim:
      "A stdio server gets its row's `env` and the user's plain variables, but neither the API key nor other secrets.",
    source,
    async act(desk) {
      const { env = {} } = await about(desk)
      return {
        has: ['GIVEN_TOKEN', 'HARBOUR', 'OTHER_TOKEN', 'DEEPSEEK_API_KEY', 'DSH_HOME'].filter((name) => name in env),
      }
    },
    expected: { has: ['GIVEN_TOKEN', 'HARBOUR'] },
    control: {
      why: 'The row hands over the other secret.',
      setup: overStdio({ env: { GIVEN_TOKEN: 'given', OTHER_TOKEN: 'given' } }),
      mustFail: ['has'],
    },
  }),

  trial({
    id: 'mcp/instructions',
    claim: "A server's instructions are in the system prompt under its name, word for word.",
    source,
    needs: ['mcp', 'mcp-resources'],
    act: async (desk) => ({
      section: /### MCP server.*\n\n.*/.exec((await desk.turn()).requests[0]?.system ?? '')?.[0],
    }),
    expected: { section: '### MCP server: harbour\n\nMind the {{tide}}.' },
    control: { ...RENAMED, mustFail: ['section'] },
  }),

  trial({
    id: 'mcp/resources',
    claim: "The model can list and read a server's resources.",
    source: 'packages/mcp/mcp-resources/README.md',
    needs: ['mcp', 'mcp-resources'],
    async act(desk) {
      const [listed = '', read = ''] = await desk.told(
        call('list_mcp_resources', { server: 'harbour' }),
        call('read_mcp_resource', { server: 'harbour', uri: 'harbour://tides' }),
      )
      return { listed: listed.match(/harbour:\/\/\w+/g), read: /Text of [\w:/]+/.exec(read)?.[0] }
    },
    expected: { listed: ['harbour://tides'], read: 'Text of harbour://tides' },
    control: { ...RENAMED, mustFail: ['listed', 'read'] },
  }),
]
