import { logged, marks, offered } from '../../support/core/sessions.ts'
import { call, type Desk } from '../../support/trials/desk.ts'
import { agentTrial as trial, echo } from '../agent/boot.ts'

const source = 'packages/core/tools/README.md'

async function each(desk: Desk, name: string, inputs: unknown[]): Promise<unknown[]> {
  const answers = []
  for (const input of inputs) answers.push(await desk.query(`/${name} ${JSON.stringify(input)}`))
  return answers
}

const SOUND = { count: 1, depth: 1.5, flag: false, nothing: null, side: 'port', version: 2, names: [], either: 0.5 }

export default [
  trial({
    id: 'tools/argument-types',
    claim:
      'Each type, `enum`, `const`, `oneOf` and closed object of a schema is enforced, at any depth, with no coercion.',
    source,
    given: { count: 1.5 },
    async act(desk, { count }) {
      const wrong = { count, depth: '1', flag: 0, nothing: false, side: 'aft', version: 3, names: ['a', 1], either: 1 }
      const shapes = [{ place: { lon: 1 } }, { names: 'a', place: [], either: true, side: null }]
      const [sound, ...told] = await desk.told(...[SOUND, wrong, ...shapes].map((input) => call('typed', input)))
      const paths = /(?<=(?:: |; |property )")[^"]+/g
      return { sound, faults: told.map((text) => text.match(paths)?.join(' ')) }
    },
    expected: {
      sound: JSON.stringify(SOUND),
      faults: [
        'count depth flag nothing side version names[1] either',
        'place.lat place.lon',
        'side names place either',
      ],
    },
    control: { why: 'The count is whole.', given: { count: 2 }, mustFail: ['faults'] },
  }),

  trial({
    id: 'tools/unenforced-schema-refused',
    claim: 'A schema that DSH would not enforce as it is written is refused when the tool is defined or registered.',
    source,
    given: { keyword: 'pattern' },
    async act(desk, { keyword }) {
      const text = { type: 'string' }
      const parameters = [
        { ...text, [keyword]: 'a' },
        { ...text, required: false },
        { ...text, enum: [] },
        { ...text, enum: [1] },
        { ...text, enum: ['a'], const: 'b' },
        { type: 'object' },
        { type: 'date' },
        { oneOf: [text] },
      ]
      const outputs = [
        { ...text, [keyword]: 'a' },
        { ...text, items: text },
        { ...text, oneOf: [text, text] },
        { type: ['string', 'null'] },
        { type: 'object', required: ['a'] },
        { type: 'object', additionalProperties: text },
      ]
      return {
        parameters: await each(desk, 'define', [text, ...parameters]),
        outputs: await each(desk, 'register-output', [text, ...outputs]),
      }
    },
    expected: {
      parameters: ['ok', ...Array(8).fill('UNSUPPORTED_SCHEMA')],
      outputs: ['ok', ...Array(6).fill('UNSUPPORTED_SCHEMA')],
    },
    control: { why: 'The keyword is a title.', given: { keyword: 'title' }, mustFail: ['parameters', 'outputs'] },
  }),

  trial({
    id: 'tools/bad-registration',
    claim:
      'A tool is refused if it is named `run_code`, declares no output, or has a `timeoutMs` that is not positive.',
    source,
    given: { name: 'run_code' },
    act: async (desk, { name }) => ({
      outcomes: await each(desk, 'register', [{ name }, { output: {} }, { timeoutMs: 0 }, { timeoutMs: 1 }]),
    }),
    expected: { outcomes: ['error', 'error', 'error', 'ok'] },
    control: { why: 'The name is free.', given: { name: 'walk_code' }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'tools/value-is-json',
    claim: 'A value that JSON would change or lose, and a `render` that throws, both give `INVALID_TOOL_OUTPUT`.',
    source,
    given: { first: 'nan' },
    act: async (desk, { first }) => ({
      outcomes: await desk.outcomes(
        ...[first, 'date', 'none', 'unrendered', 'plain'].map((text) => call('yielding', { text })),
      ),
    }),
    expected: { outcomes: [...Array(4).fill('INVALID_TOOL_OUTPUT'), 'ok'] },
    control: { why: 'The first value is text.', given: { first: 'word' }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'tools/final-content-and-meta',
    claim:
      '`finalizeContent` has the last word on results and errors alike. `presentationMeta` is logged, and not sent.',
    source,
    given: { tool: 'dressed' },
    async act(desk, { tool }) {
      const run = await desk.turn(call(tool, { text: 'a' }), call(tool, { text: 1 }))
      return { sent: marks(run)[1], meta: logged(run, 'tool/result', 'meta').filter(Boolean) }
    },
    expected: { sent: 'passed failed', meta: [{ badge: '@@meta a' }] },
    control: { why: 'The tool has neither.', given: { tool: 'echo' }, mustFail: ['sent', 'meta'] },
  }),

  trial({
    id: 'tools/overlap-fails-closed',
    claim:
      'A call may overlap only if its arguments are valid and `isConcurrencySafe` returns exactly `true` for them.',
    source,
    given: { second: 'write' },
    act: async (desk, { second }) => ({
      modes: await desk.query(`/overlap ${JSON.stringify(['read', second, 'throw', 'vague', 1])}`),
    }),
    expected: { modes: ['parallel', ...Array(4).fill('exclusive')] },
    control: { why: 'The second call is safe.', given: { second: 'read' }, mustFail: ['modes'] },
  }),

  trial({
    id: 'tools/session-own-tool',
    claim: 'A tool registered through `agent.ctx` shadows the global one in that session only, until it is disposed.',
    source,
    given: { name: 'echo' },
    async act(desk, { name }) {
      await desk.query(`/own ${name}`)
      const told = [...(await desk.told(echo('global'))), ...(await desk.neighbour().told(echo('global')))]
      await desk.query('/undo')
      return { told, after: await desk.told(echo('global')) }
    },
    expected: { told: ['own', 'global'], after: ['global'] },
    control: { why: 'The tool has another name.', given: { name: 'other' }, mustFail: ['told'] },
  }),

  trial({
    id: 'tools/restrictions-add-up',
    claim:
      "Restrictions intersect, spare the session's own tools, and can be lifted. An empty, misspelt or global one is refused.",
    source,
    given: { second: ['echo', 'pull'] },
    async act(desk, { second }) {
      const refused = [...(await each(desk, 'restrict', [{}, { deny: ['ecoh'] }])), await desk.query('/restrict-all')]
      await desk.query('/own mine')
      await each(desk, 'restrict', [{ allow: ['echo', 'typed'] }, { allow: second }])
      const both = offered((await desk.turn()).requests[0])?.toSorted()
      await desk.query('/undo')
      return { refused, both, lifted: await desk.outcomes(call('typed'), call('pull')) }
    },
    expected: { refused: ['error', 'error', 'error'], both: ['echo', 'mine'], lifted: ['ok', 'UNKNOWN_TOOL'] },
    control: { why: 'Both lists are the same.', given: { second: ['echo', 'typed'] }, mustFail: ['both'] },
  }),

  trial({
    id: 'tools/session-own-guard',
    claim: "Every guard added through `agent.ctx` is asked about that session's calls, and about no other's.",
    source,
    given: { word: 'reef' },
    async act(desk, { word }) {
      for (const banned of ['rock', word]) await desk.query(`/guard ${banned}`)
      const calls = ['rock', 'reef', 'sand'].map(echo)
      return { own: await desk.told(...calls), other: await desk.neighbour().told(...calls) }
    },
    expected: { own: ['Error: no', 'Error: no', 'sand'], other: ['rock', 'reef', 'sand'] },
    control: { why: 'The second guard minds another word.', given: { word: 'wreck' }, mustFail: ['own'] },
  }),
]
