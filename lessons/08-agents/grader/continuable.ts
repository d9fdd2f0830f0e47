import { callTool, definePart, type Dsh, type Grader, until } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'

interface Office {
  dsh: Dsh
  /** Has a session call a tool, and gives that call. */
  call(sessionId: string, tool: string, input: object): Promise<{ result?: string; error?: boolean }>
  /** The first request of the agent that was given this task. */
  requestWith(task: string): Promise<ModelRequest>
}

/** DSH may frame a task, such as with the id of its sender. */
const gives = ({ role, text }: ModelRequest['messages'][number], task: string): boolean =>
  role === 'user' && text.includes(task)

/** A DSH in which the model does what the grader orders, and answers the children's tasks from `children`. */
async function openOffice(
  grader: Grader,
  plugin: string,
  children: Record<string, () => Reply | Promise<Reply>>,
): Promise<Office> {
  const orders = { ...children }
  const model = ({ messages }: ModelRequest): Reply | Promise<Reply> => {
    // A notice that a child has settled may arrive beside a task, so look at everything since the model last spoke.
    const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    const order = Object.keys(orders).find((key) => fresh.some((message) => gives(message, key)))
    return orders[order ?? '']?.() ?? 'Done.'
  }
  const dsh = await grader.open({
    profile: 'bare',
    rows: grader.line.core.rows.subagents,
    plugins: [grader.file(plugin)],
    patches: [grader.line.pick({ '0.2': [{ id: 'subagent', config: { maxDepth: 2 } }], '0.1': [] })],
    model,
  })
  const warm = await dsh.warm()
  return {
    dsh,
    async call(sessionId, tool, input) {
      const order = grader.random.token()
      orders[order] = () => callTool(tool, input)
      return (await warm.run(order, { sessionId })).calls[0] ?? {}
    },
    requestWith: (task) =>
      warm.process.until(`an agent to be given "${task}"`, () =>
        dsh.model.requests.find(({ messages }) => messages.some((message) => gives(message, task))),
      ),
  }
}

export const colleague = definePart({
  name: 'colleague',
  title: 'A child that stays',
  edit: ['colleague.ts'],
  steps: {
    hired: 'hire starts a child, and gives its id',
    remembers: 'tell reaches that child, which remembers its first task',
    stranger: 'another session cannot tell it anything',
  },
  async grade(grader) {
    const { step, random, line } = grader
    const [start, send] = line.pick({
      '0.2': ['startActivation', 'sendMessage'],
      '0.1': ['startContinuable', 'followup'],
    })
    const [task, message] = [random.token(), random.token()]
    const { dsh, call, requestWith } = await openOffice(grader, 'colleague.ts', {})
    const hired = await call('boss', 'hire', { task })
    const advice = `Use \`${start}\`, and return its \`childId\`.`
    if (!step('hired', advice).holds(hired.error === false, "the child's id", hired.result)) return
    const { session: id } = await requestWith(task)
    if (!step('hired', advice).equal(hired.result, id)) return

    if (line.pick({ '0.2': true, '0.1': false })) {
      const boss = dsh.model.requests.flatMap(({ session, messages }) => (session === 'boss' ? messages : []))
      step('hired', "Nobody awaits this child, so its answer needs `delivery: 'parent'`.").holds(
        boss.some(({ role, text }) => role === 'user' && text.includes(id ?? '')),
        'a notice in the session of the parent, once the child has settled',
        'none came',
      )
    }

    const told = await call('boss', 'tell', { id, message })
    if (!step('remembers', `Use \`${send}\`.`).holds(told.error === false, 'the message is accepted', told.result))
      return
    const history = (await requestWith(message)).messages.map(({ text }) => text)
    step('remembers', `A new child has no memory. \`${send}\` continues the one that you hired.`).includes(
      history.join('\n'),
      task,
    )

    const intruded = await call('stranger', 'tell', { id, message: random.token() })
    step('stranger', 'Pass the calling agent as the parent, and let the refusal through.').holds(
      intruded.error === true,
      'an error',
      intruded.result,
    )
  },
})

export const stop = definePart({
  name: 'stop',
  title: 'An interrupt',
  edit: ['stop.ts'],
  steps: { deep: "stop ends a grandchild's turn", stranger: 'another session cannot stop it' },
  async grade(grader) {
    const { step, random } = grader
    const [childTask, grandchildTask] = [random.token(), random.token()]
    const background = (prompt: string): object => ({ description: 'Help', prompt, run_in_background: true })
    const held = Promise.withResolvers<Reply>()
    const { dsh, call, requestWith } = await openOffice(grader, 'stop.ts', {
      [childTask]: () => callTool('subagent', background(grandchildTask)),
      [grandchildTask]: () => held.promise,
    })
    // Where DSH waits for children, a task of the boss is not over until the grandchild's is.
    const order = (tool: string, input: object): void => void call('boss', tool, input).catch(() => {})
    order('subagent', background(childTask))
    const { session: id } = await requestWith(grandchildTask)

    const intruded = await call('stranger', 'stop', { id })
    order('stop', { id })
    const stopped = await until('the result of stop', () =>
      dsh.model.requests
        .flatMap(({ session, results }) => (session === 'boss' ? results : []))
        .find(({ tool }) => tool === 'stop'),
    )
    // If it was not stopped, this answer now reaches its log.
    held.resolve('Finished.')
    const logged = await until("the grandchild's step to end", () => {
      const types = dsh
        .sessions()
        .find(({ header }) => header.id === id)
        ?.events.map(({ type }) => type)
      return types?.includes('step/end') && types
    })
    step('deep', "Call `interrupt` with the authority { kind: 'ancestor', agent }.").holds(
      !logged.includes('assistant/message'),
      'its model request is abandoned',
      `it went on to its answer, and stop said: ${stopped.text}`,
    )
    step('stranger', '`interrupt` checks who is asking. Cancelling the agent yourself does not.').holds(
      intruded.error === true,
      'an error',
      intruded.result,
    )
  },
})
