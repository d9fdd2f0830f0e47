import { callTool, defineContract, defineScene, type Run, type Setup } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { sessionEach, thenDone } from '../../support/core/sessions.ts'

const source = 'packages/core/system-prompt/README.md'
const IDENTITY = 'You are an AI agent powered by DeepSeek Harness.'

function promptOf(lateOrder: number, facts: string): Setup {
  const sections = [
    { name: 'a:late', order: lateOrder, text: 'Late.' },
    { name: 'b:empty', order: 20, text: '' },
    { name: 'c:early', order: -5, text: 'Early.' },
    { name: 'd:facts', order: 100, text: facts },
  ]
  return ({ core }) => ({
    profile: 'bare',
    patches: [
      insert(pluginRow('context/sections', { sections })),
      [{ id: 'system-prompt', config: { [core.personaKey]: 'Persona.' } }],
    ],
  })
}

const FACTS = '{{model}} is {{mood}} at {{provider}}'
const setMood = (text: string): ReturnType<typeof callTool> => callTool('set_mood', { text })
const paragraphs = (run: Run, step: number): string[] => run.requests[step]?.system.split('\n\n') ?? []

const scene = defineScene({
  setup: promptOf(50, FACTS),
  given: {
    scoped: thenDone(callTool('add_section', { text: 'Mine alone.' })),
    changing: thenDone(setMood('calm'), setMood('merry')),
    misspelt: thenDone(callTool('add_section', { text: 'Hello {{nobody}}' })),
    located: thenDone(callTool('add_section', { text: 'In {{cwd}}' })),
    literal: thenDone(callTool('add_literal', { text: 'Write {{mood}}' })),
  },
  play: async ({ dsh, given }) => ({ ...(await sessionEach(dsh, given)), cwd: dsh.workspace.path }),
})

export default [
  defineContract({
    id: 'context/section-order',
    claim:
      'The system prompt is the identity, the persona and the sections of plugins by `order`, with empty ones left out.',
    source,
    scene,
    judge({ seen: { scoped }, check }) {
      check('order').equal(paragraphs(scoped, 0).slice(0, -1), [IDENTITY, 'Early.', 'Persona.', 'Late.'])
    },
    control: {
      why: 'A section is given a lower order.',
      setup: promptOf(-50, FACTS),
      mustFail: ['order'],
    },
  }),

  defineContract({
    id: 'context/variables',
    claim: "`{{model}}`, `{{provider}}` and a plugin's own variables are filled in afresh for each request.",
    source,
    scene,
    judge({ seen: { changing }, check }) {
      const facts = (step: number): string | undefined => paragraphs(changing, step).at(-1)
      const model = changing.requests[0]?.model
      check('filled').equal(facts(0), `${model} is calm at deepseek-official`, 'the model, "calm" and the provider')
      check('afresh').equal(facts(2), `${model} is merry at deepseek-official`, 'the model, "merry" and the provider')
    },
    control: {
      why: 'The names stand in single braces.',
      setup: promptOf(50, '{model} is {mood} at {provider}'),
      mustFail: ['filled', 'afresh'],
    },
  }),

  defineContract({
    id: 'context/unknown-variable',
    claim: 'An unknown `{{name}}` in a section fails the turn before the request is sent.',
    source,
    hazard: {
      '0.2': 'Give a section whose text may hold double braces `interpolate: false`.',
      '0.1': 'Double braces have no escape. Put text that may hold them in a variable, whose value is not scanned.',
    },
    scene,
    judge({ seen: { misspelt }, check }) {
      check('error').matches(misspelt.end?.error?.message, /unknown prompt variable "\{\{nobody\}\}"/)
      check('requests').equal(misspelt.requests.length, 1)
    },
    control: {
      why: 'The variable exists.',
      given: { misspelt: thenDone(callTool('add_section', { text: '{{mood}}' })) },
      mustFail: ['error', 'requests'],
    },
  }),

  defineContract({
    id: 'context/agent-scoped-section',
    claim: 'A section added through `agent.ctx` is in the next prompt of that session, and of no other.',
    source,
    scene,
    judge({ seen: { scoped, changing }, check }) {
      check('own').equal(paragraphs(scoped, 1).at(-1), 'Mine alone.')
      check('other').excludes(changing.requests[0]?.system, 'Mine alone.')
    },
    control: { why: 'The section is global.', setup: promptOf(50, 'Mine alone.'), mustFail: ['other'] },
  }),

  defineContract({
    id: 'context/runtime-context',
    claim:
      'Dynamic context reaches the model as a user message after the task, and is sent again only when it changes.',
    source,
    scene,
    judge({ seen: { changing }, check }) {
      const said = changing.requests.at(-1)?.messages.filter(({ role }) => role === 'user') ?? []
      check('messages').equal(
        said.map(({ text }) => text.split('\n').at(-1)),
        ['changing', 'The room is calm.', 'The room is merry.'],
      )
      check('not-in-prompt').excludes(changing.requests[0]?.system, 'The room')
    },
    control: {
      why: 'The context never changes.',
      given: { changing: thenDone(setMood('calm')) },
      mustFail: ['messages'],
    },
  }),

  defineContract({
    id: 'context/cwd-variable',
    claim: {
      '0.2': '`{{cwd}}` is no variable: a section that holds it fails the turn.',
      '0.1': "`{{cwd}}` in a section is the session's folder.",
    },
    hazard: {
      '0.2': 'A persona written for 0.1 fails every turn. Drop `{{cwd}}`; the runtime context names the folder.',
      '0.1': undefined,
    },
    source,
    scene,
    judge({ seen: { located, cwd }, check, line }) {
      const outcome =
        located.end?.error?.message.split(' in section')[0] ?? paragraphs(located, 1).at(-1)?.replace(cwd, 'WORKSPACE')
      check('outcome').equal(outcome, line.pick({ '0.2': 'unknown prompt variable "{{cwd}}"', '0.1': 'In WORKSPACE' }))
    },
    control: {
      why: 'The name stands in single braces.',
      given: { located: thenDone(callTool('add_section', { text: 'In {cwd}' })) },
      mustFail: ['outcome'],
    },
  }),

  defineContract({
    id: 'context/literal-section',
    claim: 'A section with `interpolate: false` keeps its double braces.',
    source,
    needs: ['literal-sections'],
    scene,
    judge({ seen: { literal }, check }) {
      check('text').equal(paragraphs(literal, 1).at(-1), 'Write {{mood}}')
    },
    control: {
      why: 'The section is an ordinary one.',
      given: { literal: thenDone(callTool('add_section', { text: 'Write {{mood}}' })) },
      mustFail: ['text'],
    },
  }),
]
