import { callTool, definePart, fault, say } from 'dsh-kit'
import {
  account,
  type Exit,
  openOnMessages,
  printed,
  runProgram,
  witness,
} from '../../../09-automation/grader/support.ts'

const ifStuck = 'Flush each line that you write, and stop reading at the status "idle", which may be in the backlog.'

export const python = definePart({
  name: 'python',
  title: 'Python, over the line protocol',
  edit: ['3-python/turn.py'],
  needs: ['python', 'json-rpc'],
  steps: {
    prompted: 'the task reaches the model, and word_count runs',
    answered: 'the last answer of the turn is printed',
    refused: 'an error reply ends the program with its message',
    failure: 'a failed turn gives exit code 1 and its error code',
    noise: 'a line that is not JSON is skipped',
    shutdown: 'DSH is shut down, and waited for',
  },
  async grade(grader) {
    const { step, random, probe, line } = grader
    const dsh = await openOnMessages(grader)
    const { plugin, seen } = witness(grader, dsh)
    const selection = line.adapters.messages.selection
    const task = `Count "${random.token()}"\n潮水退了`
    const turn = (plugins: (string | typeof plugin)[], provider = selection.provider): Promise<Exit> => {
      const args = ['--provider', provider, '--model', selection.model, task]
      return runProgram(grader, dsh, '3-python/turn.py', { args, shell: { plugins }, ifStuck })
    }
    const words = random.words(random.int(3, 12))
    const counting = callTool('word_count', { text: words.join(' ') }, { text: 'Let me count.' })
    const answer = `${random.token()} 完成`
    const answers = (exit: Exit): boolean => exit.exit === 0 && printed(exit, 'answer').join() === answer

    dsh.model.script([counting, say(answer, { reasoning: 'This is not part of the answer.' })])
    const success = await turn([plugin])
    const last = dsh.model.requests.at(-1)
    const succeeded =
      step('prompted', 'Write request(), and keep reading until the turn is over: its reply is only a receipt.').holds(
        last?.user === task && last.results[0]?.text === `${words.length} words`,
        'the model is sent the task, and then the result of word_count',
        account(success),
      ) &&
      step('answered', 'Each step has an assistant/message. Take the last, and only its blocks of type "text".').holds(
        answers(success),
        `exit 0 and "answer: ${answer}"`,
        account(success),
      )
    if (!succeeded) return

    const unknown = random.token()
    const refused = await turn([], unknown)
    step('refused', 'A reply has either "result" or "error". Show the error\'s "message".').holds(
      refused.exit !== 0 && refused.stderr.includes(unknown),
      `a failure, with DSH's message about the provider "${unknown}" on stderr`,
      account(refused),
    )
    dsh.model.script([counting, fault('auth_error')])
    const failure = await turn([plugin])
    step('failure', '"idle" follows a failed turn too. Keep the reason from the turn/end event.').holds(
      failure.exit === 1 && failure.stderr.includes('AUTH') && printed(failure, 'answer').length === 0,
      'exit 1, "AUTH" on stderr, and no "answer:" line',
      account(failure),
    )
    dsh.model.script([say(answer)])
    const noisy = await turn([probe('chatter')])
    step('noise', 'A plugin called console.log. Catch json.JSONDecodeError in read(), and go on.').holds(
      answers(noisy),
      `exit 0 and "answer: ${answer}"`,
      account(noisy),
    )
    step('shutdown', 'Send the request "shutdown", then call self.process.wait().').holds(
      seen('closed').length === seen('started').length,
      'each DSH has shut down before the program ends',
      `${seen('closed').length} of ${seen('started').length} had`,
    )
  },
})
