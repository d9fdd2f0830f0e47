import { callTool, defineLesson, definePart, fault, type Run, say } from 'dsh-kit'

const add = (cents: unknown): ReturnType<typeof callTool> => callTool('add_expense', { cents })
const askTotal = [callTool('total_expenses'), 'Done.']
const totalIn = ({ calls }: Run): string | undefined => calls.at(-1)?.result

const rebuild = definePart({
  name: 'rebuild',
  title: 'State from the event log',
  edit: ['expenses.ts'],
  steps: {
    sum: 'the total is the sum of the expenses',
    refused: 'a call that failed adds nothing',
    once: "a result that is logged twice counts once, and another tool's call not at all",
    separate: 'another session has a total of its own',
    reopens: 'a second process can open the session',
    resumed: 'the second process knows the total, and carries it on',
  },
  async grade({ open, file, probe, step, random, line }) {
    const amount = (): number => random.int(1, 9999)
    const [one, two, other, later] = [amount(), amount(), amount(), amount()]
    const dsh = await open({ profile: 'bare', plugins: [probe('neighbours')], patches: [file('cordis.patch.yml')] })
    const first = await dsh.warm()
    async function totalAfter(
      process: typeof first,
      sessionId: string,
      calls: ReturnType<typeof add>[],
    ): Promise<string | undefined> {
      dsh.model.script([...calls, ...askTotal])
      return totalIn(await process.run('Keep my accounts.', { sessionId }))
    }

    const events = line.pick({ '0.2': 'agent.session.snapshotEvents()', '0.1': 'agent.session.events' })
    step('sum', `The events of the session come from \`${events}\`. A call has its \`arguments\` as JSON text.`).equal(
      await totalAfter(first, 'mine', [add(one), add(two)]),
      `Total: ${one + two}`,
    )
    // On 0.2, arguments that are not JSON end the turn before any call is logged.
    const broken = line.pick({ '0.2': [], '0.1': [{ tool: 'add_expense', arguments: '{"cents":' }] })
    step(
      'refused',
      'Every call is logged, also one that fails. Count it only when its `tool/result` is no error.',
    ).equal(await totalAfter(first, 'mine', [add(-amount()), add('a lot'), ...broken]), `Total: ${one + two}`)
    step('once', 'The log has the calls of every tool. Look at the `name` of each.').equal(
      await totalAfter(first, 'mine', [callTool('add_income', { cents: amount() })]),
      `Total: ${one + two}`,
    )
    step('once', 'Compaction logs a result again, with the same `toolCallId`. Count each call once.').equal(
      await totalAfter(first, 'mine', [callTool('prune')]),
      `Total: ${one + two}`,
    )
    step('separate', 'A variable of the module is shared by every session in the process.').equal(
      await totalAfter(first, 'theirs', [add(other)]),
      `Total: ${other}`,
    )
    await first.close()

    const second = await dsh.warm()
    const refusal = await second.resume('mine').catch((error: Error) => error.message)
    const advice = 'DSH refuses a log with an event type that it does not know. Use the events that it writes anyway.'
    if (!step('reopens', advice).holds(refusal === undefined, 'the session opens', refusal)) return
    step('resumed', 'Memory is gone after a restart, and the log is not.').equal(
      await totalAfter(second, 'mine', [add(later)]),
      `Total: ${one + two + later}`,
    )
  },
})

const read = definePart({
  name: 'read',
  title: 'A stored log, read with no DSH',
  edit: ['summary.ts'],
  steps: { turns: 'summary.ts finds every turn', completed: 'it counts only the turns that completed' },
  async grade({ open, run, step, random }) {
    const [completed, failed] = [random.int(1, 4), random.int(1, 3)]
    const replies = [
      ...Array<string>(completed).fill('Done.'),
      ...Array.from({ length: failed }, () => fault('auth_error')),
      say('I was about to', { stop: 'max_tokens' }),
    ]
    const dsh = await open({ profile: 'bare' })
    const warm = await dsh.warm()
    for (const reply of replies) {
      dsh.model.script([reply])
      await warm.run(random.token(), { sessionId: 'stored' })
    }
    await warm.close()

    const { stdout, stderr } = await run(dsh, 'summary.ts', { args: [dsh.sessions()[0]?.path ?? ''] })
    step('turns', 'The file is many zstd frames, and Node reads one for each call.').includes(
      stdout || stderr,
      `turns: ${replies.length},`,
    )
    step(
      'completed',
      'A failed turn has a `turn/end` too, and so has one that was cut off. Count only the kind `completed`.',
    ).includes(stdout, `completed: ${completed}\n`)
  },
})

export default defineLesson({
  title: 'Sessions',
  parts: [rebuild, read],
  demo: { task: 'I spent 4.50.', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
