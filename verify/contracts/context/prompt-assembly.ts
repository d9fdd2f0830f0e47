import { historyText } from '../../support/core/sessions.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial } from '../model/boot.ts'
import { promptTrial } from './boot.ts'

const source = 'packages/core/system-prompt/README.md'
const SECTIONS =
  `HARNESS_IDENTITY DEPLOYMENT_PERSONA_PREFIX PLAN_POLICY PTC_ONLY FILE_REFERENCE TOOL_BASH TOOL_READ TOOL_WRITE
  TOOL_EDIT TOOL_GLOB TOOL_GREP TOOL_JOBS TOOL_WEB_SEARCH TOOL_WEB_FETCH TOOL_GOAL TOOL_WORKFLOW TOOL_SUBAGENT TOOL_REPORT
  MCP_SERVERS TOOLS_SDK DELIVERABLE_FILE_REFERENCES STRUCTURED_OUTPUT DEPLOYMENT_PERSONA_SUFFIX`.split(/\s+/)
const CONTEXTS = [
  'WORKING_DIRECTORY',
  'SANDBOX_POLICY',
  'APPROVAL_POLICY',
  'SUBAGENT_DELEGATION',
  'HARNESS_SOURCE',
  'WEB_SURFACE',
]

export default [
  promptTrial({
    id: 'context/prompt-rewritten',
    claim:
      'A listener of `system-prompt/assemble` can rewrite sections, contexts and tools for one request, but cannot add to a `complete` prompt.',
    source,
    given: { complete: true },
    async act(desk, { complete }) {
      await desk.plugin(
        ['systemPrompt'],
        `ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
          const assembly = await next()
          const look = assembly.tools.find(({ name }) => name === 'look')
          look.parameters.description = (look.parameters.description ?? '') + 'Once.'
          const part = (text) => [{ name: 'added', text }]
          return { ...assembly, tools: [look], sections: part('Rewritten.'), contexts: part('CONTEXT-MARK') }
        })`,
      )
      const [first] = (await desk.run('Go.')).requests
      await desk.ask('systemPrompt.section', { name: 'whole', order: 1, text: 'Whole.', complete })
      const [second] = (await desk.another('second').run('Go.')).requests
      return {
        prompts: [first?.system, second?.system],
        context: historyText(first)?.includes('CONTEXT-MARK'),
        tools: [second?.tools.length, JSON.stringify(second?.tools).match(/Once\./g)],
      }
    },
    expected: { prompts: ['Rewritten.', 'Whole.'], context: true, tools: [1, ['Once.']] },
    control: { why: 'The section is an ordinary one.', given: { complete: false }, mustFail: ['prompts'] },
  }),

  libraryTrial({
    id: 'context/equal-orders',
    claim: {
      '0.2': 'Sections of equal `order` are sorted by name, so the prompt does not depend on which plugin loads first.',
      '0.1': 'Sections of equal `order` stand as they were added.',
    },
    source,
    given: { orders: [7, 7, 7] },
    act: actInside<Data, { orders: number[] }>(async ({ services: { systemPrompt } }, { orders }) => {
      const stops = ['kit-b', 'kit-c', 'kit-a'].map((name, at) =>
        systemPrompt.section({ name, order: Number(orders[at]), text: name }),
      )
      const { sections } = await systemPrompt.assemble()
      for (const stop of stops) stop()
      return { names: sections.flatMap(({ name }) => /^kit-(.)/.exec(name)?.[1] ?? []).join(' ') }
    }),
    expected: (line) => ({ names: line.pick({ '0.2': 'a b c', '0.1': 'b c a' }) }),
    control: { why: 'The orders differ.', given: { orders: [8, 7, 9] }, mustFail: ['names'] },
  }),

  libraryTrial({
    id: 'context/named-orders',
    claim:
      "The named places in the prompt keep their order: identity, persona, policies, tools, and the persona's suffix last.",
    source,
    needs: ['named-orders'],
    given: { sections: SECTIONS, contexts: CONTEXTS },
    act: actInside<Data, Record<'sections' | 'contexts', string[]>>(async ({ services }, { sections, contexts }) => {
      const { systemPrompt }: Data = services
      const misplaced = (names: string[], orderOf: (name: string) => number): string[] =>
        names.slice(1).filter((name, at) => !(orderOf(String(names[at])) < orderOf(name)))
      return {
        sections: misplaced(sections, (name) => systemPrompt.getSectionOrder(name)),
        contexts: misplaced(contexts, (name) => systemPrompt.getContextOrder(name)),
      }
    }),
    expected: { sections: [], contexts: [] },
    control: {
      why: 'The names are reversed.',
      given: { sections: SECTIONS.toReversed(), contexts: CONTEXTS.toReversed() },
      mustFail: ['sections', 'contexts'],
    },
  }),

  promptTrial({
    id: 'context/required-context',
    claim:
      'A `required` context reaches the model in its place though a listener drops it or dynamic context is off. One with `interpolate: false` keeps its braces.',
    source,
    needs: ['required-context'],
    given: { required: true },
    async act(desk, { required }) {
      const parts = [
        { text: 'FIRST-MARK' },
        { text: '{{KEPT-MARK}}', required, interpolate: false },
        { text: 'LAST-MARK' },
      ]
      for (const [order, part] of parts.entries())
        await desk.ask('systemPrompt.context', { name: `kit-${order}`, order, ...part })
      const sent = async (name: string): Promise<unknown> =>
        historyText((await desk.another(name).run('Go.')).requests[0])?.match(/\S+-MARK\S*/g)
      const dropper = await desk.plugin(
        ['systemPrompt'],
        `ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
          const assembly = await next()
          return { ...assembly, contexts: assembly.contexts.filter(({ name }) => name !== 'kit-1') }
        })`,
      )
      const dropped = await sent('dropped')
      await desk.order('unmount', dropper)
      await desk.ask('systemPrompt.suppressRuntimeContext')
      const { contexts } = await desk.ask('systemPrompt.assemble')
      return {
        dropped,
        off: await sent('off'),
        assembled: contexts.flatMap(({ name }: Data) => name.match(/kit-.*/) ?? []),
      }
    },
    expected: { dropped: ['FIRST-MARK', '{{KEPT-MARK}}', 'LAST-MARK'], off: ['{{KEPT-MARK}}'], assembled: ['kit-1'] },
    control: {
      why: 'The context is an ordinary one.',
      given: { required: false },
      mustFail: ['dropped', 'off', 'assembled'],
    },
  }),
]
