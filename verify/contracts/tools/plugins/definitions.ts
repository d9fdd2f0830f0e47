// Defines, registers and restricts tools for one session, well and badly.
import type { Context } from '@deepseek-ai/cordis'
import { defineTool, type ToolDefinition } from '@deepseek-ai/dsh-tools'
import { codeOf } from '../../../support/core/outcomes.ts'
import { blocks, offerCommands } from '../../../support/core/plugins/commands.ts'
import { TEXT_OUTPUT, textTool } from '../../../support/core/plugins/text-tool.ts'

export const inject = ['commands', 'tools']

const typed = defineTool({
  name: 'typed',
  description: 'Takes one of each type.',
  parameters: {
    count: { type: 'integer' },
    depth: { type: 'number' },
    flag: { type: 'boolean' },
    nothing: { type: 'null' },
    side: { type: 'string', enum: ['port', 'starboard'] },
    version: { type: 'integer', const: 2 },
    names: { type: 'array', items: { type: 'string' } },
    place: { type: 'object', additionalProperties: false, properties: { lat: { type: 'number', required: true } } },
    either: { oneOf: [{ type: 'integer' }, { type: 'number' }, { type: 'string' }] },
  },
  output: TEXT_OUTPUT,
  execute: async (input) => JSON.stringify(input),
})

const VALUES: Record<string, unknown> = { plain: { a: [1] }, nan: [Number.NaN], date: new Date(0), none: undefined }

const yielding = defineTool({
  name: 'yielding',
  description: 'Returns the named value.',
  parameters: { text: { type: 'string', required: true } },
  output: {
    schema: { type: 'json' },
    render({ text }, value) {
      if (text === 'unrendered') throw new Error('no picture')
      return blocks(JSON.stringify(value))
    },
  },
  execute: async ({ text }) => (text in VALUES ? VALUES[text] : text) as never,
})

const dressed = defineTool({
  name: 'dressed',
  description: 'Has a last word on its result.',
  parameters: { text: { type: 'string', required: true } },
  output: { ...TEXT_OUTPUT, presentationMeta: (_input, value) => ({ badge: `@@meta ${value}` }) },
  finalizeContent: (_exec, { isError }) => blocks(isError ? '@@failed' : '@@passed'),
  execute: async ({ text }) => text,
})

const choosy = defineTool({
  name: 'choosy',
  description: 'Overlaps for some arguments.',
  parameters: { text: { type: 'string', required: true } },
  output: TEXT_OUTPUT,
  isConcurrencySafe({ text }) {
    if (text === 'throw') throw new Error('undecided')
    return text === 'vague' ? (1 as never) : text !== 'write'
  },
  execute: async ({ text }) => text,
})

export function apply(ctx: Context): void {
  for (const tool of [typed, yielding, dressed, choosy]) ctx.tools.register(tool)
  const undoes: (() => unknown)[] = []
  const plain = (changes: object): ToolDefinition => ({ ...textTool('plain', String), ...changes })

  offerCommands(ctx, {
    define: (_agent, json) =>
      codeOf(() => defineTool({ ...plain({}), parameters: { value: JSON.parse(json) } } as never)),
    register: (agent, json) => codeOf(() => agent.ctx.tools.register(plain(JSON.parse(json)))()),
    'register-output': (agent, json) =>
      codeOf(() => agent.ctx.tools.register(plain({ output: { ...TEXT_OUTPUT, schema: JSON.parse(json) } }))()),
    own: (agent, name) => void undoes.push(agent.ctx.tools.register(textTool(name, () => 'own'))),
    restrict: (agent, json) => codeOf(() => undoes.push(agent.ctx.tools.restrict(JSON.parse(json)))),
    'restrict-all': () => codeOf(() => ctx.tools.restrict({ deny: ['dressed'] })()),
    guard: (agent, text) =>
      void undoes.push(
        agent.ctx.tools.guard((exec) => (JSON.stringify(exec.arguments).includes(text) ? 'no' : undefined)),
      ),
    undo: () => undoes.pop()?.(),
    overlap: (agent, json) =>
      JSON.parse(json).map(
        (text: unknown) => ctx.tools.executionMode({ name: 'choosy', arguments: { text }, agent } as never).kind,
      ),
  })
}
