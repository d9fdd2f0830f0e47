import { callTool, definePart, fault, say } from 'dsh-kit'

export const delegate = definePart({
  name: 'delegate',
  title: 'Delegation',
  edit: ['delegate.ts'],
  steps: {
    answer: "the tool gives the child's answer",
    isolated: "the child sees nothing of its parent's conversation",
    failure: 'a child that fails makes the call fail',
    disposed: 'no child is left alive',
  },
  async grade({ open, file, probe, step, random, line }) {
    const [secret, task, answer, doomed] = [random.token(), random.token(), random.token(), random.token()]
    const rules = [
      { when: { user: task }, replies: [say(answer)] },
      { when: { user: doomed }, replies: [fault('auth_error')] },
    ]
    const replies = [
      'Noted.',
      callTool('delegate', { task }),
      callTool('delegate', { task: doomed }),
      callTool('census'),
      'Done.',
    ]
    const plugins = [file('delegate.ts'), probe('census')]
    const dsh = await open({ profile: 'bare', rows: line.core.rows.subagents, plugins, model: { rules, replies } })
    const warm = await dsh.warm()
    await warm.run(`Remember ${secret}.`, { sessionId: 'parent' })
    const { calls, requests } = await warm.run('Get help.', { sessionId: 'parent' })
    const [answered, failed, census] = calls

    if (!step('answer', 'Await `run.result`, and return the text of its `output`.').equal(answered?.result, answer))
      return
    const childSaw = requests.find(({ user }) => user.includes(task))?.messages.map(({ text }) => text)
    step('isolated', 'The provider "fork" copies the conversation. "spawn" starts empty.').excludes(
      childSaw?.join('\n'),
      secret,
    )
    step('failure', '`run.result` resolves even then. Look at its `stopReason`.').holds(
      failed?.error === true,
      'an error',
      failed?.result,
    )
    step('disposed', 'Call `run.dispose()` in a `finally`, so that it runs after a failure too.').equal(
      census?.result,
      '1 alive',
    )
  },
})
