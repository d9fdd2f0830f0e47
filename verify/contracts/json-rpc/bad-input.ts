import { defineContract, defineScene } from 'dsh-kit'
import { helloParams, promptParams, request, Wire } from '../../support/automation/wire.ts'

const source = 'packages/sdk/protocol/README.md'

const BAD_LINES = [
  'not JSON\n',
  '{"jsonrpc":"2.0","id":"cut","method":\n',
  '\n',
  'null\n',
  '[]\n',
  request(undefined, 'shutdown'),
]

/** Bad lines, an unknown method, a prompt whose bytes arrive in two parts, and two prompts that arrive as one. */
const misused = defineScene({
  setup: { profile: 'bare', model: () => 'Hi.' },
  given: { lines: BAD_LINES, method: 'session/cancel', lostBytes: 0, secondOfPair: 'session/prompt' },
  async play({ dsh, given, line }) {
    const wire = new Wire(dsh)
    const params = helloParams(dsh, line)
    wire.write(given.lines.join(''))
    const unknown = await wire.call('unknown', given.method, params)
    const hello = await wire.call('hello', 'initialize', params)
    const answered = wire.frames.map(({ id }) => id)

    const prompt = Buffer.from(request('prompt', 'session/prompt', promptParams('desk', '你好')).replace('\n', '\r\n'))
    const cut = prompt.indexOf('你') + 1
    // The answer to the request in front proves that the server has read the first part on its own.
    wire.write(Buffer.concat([Buffer.from(request('in-front', 'nope')), prompt.subarray(0, cut)]))
    await wire.answerTo('in-front')
    wire.write(prompt.subarray(cut + given.lostBytes))
    await wire.first('the turn to end', (frame) => frame.params?.event?.type === 'turn/end')

    const pair = promptParams('new', 'Hi.')
    wire.write(request('first', 'session/prompt', pair) + request('second', given.secondOfPair, pair))
    const receipts = [await wire.answerTo('first'), await wire.answerTo('second')]
    return { unknown, hello, answered, receipts, task: dsh.model.requests[0]?.user }
  },
})

export default [
  defineContract({
    id: 'json-rpc/bad-lines',
    claim: 'A line that is no request gets no answer, not even a parse error, and the server carries on.',
    source,
    hazard: 'A client that sends broken JSON waits for ever. Put a deadline on each request.',
    needs: ['json-rpc'],
    scene: misused,
    judge({ seen: { hello, answered }, check }) {
      check('answered').equal(answered, ['unknown', 'hello'])
      check('carries-on').equal(hello.result?.serverInfo?.name, 'deepseek-harness-sdk-runtime')
    },
    control: {
      why: 'One line is a proper request.',
      given: { lines: [request('sound', 'nope')] },
      mustFail: ['answered'],
    },
  }),

  defineContract({
    id: 'json-rpc/unknown-method',
    claim: "An unknown method, such as `session/cancel`, gets error -32603 and not JSON-RPC's -32601.",
    source,
    hazard: 'The code does not tell a missing method from a failed one. Read the message.',
    needs: ['json-rpc'],
    scene: misused,
    judge({ seen: { unknown }, check }) {
      check('code').equal(unknown.error?.code, -32603)
      check('message').matches(unknown.error?.message, /^unknown .*method: session\/cancel$/)
    },
    control: { why: 'The method exists.', given: { method: 'initialize' }, mustFail: ['code', 'message'] },
  }),

  defineContract({
    id: 'json-rpc/split-frames',
    claim: 'A frame may share a write with another, be split in the middle of a character, and end in CRLF.',
    source,
    needs: ['json-rpc'],
    scene: misused,
    judge({ seen: { task }, check }) {
      check('task').equal(task, '你好')
    },
    control: { why: 'A byte is lost at the split.', given: { lostBytes: 1 }, mustFail: ['task'] },
  }),

  defineContract({
    id: 'json-rpc/pipelined-prompts',
    claim: 'Two prompts sent at once to a session that does not exist yet are both accepted.',
    source: 'packages/sdk/server/README.md',
    needs: ['json-rpc'],
    scene: misused,
    judge({ seen: { receipts }, check }) {
      const outcomes = receipts.map(({ result, error }) => error?.message ?? Object.keys(result).join())
      check('answers').equal(outcomes, ['messageId', 'messageId'])
    },
    control: { why: 'The second request is no prompt.', given: { secondOfPair: 'nope' }, mustFail: ['answers'] },
  }),
]
