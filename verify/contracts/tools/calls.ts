import { callTool, defineContract, defineScene } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/core/tools/README.md'
const tea = callTool('order', { drink: 'tea', cups: 2 })

const scene = defineScene({
  setup: { profile: 'bare', patches: [insert(pluginRow('tools/samples'))] },
  given: {
    valid: thenDone(tea),
    invalid: thenDone(
      callTool('order', { cups: 1.5 }),
      callTool('order', { drink: 'soup' }),
      callTool('order', { drink: 'tea', iced: 'yes', tip: '1', extras: [7] }),
      tea,
    ),
    undeclared: thenDone(callTool('order', { drink: 'tea', cupz: 2 })),
    wrongOutput: thenDone(callTool('count', { value: 'many' })),
    throws: thenDone(callTool('fragile', { text: 'drop' })),
    unknown: thenDone(callTool('nope')),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'tools/offered-with-schema',
    claim: 'A registered tool is offered to the model with its description and a JSON Schema of its parameters.',
    source,
    scene,
    judge({ seen: { valid }, check }) {
      const tools = valid.requests[0]?.tools ?? []
      const order = tools.find(({ name }) => name === 'order')
      check('names').equal(
        tools.map(({ name }) => name),
        ['count', 'fragile', 'order'],
      )
      check('description').equal(order?.description, 'Order drinks.')
      check('schema').equal(order?.inputSchema, {
        type: 'object',
        properties: {
          drink: { type: 'string', description: 'What to drink.', enum: ['tea', 'coffee'] },
          cups: { type: 'integer' },
          iced: { type: 'boolean' },
          tip: { type: 'number' },
          extras: { type: 'array', items: { type: 'string' } },
        },
        required: ['drink'],
      })
    },
    control: {
      why: 'The plugin is not mounted.',
      setup: { patches: [] },
      mustFail: ['names', 'description', 'schema'],
    },
  }),

  defineContract({
    id: 'tools/render',
    claim: 'A call runs the body once, and the model gets what `render` makes of the value, under the id of its call.',
    source,
    scene,
    judge({ seen: { valid, notes }, check }) {
      const [result] = valid.requests[1]?.results ?? []
      check('body').equal(notes(`order ${valid.sessionId}`), [{ drink: 'tea', cups: 2 }])
      check('rendered').equal(toldModel(valid), ['tea costs 6'])
      check('logged').equal(
        valid.calls.map((call) => [call.tool, call.result, call.error]),
        [['order', 'tea costs 6', false]],
      )
      check('paired').equal(result?.callId, valid.calls[0]?.id ?? 'no call', 'the id of the call')
      check('final').equal(valid.final, 'Done.')
    },
    control: {
      why: 'The model calls nothing.',
      given: { valid: thenDone() },
      mustFail: ['body', 'rendered', 'logged', 'paired'],
    },
  }),

  defineContract({
    id: 'tools/invalid-arguments',
    claim: 'Arguments that break the schema never reach the body: the model is told each fault, and its next try runs.',
    source,
    scene,
    judge({ seen: { invalid, notes }, check }) {
      const [missing, notInEnum, illTyped, corrected] = toldModel(invalid)
      check('codes').equal(
        invalid.calls.map(({ code }) => code),
        ['INVALID_ARGS', 'INVALID_ARGS', 'INVALID_ARGS', undefined],
      )
      check('each-fault').equal(
        missing,
        'Error: invalid arguments: missing required property "drink"; "cups" must be an integer',
      )
      check('enum').matches(notInEnum, /^Error: invalid arguments: "drink" must be one of/)
      check('types').equal(illTyped?.match(/"[^"]+" must be [\w ]+/g), [
        '"iced" must be a boolean',
        '"tip" must be a number',
        '"extras[0]" must be a string',
      ])
      check('marked').equal(invalid.calls[0]?.error, true)
      check('body').equal(notes(`order ${invalid.sessionId}`), [{ drink: 'tea', cups: 2 }])
      check('next-try').equal(corrected, 'tea costs 6')
    },
    control: {
      why: 'The arguments are valid.',
      given: { invalid: thenDone(tea, tea, tea, tea) },
      mustFail: ['codes', 'each-fault', 'enum', 'types', 'marked', 'body'],
    },
  }),

  defineContract({
    id: 'tools/undeclared-arguments-pass',
    claim: 'An argument that the tool does not declare is not refused: the call runs, and the body receives it.',
    source,
    hazard: 'A misspelt optional argument is lost without an error. Make it required, or check the keys in `execute`.',
    scene,
    judge({ seen: { undeclared, notes }, check }) {
      check('result').equal(toldModel(undeclared), ['tea costs 3'])
      check('body').equal(notes(`order ${undeclared.sessionId}`), [{ drink: 'tea', cupz: 2 }])
    },
    control: {
      why: 'The argument is spelt rightly.',
      given: { undeclared: thenDone(tea) },
      mustFail: ['result', 'body'],
    },
  }),

  defineContract({
    id: 'tools/invalid-output',
    claim: 'A value that breaks the output schema is not rendered: the model gets an error in its place.',
    source,
    scene,
    judge({ seen: { wrongOutput }, check }) {
      check('code').equal(
        wrongOutput.calls.map(({ error, code }) => [error, code]),
        [[true, 'INVALID_TOOL_OUTPUT']],
      )
      check('told').matches(
        toldModel(wrongOutput)[0],
        /^Error: tool "count" returned invalid output: .*must be an integer/,
      )
    },
    control: {
      why: 'The value fits.',
      given: { wrongOutput: thenDone(callTool('count', { value: 3 })) },
      mustFail: ['code', 'told'],
    },
  }),

  defineContract({
    id: 'tools/body-throws',
    claim: 'What a body throws goes to the model as an error result, and the turn still completes.',
    source,
    hazard: 'A completed turn says nothing of its tool calls. Look for error results as well as at the exit code.',
    scene,
    judge({ seen: { throws }, check }) {
      check('told').equal(toldModel(throws), ['Error: it fell on the floor'])
      check('is-error').equal(throws.calls[0]?.error, true)
      check('turn-end').equal(throws.end?.kind, 'completed')
    },
    control: {
      why: 'The body returns.',
      given: { throws: thenDone(callTool('fragile')) },
      mustFail: ['told', 'is-error'],
    },
  }),

  defineContract({
    id: 'tools/unknown-tool',
    claim: 'A call to a tool that does not exist gives an `UNKNOWN_TOOL` result, and the model may go on.',
    source,
    scene,
    judge({ seen: { unknown }, check }) {
      check('code').equal(
        unknown.calls.map(({ error, code }) => [error, code]),
        [[true, 'UNKNOWN_TOOL']],
      )
      check('told').equal(toldModel(unknown), ['Error: unknown tool "nope"'])
      check('final').equal(unknown.final, 'Done.')
    },
    control: { why: 'The tool exists.', given: { unknown: thenDone(tea) }, mustFail: ['code', 'told'] },
  }),
]
