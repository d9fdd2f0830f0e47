import { callTool, defineContract, defineScene, type Patch, until } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { readJsonLines } from '../../support/automation/json-lines.ts'
import { ofType } from '../../support/core/events.ts'
import { historyText, logged, offered } from '../../support/core/sessions.ts'

const source = 'packages/subagent/subagent/README.md'
const job = { description: 'A job', prompt: 'Child task.' }
const isChilds = ({ messages }: ModelRequest): boolean => messages[0]?.text.startsWith(job.prompt) ?? false
const stepOf = ({ messages }: ModelRequest): number => messages.filter(({ role }) => role === 'assistant').length

/** The child answers only once the parent's turn has ended. */
const outlasted = defineScene({
  setup: (line) => ({ profile: 'bare', rows: line.core.rows.subagents }),
  given: { opening: callTool('subagent', job) as Reply },
  async play({ dsh, given }) {
    const turnEnded = Promise.withResolvers<string>()
    dsh.model.script((request) =>
      isChilds(request) ? turnEnded.promise : ([given.opening, 'Waiting.'][stepOf(request)] ?? 'All done.'),
    )
    const run = await dsh.headless('Delegate.', {
      json: true,
      async during(process) {
        await until('the first turn to end', () => !process.running || process.stdout.includes('"turn_end"'))
        turnEnded.resolve('Child answer.')
      },
    })
    const child = dsh.sessions().find(({ header }) => header.parentSession)?.header.id
    const adoption = await dsh.headless('Go on.', { sessionId: child ?? 'none' })
    return { run, child, adoption, lines: readJsonLines(run.stdout).objects }
  },
})

const crowded = defineScene({
  setup: (line) => ({ profile: 'bare', rows: line.core.rows.subagents }),
  given: { report: 'Half way.' },
  async play({ dsh, given }) {
    const warm = await dsh.warm()
    const allStarted = Promise.withResolvers<string>()
    dsh.model.script((request) => {
      if (isChilds(request)) return allStarted.promise
      if (stepOf(request) === 0) return { calls: Array(9).fill({ tool: 'subagent', input: job }) }
      allStarted.resolve('Child answer.')
      return 'Done.'
    })
    const nine = await warm.run('Delegate nine jobs.')

    dsh.model.script((request) => {
      if (stepOf(request) > 0) return 'Done.'
      const parent = /Your parent agent id is "(.*?)"/.exec(historyText(request) ?? '')?.[1]
      return isChilds(request)
        ? callTool('send_message', { agent_id: parent, message: given.report })
        : callTool('subagent', job)
    })
    return { nine, reported: await warm.run('Delegate one job.') }
  },
})

const toolWith = (config: object): Patch[] => [
  [{ id: 'tool-subagent', config: { provider: 'spawn', toolName: 'subagent', ...config } }],
]

