import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/core/tools/README.md'
const TEXT = { type: 'string' }
const object = (properties: object, more: object = {}): object => ({ type: 'object', properties, ...more })
const UNSOUND = [
  [],
  { ...TEXT, description: 1 },
  { ...TEXT, title: 1 },
  { enum: ['a'] },
  { oneOf: [TEXT, TEXT], enum: ['a'] },
  { oneOf: [TEXT, { type: 'date' }] },
  { ...TEXT, const: 1 },
  { ...TEXT, properties: {} },
  { type: 'integer', enum: [1.5] },
  { type: 'array', items: { type: 'date' } },
  { type: 'array', enum: [[]] },
  object([]),
  object({ a: { type: 'date' } }),
  object({ a: TEXT }, { required: 'a' }),
]
const NOTES = { description: 'A port', title: 'Port', default: 'Brest', examples: ['Cork'] }
const parameters = object(
  {
    port: { ...TEXT, description: 'Where\n  to */' },
    'crew-list': { type: 'array', items: { oneOf: [TEXT, { type: 'null' }] } },
    cargo: { type: 'array' },
    route: object({ from: { type: 'boolean', const: true } }),
    none: object({}, { additionalProperties: false }),
    any: object({}),
    rest: {},
  },
  { required: ['port'], additionalProperties: false },
)
const TOOLS = [
  { name: 'set_sail', description: 'Leaves.', parameters, output: { type: 'integer' } },
  { name: 'drop-anchor', description: '', parameters: { type: 'date' }, output: TEXT },
]

export default [
  trial({
    id: 'tools/schema-subset',
    claim:
      'A schema is checked at every depth: an ill-typed or misplaced keyword and a circle are refused, and a part that is used twice is not.',
    source,
    given: { schemas: UNSOUND as unknown[] },
    act: actInside(async ({ load, outcome }, { schemas }: { schemas: unknown[] }) => {
      const { assertSupportedJsonSchema, valueSchemaSpecToJsonSchema }: Data = await load('tools' as never)
      const ring: Data = { type: 'array' }
      ring.items = ring
      const shared = { type: 'string' }
      const both = (schema: unknown): Promise<string[]> =>
        Promise.all([assertSupportedJsonSchema, valueSchemaSpecToJsonSchema].map((use) => outcome(() => use(schema))))
      const outcomes = await Promise.all([...schemas, ring, { ...shared, default: Number.NaN }].map(both))
      return {
        accepted: outcomes.flatMap((codes, index) =>
          codes.every((code) => code === 'UNSUPPORTED_SCHEMA') ? [] : index,
        ),
        shared: await both({ oneOf: [shared, { type: 'array', items: shared }] }),
      }
    }),
    expected: { accepted: [], shared: ['ok', 'ok'] },
    control: { why: 'A schema is sound.', given: { schemas: [TEXT] }, mustFail: ['accepted'] },
  }),

  trial({
    id: 'tools/definition-keeps-its-parts',
    claim:
      "`defineTool` keeps each parameter's annotations and nested `required`, takes `enum` on numbers, and draws a card only for valid arguments.",
    source,
    given: { notes: NOTES as object },
    act: actInside(async ({ load, outcome }, { notes }: { notes: object }) => {
      const { defineTool, validateJsonSchemaValue }: Data = await load('tools' as never)
      const specs = {
        name: { type: 'string', required: true, ...notes },
        list: { type: 'array', ...notes },
        place: {
          type: 'object',
          additionalProperties: true,
          properties: { lat: { type: 'json', required: true, ...notes } },
          ...notes,
        },
        either: { oneOf: [{ type: 'null' }, { type: 'boolean' }], ...notes },
      }
      const define = (more: object): Data =>
        defineTool({ name: 'a', description: 'A.', parameters: specs, output: { schema: { type: 'null' } }, ...more })
      const tool = define({ presentCall: () => 'call', presentResult: () => 'result' })
      const values = [
        [{ type: 'number', enum: [0.5] }, 0.5],
        [{ type: 'number', enum: [0.5] }, 1],
        [{ type: 'boolean', const: true }, false],
        [{ type: 'number' }, Infinity],
        [{ type: 'integer' }, -0],
        [{ type: 'object' }, { a: Number.NaN }],
        [{ type: 'array' }, [undefined]],
        [{}, new Date(0)],
      ]
      return {
        parameters: tool.parameters,
        cards: [{ name: 'a' }, {}].flatMap((input) => [tool.presentCall(input), tool.presentResult(input, {})]),
        faults: values.map(([schema, value]) => validateJsonSchemaValue(schema, value).length),
        limits: await Promise.all(
          [0, Infinity, 1].map((timeoutMs) => outcome(() => define({ timeoutMs }), /timeoutMs/)),
        ),
      }
    }),
    expected: {
      parameters: object(
        {
          name: { ...TEXT, ...NOTES },
          list: { type: 'array', ...NOTES },
          place: object({ lat: NOTES }, { additionalProperties: true, required: ['lat'], ...NOTES }),
          either: { oneOf: [{ type: 'null' }, { type: 'boolean' }], ...NOTES },
        },
        { required: ['name'] },
      ),
      cards: ['call', 'result', null, null],
      faults: [0, ...Array(7).fill(1)],
      limits: ['timeoutMs', 'timeoutMs', 'ok'],
    },
    control: { why: 'There are no annotations.', given: { notes: {} }, mustFail: ['parameters'] },
  }),

  trial({
    id: 'tools/typescript-types',
    claim:
      "For Code Mode, each tool's arguments and value are declared in TypeScript, in order of name. Odd names are quoted, and no description can end its comment.",
    source,
    given: { schemas: TOOLS },
    act: actInside(async ({ load }, { schemas }: { schemas: object[] }) => {
      const { renderToolsSdk }: Data = await load('tools' as never)
      return { types: /interface ToolArgsMap.*(?=\n\ntype ToolName)/s.exec(renderToolsSdk(schemas))?.[0].split(/\n+/) }
    }),
    expected: {
      types: [
        'interface ToolArgsMap {',
        '  "drop-anchor": unknown;',
        '  /** Leaves. */',
        '  set_sail: {',
        String.raw`    /** Where to *\/ */`,
        '    port: string;',
        '    "crew-list"?: (string | null)[];',
        '    cargo?: JsonValue[];',
        '    route?: {',
        '      from?: true;',
        '    } & Record<string, JsonValue>;',
        '    none?: Record<string, never>;',
        '    any?: Record<string, JsonValue>;',
        '    rest?: JsonValue;',
        '  };',
        '}',
        'interface ToolOutputMap {',
        '  "drop-anchor": string;',
        '  set_sail: number;',
        '}',
      ],
    },
    control: { why: 'A tool is missing.', given: { schemas: TOOLS.slice(1) }, mustFail: ['types'] },
  }),
]
