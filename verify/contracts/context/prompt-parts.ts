import type { Run } from 'dsh-kit'
import { codeOf } from '../../support/core/outcomes.ts'
import { historyText, offered } from '../../support/core/sessions.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { promptTrial as trial } from './boot.ts'

const source = 'packages/core/system-prompt/README.md'
const IDENTITY = 'You are an AI agent powered by DeepSeek Harness.'
const systemOf = ({ requests }: Run): string | undefined => requests[0]?.system
const marksIn = (text = ''): string[] => text.match(/\b[A-Z]+-MARK\b/g)?.map((mark) => mark.slice(0, -5)) ?? []

/** Mounts a package for the desk's open session alone, as an agent preset does. */
async function mountForAgent(desk: PluginDesk, name: string, config: object): Promise<void> {
  await desk.open()
  await desk.plugin(
    ['agents'],
    `await ctx.agents.get('${desk.sessionId}').ctx.plugin(plugin, ${JSON.stringify(config)})`,
    `import * as plugin from '@deepseek-ai/${name}'`,
  )
}

/** What a second prompt service with this config assembles from these tools. It leaves the running one alone. */
async function assembledWith(desk: PluginDesk, config: object, tools: string[]): Promise<Data> {
  const schemas = tools.map((name) => ({ name, description: '', parameters: {} }))
  await desk.plugin(
    [],
    `const own = ctx.isolate('systemPrompt')
    await own.plugin(SystemPrompt, ${JSON.stringify(config)})
    const prompt = own.get('systemPrompt')
    prompt.tools(() => ({ schemas: ${JSON.stringify(schemas)} }))
    prompt.context({ name: 'mine', order: 1, text: 'Context.' })
    ctx.provide('assembled', await prompt.assemble())`,
    `import SystemPrompt from '@deepseek-ai/dsh-system-prompt'`,
  )
  const [sections, contexts, sorted] = await inTurn(['sections', 'contexts', 'tools'], (part) =>
    desk.ask(`assembled.${part}`),
  )
  await desk.order('reset')
  return {
    texts: [...(sections as Data), ...(contexts as Data)].flatMap(({ text }) => text || []),
    tools: sorted.map(({ name }: Data) => name),
  }
}

