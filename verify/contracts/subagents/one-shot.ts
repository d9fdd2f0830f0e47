import { callTool, defineContract, defineScene, type Run } from 'dsh-kit'
import type { ModelRequest, Reply, ScriptInput } from 'dsh-kit/mock-llm'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { historyText, offered, sessionEach } from '../../support/core/sessions.ts'

const source = 'packages/subagent/subagent/README.md'
const TASK = 'Child task.'

const isChilds = ({ messages }: ModelRequest): boolean =>
  messages.some(({ role, text }) => role === 'user' && text.startsWith(TASK))
const hasCalled = ({ messages }: ModelRequest): boolean => messages.some(({ role }) => role === 'tool')
const childRequest = (run: Run): ModelRequest | undefined => run.requests.find(isChilds)
const results = (run: Run): unknown[] => run.calls.map(({ result }) => result)

/** The parent makes one call. Any child answers with `child`. */
function family(call: Reply, child: Reply = 'Child answer.'): ScriptInput {
  return (request) => (hasCalled(request) ? 'Done.' : isChilds(request) ? child : call)
}

const start = (provider: string, options: object = {}): Reply =>
  callTool('delegate', { text: JSON.stringify({ provider, task: TASK, ...options }) })
const stockCall = callTool('subagent', { description: 'A job', prompt: TASK, run_in_background: false })
const limits = { persona: 'You only look.', toolFilter: { allow: ['look'] } }

const plugins = insert(pluginRow('subagents/delegate'), markersRow('look', 'forbidden'))

const scene = defineScene({
  setup: (line) => ({
    profile: 'bare',
    rows: line.core.rows.subagents,
    patches: [plugins],
  }),
  given: {
    echo: family(start('echo')),
    unknown: family(start('nope')),
    unsupported: family(start('echo', { maxDepth: 5 })),
    spawn: family(start('spawn')),
    failing: family(start('spawn'), { status: 401 }),
    limited: family(start('spawn', limits), callTool('forbidden')),
    stock: family(stockCall),
    endless: family(stockCall, stockCall),
    fork: family(start('fork')),
  },
  async play({ dsh, given: { fork, ...scripts } }) {
    const warm = await dsh.warm()
    dsh.model.script(['Earlier answer.'])
    const { sessionId } = await warm.run('Earlier task.')
    dsh.model.script(fork)
    const forked = await warm.run('Later task.', { sessionId })
    const runs = await sessionEach(dsh, scripts, warm)
    await warm.close()
    return { ...runs, forked, headers: dsh.sessions().map(({ header }) => header) }
  },
})

