import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { definePart, fault, say } from 'dsh-kit'
import { HARNESS, OUT, parsed, patienceMs, prepare, type Result, TASK } from './runner.ts'

const CALLER = `import json, sys
import runner
try:
    print(json.dumps({"returned": runner.run(*sys.argv[1:])}))
except Exception as error:
    print(json.dumps({"raised": "ValueError" if type(error) is ValueError else repr(error), "message": str(error)}))
`

interface Call {
  returned?: Result
  raised?: string
  message?: string
}

export const python = definePart({
  name: 'python',
  title: 'A caller in Python',
  edit: ['runner.py'],
  needs: ['sdk', 'python'],
  steps: {
    result: 'a Python caller gets the result through a subprocess',
    failed: 'a failed turn is a result too, not an exception',
    refused: "refused input raises ValueError with the runner's message",
  },
  async grade(grader) {
    const { step, random } = grader
    const [id, answer, missing] = [random.token(), `${random.token()} 答案`, random.token()]
    grader.file('runner.py')
    writeFileSync(join(grader.folder, 'optimiser.py'), CALLER)

    async function call(reply: ReturnType<typeof say>, harnessDir: string): Promise<Call & { requests: number }> {
      const dsh = await prepare(grader, { harness: {}, task: { id, prompt: 'Answer.' }, model: [reply] })
      const args = [harnessDir, TASK, OUT]
      const { stdout, stderr } = await grader.run(dsh, 'optimiser.py', { args, timeoutMs: patienceMs(grader) })
      const outcome = parsed<Call>(stdout.trim().split('\n').at(-1)) ?? { raised: stderr }
      return { ...outcome, requests: dsh.model.requests.length }
    }
    const [good, failed, refused] = await Promise.all([
      call(say(answer), HARNESS),
      call(fault('auth_error'), HARNESS),
      call(say(answer), missing),
    ])

    step('result', 'Run `command` as a list, with no shell, and parse its stdout as JSON.').holds(
      good.returned?.answer === answer && good.returned.taskId === id,
      `a dict with the taskId ${id} and the answer "${answer}"`,
      good,
    )
    step('failed', 'Exit code 1 comes with a result, so `check=True` is wrong. It also needs the part "report".').holds(
      failed.returned?.status === 'failed' && failed.returned.error?.code === 'AUTH',
      'a dict with the status "failed" and the code AUTH',
      failed,
    )
    step('refused', 'On exit code 2, raise ValueError with the text of stderr.').holds(
      refused.raised === 'ValueError' && refused.message?.includes(missing) === true,
      `a ValueError that names the missing folder ${missing}`,
      refused,
    )
  },
})