export default [
  trial({
    id: 'context/tool-order',
    claim:
      'Tools are offered sorted by name, or as `toolOrder` lists them around the rest. A list with an unknown name, a repeat or no rest fails.',
    source,
    given: { toolOrder: ['c', '<unlisted-tools>', 'a'] },
    async act(desk, { toolOrder }) {
      const byDefault = offered((await desk.run('Go.')).requests[0])
      const unsound = [['a'], ['a', 'a', '<unlisted-tools>'], ['z', '<unlisted-tools>']]
      return {
        'by-default': byDefault,
        listed: (await assembledWith(desk, { toolOrder }, ['d', 'a', 'c', 'b'])).tools,
        unsound: await inTurn(unsound, (list) => codeOf(assembledWith(desk, { toolOrder: list }, ['a']))),
      }
    },
    expected: {
      'by-default': ['edit', 'look', 'read', 'write'],
      listed: ['c', 'b', 'd', 'a'],
      unsound: ['error', 'error', 'error'],
    },
    control: { why: 'No tool is listed.', given: { toolOrder: ['<unlisted-tools>'] }, mustFail: ['listed'] },
  }),

  trial({
    id: 'context/prompt-switches',
    claim:
      '`includeHarnessIdentity: false` and `includeRuntimeContext: false` each leave out their own part, and no other.',
    source,
    given: { off: false },
    async act(desk, { off }) {
      const configs = [{}, { includeHarnessIdentity: off }, { includeRuntimeContext: off }]
      return { parts: await inTurn(configs, async (config) => (await assembledWith(desk, config, [])).texts) }
    },
    expected: { parts: [[IDENTITY, 'Context.'], ['Context.'], [IDENTITY]] },
    control: { why: 'Both are on.', given: { off: true }, mustFail: ['parts'] },
  }),

  trial({
    id: 'context/persona-per-agent',
    claim:
      "A persona is in its own agent's prompt only. A `complete` one is the whole prompt, and it can turn the dynamic context off.",
    source: 'packages/preset/persona/README.md',
    given: { alone: { complete: true, includeRuntimeContext: false } as object },
    async act(desk, { alone }) {
      await desk.ask('systemPrompt.section', { name: 'mine', order: 9999, text: 'SECTION-MARK' })
      await desk.ask('systemPrompt.context', { name: 'mine', order: 1, text: 'CONTEXT-MARK' })
      const persona = { text: 'PERSONA-MARK', prefix: 'PERSONA-MARK', suffix: 'SUFFIX-MARK' }
      const [added, whole, other] = [desk.another('added'), desk.another('whole'), desk.another('other')]
      await mountForAgent(added, 'dsh-persona', persona)
      await mountForAgent(whole, 'dsh-persona', { ...persona, ...alone })
      const runs = await inTurn([added, whole, other], (each) => each.run('Go.'))
      return {
        prompts: runs.map((run) => marksIn(systemOf(run))),
        whole: runs.map(systemOf)[1],
        context: runs.map(({ requests }) => marksIn(historyText(requests[0]))),
      }
    },
    expected: (line) => ({
      prompts: [
        line.pick({ '0.2': ['PERSONA', 'SECTION', 'SUFFIX'], '0.1': ['PERSONA', 'SECTION'] }),
        ['PERSONA'],
        ['SECTION'],
      ],
      whole: 'PERSONA-MARK',
      context: [['CONTEXT'], [], ['CONTEXT']],
    }),
    control: {
      why: 'The persona is an ordinary one.',
      given: { alone: {} },
      mustFail: ['prompts', 'whole', 'context'],
    },
  }),

  trial({
    id: 'context/agent-overrides',
    claim:
      "An agent's own section, context and variable replace the shared ones of the same name, and contexts are sent by `order`.",
    source,
    given: { name: 'mine' },
    async act(desk, { name }) {
      await desk.open()
      await desk.plugin(
        ['systemPrompt', 'agents'],
        `const shared = ctx.systemPrompt, own = ctx.agents.get('${desk.sessionId}').ctx.get('systemPrompt')
        shared.variable('who', () => 'ALL')
        own.variable('who', () => 'ME')
        shared.section({ name: 'mine', order: 1, text: 'SHARED-MARK' })
        own.section({ name: '${name}', order: 2, text: 'OWN-MARK {{who}}-MARK' })
        shared.context({ name: 'late', order: 9, text: 'LATE-MARK {{who}}-MARK' })
        shared.context({ name: 'mine', order: 1, text: 'SHARED-MARK' })
        own.context({ name: '${name}', order: 2, text: 'OWN-MARK' })`,
      )
      const [own, other] = await inTurn([desk, desk.another('other')], async (each) => {
        const [request] = (await each.run('Go.')).requests
        return [marksIn(request?.system), marksIn(historyText(request))]
      })
      return { own, other }
    },
    expected: {
      own: [
        ['OWN', 'ME'],
        ['OWN', 'LATE', 'ME'],
      ],
      other: [['SHARED'], ['SHARED', 'LATE', 'ALL']],
    },
    control: { why: 'The names differ.', given: { name: 'yours' }, mustFail: ['own'] },
  }),

  trial({
    id: 'context/variable-syntax',
    claim:
      "A variable's value is not filled in again, and a lone `{{` stays. A malformed reference or a variable with no value fails the turn.",
    source,
    given: { spaced: '{{ raw }}' },
    async act(desk, { spaced }) {
      await desk.plugin(
        ['systemPrompt'],
        `ctx.systemPrompt.variable('raw', () => '{{model}} $&'); ctx.systemPrompt.variable('unset', () => undefined)`,
      )
      const texts = ['<{{raw}}{{raw}} {{ open>', spaced, '{{a{b}}', '{{unset}}', '{{constructor}}']
      const [sound, ...unsound] = await inTurn([...texts.entries()], async ([index, text]) => {
        const own = desk.another(`${index}`)
        await own.open()
        await own.askAsAgent('systemPrompt.section', { name: 'mine', order: 99_999, text })
        return own.run('Go.')
      })
      return {
        sound: sound && systemOf(sound)?.split('\n\n').at(-1),
        unsound: unsound.map(({ end, requests }) => [end?.kind, requests.length]),
      }
    },
    expected: { sound: '<{{model}} $&{{model}} $& {{ open>', unsound: Array.from({ length: 4 }, () => ['error', 0]) },
    control: { why: 'One reference is sound.', given: { spaced: '{{raw}}' }, mustFail: ['unsound'] },
  }),

  trial({
    id: 'context/bad-prompt-parts',
    claim:
      'A section or context with a taken name or an order that is no number is refused, and two `complete` sections fail the turn.',
    source,
    given: { complete: true },
    async act(desk, { complete }) {
      const parts = [
        { name: 'a', order: 1 },
        { name: 'a', order: 2 },
        { name: 'b', order: Number.NaN },
      ]
      const add = (kind: string): Promise<string[]> =>
        inTurn(parts, (part) => codeOf(desk.ask(`systemPrompt.${kind}`, { ...part, text: 'x' })))
      const refusals = [await add('section'), await add('context')]
      const variable = await codeOf(desk.plugin(['systemPrompt'], `ctx.systemPrompt.variable('Upper', () => '')`))
      for (const name of ['c', 'd']) await desk.ask('systemPrompt.section', { name, order: 1, text: 'x', complete })
      return { refusals, variable, turn: (await desk.run('Go.')).end?.kind }
    },
    expected: {
      refusals: [
        ['ok', 'error', 'error'],
        ['ok', 'error', 'error'],
      ],
      variable: 'error',
      turn: 'error',
    },
    control: { why: 'Neither is complete.', given: { complete: false }, mustFail: ['turn'] },
  }),
]
