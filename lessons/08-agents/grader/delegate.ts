import { callTool, definePart, fault, say } from 'dsh-kit'

export const delegate = definePart({
  name: 'delegate',
  title: 'Delegation',
  edit: ['delegate.ts'],
  steps: {
    answer: "the tool gives the child's answer",
    isolated: "the child sees nothing of its parent's conversation",
    failure: 'a child that fails makes the call fail',
    quiet: 'the answer reaches the parent once, as the result',
    cancelled: "a child stops when its parent's turn is cancelled",
  },
  async grade({ open, file, probe, step, random, line }) {
    const [secret, task, answer, doomed] = [random.token(), random.token(), random.token(), random.token()]
    const abandoned = random.token()
    const rules = [
      { when: { user: abandoned }, replies: [callTool('cancel_parent'), say('I worked on for nobody.')] },
      { when: { user: task }, replies: [say(answer)] },
      { when: { user: doomed }, replies: [fault('auth_error')] },
    ]
    const replies = ['Noted.', callTool('delegate', { task }), callTool('delegate', { task: doomed }), 'Done.']
    const plugins = [file('delegate.ts'), probe('cancel-parent')]
    const dsh = await open({
      profile: 'bare',
      rows: line.core.rows.subagents,
      plugins,
      model: { rules, replies, repeatLast: true },
    })
    const warm = await dsh.warm()
    await warm.run(`Remember ${secret}.`, { sessionId: 'parent' })
    const { calls, requests, events } = await warm.run('Get help.', { sessionId: 'parent' })
    const [answered, failed] = calls

    if (!step('answer', 'Await `child.result`, and return the text of its `output`.').equal(answered?.result, answer))
      return
    const childSaw = requests.find(({ user }) => user.includes(task))?.messages.map(({ text }) => text)
    step('isolated', 'The provider "fork" copies the conversation. "spawn" starts empty.').excludes(
      childSaw?.join('\n'),
      secret,
    )
    step('failure', '`child.result` resolves even then. Look at its `stopReason`.').holds(
      failed?.error === true,
      'an error',
      failed?.result,
    )
    const notices = events.filter(
      ({ type, data }) => type === 'user/message' && data.source.kind === 'subagent-settled',
    )
    step('quiet', "With `delivery: 'parent'`, DSH also sends the answer as a message. Use 'caller'.").equal(
      notices.length,
      0,
      'no notice in the session of the parent',
    )

    dsh.model.script({ rules, replies: [callTool('delegate', { task: abandoned }), 'Done.'] })
    const cancelled = await warm.run('Get more help.')
    step('cancelled', 'The signal covers only the start. When it aborts later, call `child.dispose()`.').equal(
      cancelled.requests.filter(({ user }) => user.includes(abandoned)).length,
      1,
      "1 request of the child's: the one during which the parent was cancelled",
    )
  },
})