export default [
  defineContract({
    id: 'subagents/register-provider',
    claim: "A plugin's registered provider is run by its name, between a `subagent/start` and a `subagent/end` event.",
    source,
    scene,
    judge({ seen: { echo, notes }, check }) {
      check('result').equal(results(echo), ['completed: Child task.'])
      check('events').equal(notes(`events ${notes(`child ${echo.sessionId}`)[0]}`), ['start echo', 'end completed'])
    },
    control: {
      why: 'Another provider is named.',
      given: { echo: family(start('spawn')) },
      mustFail: ['result', 'events'],
    },
  }),

  defineContract({
    id: 'subagents/start-refused',
    claim:
      'Starting a child is refused for an unknown provider, and for a `maxDepth` that the provider does not declare it can enforce.',
    source,
    scene,
    judge({ seen: { unknown, unsupported }, check }) {
      check('unknown').equal(unknown.calls[0]?.code, 'NO_PROVIDER')
      check('unsupported').equal(unsupported.calls[0]?.code, 'UNSUPPORTED_CAPABILITY')
    },
    control: {
      why: 'The provider exists and has the options.',
      given: { unknown: family(start('echo')), unsupported: family(start('spawn', { maxDepth: 5 })) },
      mustFail: ['unknown', 'unsupported'],
    },
  }),

  defineContract({
    id: 'subagents/spawn',
    claim:
      "A `spawn` child sees its own prompt and none of the parent's history, and is stored as a session that names its parent.",
    source,
    scene,
    judge({ seen: { spawn, headers, notes }, check }) {
      const child = headers.find(({ id }) => id === notes(`child ${spawn.sessionId}`)[0])
      check('result').equal(results(spawn), ['completed: Child answer.'])
      check('first-message').equal(childRequest(spawn)?.messages[0]?.text, TASK)
      check('parent').equal(child?.parentSession, spawn.sessionId, 'the id of the parent')
      check('depth').equal(child?.delegationDepth, 1)
    },
    control: {
      why: 'The provider keeps no session.',
      given: { spawn: family(start('echo')) },
      mustFail: ['result', 'first-message', 'parent', 'depth'],
    },
  }),

  defineContract({
    id: 'subagents/fork',
    claim: "A `fork` child starts from the parent's completed turns, without the turn that is still open.",
    source: 'packages/subagent/subagent-fork-in-process/README.md',
    scene,
    judge({ seen: { forked }, check }) {
      check('history').equal(historyText(childRequest(forked))?.match(/^\w+ (?:task|answer)\.$/gm), [
        'Earlier task.',
        'Earlier answer.',
        TASK,
      ])
    },
    control: { why: 'The child is spawned.', given: { fork: family(start('spawn')) }, mustFail: ['history'] },
  }),

  defineContract({
    id: 'subagents/failed-child-resolves',
    claim: "When a child's turn fails, its `result` resolves with `stopReason: 'error'`; it does not reject.",
    source,
    hazard: 'Check that `stopReason` is `completed` before using the output.',
    scene,
    judge({ seen: { failing }, check }) {
      check('result').equal(results(failing), ['error: '])
      check('parent').equal(failing.end?.kind, 'completed')
    },
    control: { why: "The child's turn completes.", given: { failing: family(start('spawn')) }, mustFail: ['result'] },
  }),

  defineContract({
    id: 'subagents/persona-and-tool-filter',
    claim: {
      '0.2':
        '`persona` and `toolFilter` in a request are ignored in silence: the child has every tool, and can call it.',
      '0.1':
        '`persona` and `toolFilter` set the prompt and the tools of the child alone, and it cannot call a tool that is filtered out.',
    },
    hazard: {
      '0.2':
        'A child that was confined on 0.1 no longer is. Give it an `agentPreset`, or deny its calls in `tools/pre-execute`.',
      '0.1': undefined,
    },
    source,
    scene,
    judge({ seen: { limited }, check, line }) {
      const [first, second] = limited.requests.filter(isChilds)
      const parents = limited.requests.at(-1)
      const everyTool = ['delegate', 'forbidden', 'interrupt_agent', 'look', 'send_message', 'subagent']
      check('result').equal(results(limited), ['completed: Done.'])
      check('persona').equal(first?.system.includes('You only look.'), line.pick({ '0.2': false, '0.1': true }))
      check('tools').equal(offered(first), line.pick({ '0.2': everyTool, '0.1': ['look'] }))
      check('call').matches(
        second?.results[0]?.text,
        line.pick({ '0.2': /^forbidden ran$/, '0.1': /^Error: unknown tool "forbidden"/ }),
      )
      check('parent-prompt').excludes(parents?.system, 'You only look.')
      check('parent-tools').equal(offered(parents), everyTool)
    },
    control: {
      '0.2': {
        why: 'The tool is not mounted at all.',
        setup: { patches: [insert(pluginRow('subagents/delegate'), markersRow('look'))] },
        mustFail: ['tools', 'call'],
      },
      '0.1': {
        why: 'The child is started with neither.',
        given: { limited: family(start('spawn')) },
        mustFail: ['persona', 'tools', 'call'],
      },
    },
  }),

  defineContract({
    id: 'subagents/stock-tool',
    claim: {
      '0.2':
        'The `subagent` tool only starts the child, even with `run_in_background: false`; its answer comes later, as a message.',
      '0.1': "In the foreground, the `subagent` tool gives the model the child's final answer as its result.",
    },
    source: 'packages/subagent/tool-subagent/README.md',
    scene,
    judge({ seen: { stock }, check, line }) {
      const carrier = stock.requests.at(-1)?.messages.find(({ text }) => text.includes('Child answer.'))
      check('result').matches(
        stock.calls[0]?.result,
        line.pick({ '0.2': /^started subagent [\w-]+$/, '0.1': /^Child answer\.$/ }),
      )
      check('errors').equal(
        stock.calls.map(({ error }) => error),
        [false],
      )
      check('answer-comes-as').equal(carrier?.role, line.pick({ '0.2': 'user', '0.1': 'tool' }))
    },
    control: {
      why: "The child's turn fails.",
      given: { stock: family(stockCall, { status: 401 }) },
      mustFail: ['answer-comes-as'],
    },
  }),

  defineContract({
    id: 'subagents/depth-limit',
    claim: {
      '0.2': 'Delegation through the `subagent` tool stops at depth 1: the next call is an error result.',
      '0.1': 'Delegation through the `subagent` tool stops at depth 3: the next call is an error result.',
    },
    source: 'packages/subagent/tool-subagent/README.md',
    scene,
    judge({ seen: { endless }, check, line }) {
      const children = endless.requests.filter((request) => isChilds(request) && !hasCalled(request))
      check('children').equal(children.length, line.pick({ '0.2': 1, '0.1': 3 }))
      check('refusal').matches(
        endless.nestedCalls.find(({ error }) => error)?.result,
        line.pick({ '0.2': /^Error: .*depth 2 exceeds maxDepth 1/, '0.1': /^Error: .*depth 4 exceeds maxDepth 3/ }),
      )
    },
    control: {
      '0.2': {
        why: 'The row `subagent` allows depth 2.',
        setup: { patches: [plugins, [{ id: 'subagent', config: { maxDepth: 2 } }]] },
        mustFail: ['children', 'refusal'],
      },
      '0.1': {
        why: 'The first child delegates nothing.',
        given: { endless: family(stockCall) },
        mustFail: ['children', 'refusal'],
      },
    },
  }),
]
