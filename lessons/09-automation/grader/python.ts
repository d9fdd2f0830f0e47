import { callTool, definePart, fault, say } from 'dsh-kit'
import { account, type Exit, openOnMessages, printed, runProgram, witness } from './support.ts'

export const python = definePart({
  name: 'python',
  title: 'The Python SDK',
  edit: ['3-python/turn.py'],
  needs: ['python-sdk'],
  steps: {
    'own-home': 'DSH runs in the home that --home names',
    prompted: 'word_count runs, and the answer is printed',
    feed: "the tool's result is printed from the notifications",
    resumed: '--resume continues a session that an earlier process stored',
    failure: 'a turn that did not complete gives exit code 1, and no answer',
    refused: 'a refused request gives exit code 2',
  },
  async grade(grader) {
    const { step, random } = grader
    const dsh = await openOnMessages(grader)
    const { plugin, seen } = witness(grader, dsh)
    const home = dsh.workspace.at(random.token())
    const options = { interpreter: (await dsh.pythonSdk())?.python, shell: { plugins: [plugin] } }
    const turn = (...args: string[]): Promise<Exit> =>
      runProgram(grader, dsh, '3-python/turn.py', {
        ...options,
        args: ['--home', home, ...args],
        ifStuck: 'Keep the `with`.',
      })
    const [task, answer] = [`Count "${random.token()}"\n潮水退了`, `${random.token()} 完成`]
    const words = random.words(random.int(3, 12))
    const count = `${words.length} words`
    const counting = callTool('word_count', { text: words.join(' ') }, { text: 'Let me count.' })

    dsh.model.script([counting, say(answer)])
    const success = await turn(task)
    const last = dsh.model.requests.at(-1)
    const succeeded =
      step('own-home', 'Pass `dsh_home`. Without it the SDK takes $DSH_HOME, which is whoever runs the program.').holds(
        seen('started')[0]?.home === home,
        `DSH starts in ${home}`,
        seen('started')[0]?.home ?? account(success),
      ) &&
      step('prompted', 'Pass `patches`, a tuple of paths as text. A patch that is left out raises nothing.').holds(
        last?.user === task && last.results[0]?.text === count && printed(success, 'answer').join() === answer,
        `the model is sent the task and "${count}", and then "answer: ${answer}" is printed`,
        `${last?.results[0]?.text} | ${account(success)}`,
      ) &&
      step('feed', 'Give run() `on_notification`. A status has no "event" in its payload, so use .get.').equal(
        printed(success, 'result'),
        [count],
      )
    if (!succeeded) return

    dsh.model.script([say('It was', { stop: 'max_tokens' })])
    const cutOff = await turn('--resume', printed(success, 'session')[0] ?? '', 'And again?')
    const history = dsh.model.requests.at(-1)?.messages.map(({ text }) => text) ?? []
    const resumed = step('resumed', 'Use resume_session(id). run(session_id=id) refuses an id that is stored already.')
    if (!resumed.holds(history.includes(answer), 'the model is sent its earlier answer', account(cutOff))) return

    const fails = (exit: Exit, reason: string): boolean =>
      step('failure', 'run() raises nothing for such a turn. Only the finish_reason "completed" is a success.').holds(
        exit.exit === 1 && exit.stderr.includes(reason) && printed(exit, 'answer').length === 0,
        `exit 1, "${reason}" on stderr, and no "answer:" line`,
        account(exit),
      )
    dsh.model.script([counting, fault('auth_error')])
    if (!fails(cutOff, 'max-tokens') || !fails(await turn(task), 'error')) return

    const unknown = random.token()
    const refused = await turn('--resume', unknown, 'Hello?')
    step('refused', 'Catch JsonRpcError, and print its `message`.').holds(
      refused.exit === 2 && refused.stderr.includes(unknown),
      `exit 2, with DSH's message about the session "${unknown}" on stderr`,
      account(refused),
    )
  },
})
