import { callTool, say } from 'dsh-kit'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { png } from '../attachments/pictures.ts'
import { INVALID_PARAMS, PROVIDER, text, editorTrial as trial } from './boot.ts'
import { SOURCE as source } from './editor.ts'

const image = (width: number, more: object = {}): object => ({
  type: 'image',
  mimeType: 'image/png',
  data: png(width, 1).toString('base64'),
  ...more,
})

export default [
  trial({
    id: 'acp/images',
    claim:
      "With a model that sees, `initialize` offers images among its capabilities, and a prompt's images reach the model in their places.",
    source,
    needs: ['acp', 'acp-images'],
    given: { widths: [1, 3] },
    async act(editor, { widths }) {
      const sessionId = await editor.open()
      await editor.turn(sessionId, [], [text('Before.'), ...widths.map((width) => image(width)), text('After.')])
      const { messages } = await editor.turn(sessionId, [], [image(2)])
      return {
        capabilities: editor.acp.hello.agentCapabilities,
        sent: messages.flatMap(({ text: words, images = [] }) => [
          ...(words.match(/Before|After/g) ?? []),
          ...images.map(({ bytes }) => bytes),
        ]),
      }
    },
    expected: {
      capabilities: {
        mcpCapabilities: { http: true },
        promptCapabilities: { image: true, audio: false, embeddedContext: false },
        sessionCapabilities: { close: {}, list: {}, resume: {} },
      },
      sent: ['Before', 72, 78, 'After', 75],
    },
    control: { why: 'The images change places.', given: { widths: [3, 1] }, mustFail: ['sent'] },
  }),

  trial({
    id: 'acp/images-refused',
    claim:
      'An image of a wrong type, in loose base64 or for a model that cannot see gets -32602, as does an embedded resource. No model is called.',
    source,
    needs: ['acp', 'acp-images', 'acp-options'],
    given: { model: 'blind' },
    async act(editor, { model }) {
      const sessionId = await editor.open()
      let requests = 0
      editor.dsh.model.script(() => `Reply ${++requests}.`)
      const send = (block: object): Promise<unknown> =>
        editor.codeOf('prompt', { sessionId, prompt: [text('See.'), block] })
      const changes = [
        { mimeType: 'image/svg+xml' },
        { mimeType: 'image/gif' },
        { data: `${png(1, 1).toString('base64')}\n` },
        { data: 'AAAA' },
      ]
      const resource = { type: 'resource', resource: { uri: 'file:///notes.txt', text: 'Notes.' } }
      const bad = await inTurn([...changes.map((change) => image(1, change)), resource], send)
      await editor.call('setSessionConfigOption', {
        sessionId,
        configId: 'model',
        value: JSON.stringify([PROVIDER, model]),
      })
      return { bad, unseen: await send(image(1)), requests }
    },
    expected: { bad: Array(5).fill(INVALID_PARAMS), unseen: INVALID_PARAMS, requests: 0 },
    control: { why: 'The model sees.', given: { model: 'seeing' }, mustFail: ['unseen', 'requests'] },
  }),

  trial({
    id: 'acp/updates-in-full',
    claim:
      "Updates carry the reasoning, each call's name, input and result, and how much of the window is used. A reply that is cut ends with `max_tokens`.",
    source,
    needs: ['acp', 'acp-updates'],
    given: { reasoning: 'Look first.' },
    async act(editor, { reasoning }) {
      const sessionId = await editor.open()
      const usage = { inputTokens: 4000, outputTokens: 50 }
      const { results } = await editor.turn(sessionId, [
        callTool('look', { text: 'sea' }, { reasoning, usage }),
        say('Calm.', { usage }),
      ])
      const updates = editor
        .updatesOf(sessionId)
        .filter(({ sessionUpdate }) => sessionUpdate !== 'config_option_update')
      const of = (kind: string): Data => updates.findLast(({ sessionUpdate }) => sessionUpdate === kind) ?? {}
      editor.dsh.model.script([say('Once', { stop: 'max_tokens' })])
      return {
        order: updates.map(({ sessionUpdate }) => sessionUpdate),
        thought: of('agent_thought_chunk').content,
        messages:
          new Set([of('agent_thought_chunk').messageId, of('agent_message_chunk').messageId, undefined]).size - 1,
        call: [of('tool_call').title, of('tool_call').kind, of('tool_call').rawInput],
        result: of('tool_call_update').content?.map(({ type, content }: Data) => [
          type,
          content.type,
          content.text === results[0]?.text,
        ]),
        usage: [of('usage_update').used, of('usage_update').size],
        cut: await editor.acp.prompt(sessionId, 'More.'),
      }
    },
    expected: {
      order: [
        'agent_thought_chunk',
        'usage_update',
        'tool_call',
        'tool_call_update',
        'agent_message_chunk',
        'usage_update',
      ],
      thought: { type: 'text', text: 'Look first.' },
      messages: 2,
      call: ['look', 'other', { text: 'sea' }],
      result: [['content', 'text', true]],
      usage: [4050, 9000],
      cut: 'max_tokens',
    },
    control: { why: 'The model reasons otherwise.', given: { reasoning: 'Hm.' }, mustFail: ['thought'] },
  }),
]