export default [
  defineContract({
    id: 'subagents/headless-waits',
    claim:
      "A headless run waits for its children. A late answer opens another turn, and the one `final` is that turn's text.",
    source: 'packages/bundle/headless/README.md',
    needs: ['subagent-activations', 'json-stream'],
    scene: outlasted,
    judge({ seen: { run, lines }, check }) {
      check('turns').equal(
        lines.filter(({ phase }) => phase === 'turn_end').map(({ turn }) => turn),
        [1, 2],
      )
      check('texts').equal(
        lines.flatMap(({ type, text }) => (text ? `${type}: ${text}` : [])),
        ['text: Waiting.', 'text: All done.', 'final: All done.'],
      )
      check('exit').equal(run.exit, 0)
    },
    control: { why: 'No child is started.', given: { opening: 'Waiting.' }, mustFail: ['turns', 'texts'] },
  }),

  defineContract({
    id: 'subagents/settled-notice',
    claim:
      "A child's answer reaches its parent as a `subagent-settled` message: who has finished, and then its closing text.",
    source,
    needs: ['subagent-activations', 'json-stream'],
    scene: outlasted,
    judge({ seen: { run, child = 'none' }, check }) {
      const notice = ofType(run.events, 'user/message').find(({ data }) => data.source.kind === 'subagent-settled')
      const blocks = notice?.data.content.map(({ text }: { text: string }) => text.replace(child, 'CHILD'))
      check('who').matches(blocks?.[0], /^Background subagent CHILD finished/)
      check('what').equal(blocks?.slice(1), ['Its closing message:', 'Child answer.'])
    },
    control: { why: 'No child is started.', given: { opening: 'Waiting.' }, mustFail: ['who', 'what'] },
  }),

  defineContract({
    id: 'subagents/child-session-is-closed',
    claim: "`--session-id` refuses a child's session, with exit 1, and calls no model.",
    source: 'packages/bundle/headless/README.md',
    needs: ['subagent-activations', 'session-id'],
    scene: outlasted,
    judge({ seen: { adoption }, check }) {
      check('outcome').equal([adoption.exit, adoption.requests.length], [1, 0])
      check('reason').includes(adoption.stderr, 'is a subagent or forked session')
    },
    control: { why: 'No child is started.', given: { opening: 'Waiting.' }, mustFail: ['reason'] },
  }),

  defineContract({
    id: 'subagents/active-limit',
    claim:
      'Eight children can work at once. A ninth is refused with `ACTIVATION_LIMIT_REACHED`, and all eight answers arrive.',
    source,
    needs: ['subagent-activations'],
    scene: crowded,
    judge({ seen: { nine }, check }) {
      check('refused').equal(
        nine.calls.flatMap(({ code }) => code ?? []),
        ['ACTIVATION_LIMIT_REACHED'],
      )
      check('answers').equal(historyText(nine.requests.at(-1))?.match(/Child answer\./g)?.length, 8)
    },
    control: {
      why: 'The row `subagent` allows nine.',
      setup: { patches: [[{ id: 'subagent', config: { maxActiveSubagents: 9 } }]] },
      mustFail: ['refused', 'answers'],
    },
  }),

  defineContract({
    id: 'subagents/child-messages-parent',
    claim:
      "A background child is told its parent's id, and its `send_message` arrives there marked as an agent's, not the user's.",
    source: 'packages/subagent/tool-subagent-control/README.md',
    needs: ['subagent-activations'],
    scene: crowded,
    judge({ seen: { reported }, check }) {
      const message = ofType(reported.events, 'user/message').find(({ data }) =>
        JSON.stringify(data.content).includes('Half way.'),
      )
      check('source').equal(message?.data.source.kind, 'agent-message')
      check('told').matches(historyText(reported.requests.at(-1)), /Agent \S+ sent a message: Half way\./)
      check('turn-end').includes(logged(reported, 'turn/end', 'reason'), { kind: 'completed' })
    },
    control: { why: 'The child says something else.', given: { report: 'Stuck.' }, mustFail: ['source', 'told'] },
  }),

  defineContract({
    id: 'subagents/tool-filter-on-row',
    claim: {
      '0.2':
        '`toolFilter` on the row `tool-subagent` fails that row with a warning, and the run goes on with no `subagent` tool.',
      '0.1': '`toolFilter` on the row `tool-subagent` takes those tools from each child that it starts.',
    },
    source: 'packages/subagent/tool-subagent/README.md',
    setup: (line) => ({
      profile: 'bare',
      rows: line.core.rows.subagents,
      patches: toolWith({ toolFilter: { allow: ['send_message'] } }),
    }),
    leavesOut: ['tool-subagent'],
    async run({ dsh, check, line }) {
      dsh.model.script((request) =>
        isChilds(request) || stepOf(request) > 0 ? 'Done.' : callTool('subagent', { ...job, run_in_background: false }),
      )
      const run = await dsh.headless('Delegate.')
      const outcome = {
        warned: run.stderr.includes('toolFilter is no longer supported'),
        call: run.calls[0]?.code,
        childHas: offered(run.requests.find(isChilds)),
      }
      check('outcome').equal(
        outcome,
        line.pick({
          '0.2': { warned: true, call: 'UNKNOWN_TOOL', childHas: undefined },
          '0.1': { warned: false, call: undefined, childHas: ['send_message'] },
        }),
      )
      check('exit').equal(run.exit, 0)
    },
    control: { why: 'The row has no filter.', setup: { patches: toolWith({}) }, mustFail: ['outcome'] },
  }),
]
