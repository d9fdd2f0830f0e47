import { existsSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { callTool, definePart, type Dsh, fault, type Grader, say } from 'dsh-kit'
import { account, type Exit, openOnMessages, printed, runProgram, witness } from './support.ts'

const STEPS = {
  'own-home': 'DSH runs in a home of its own',
  patched: 'word_count runs, in the unit that a patch sets',
  feed: "the tool's result is printed from the notification feed",
  'turn-end': 'a failed turn gives exit code 1 and its error code',
  closed: 'DSH is closed and its home deleted, after a success and after a failure',
  'typed-errors': 'a refused request gives exit code 2, and a dead DSH 3',
  tied: 'each prompt of a batch is tied to its own answer',
}
type SdkGrader = Grader<keyof typeof STEPS>

const ifStuck = 'A running DSH keeps your program alive: close the harness on every path.'

export const sdk = definePart({
  name: 'sdk',
  title: 'The TypeScript SDK',
  edit: ['2-sdk/count.ts', '2-sdk/answer-to.ts'],
  needs: ['sdk'],
  steps: STEPS,
  async grade(grader) {
    const dsh = await openOnMessages(grader)
    if ((await gradeTurns(grader, dsh)) && (await gradeErrors(grader, dsh))) await gradeBatch(grader, dsh)
  },
})

/** The flags that give the learner's program a patch with this plugin, and any further entries. */
function patchFlags(dsh: Dsh, { use, config }: { use: string; config?: object }, ...entries: object[]): string[] {
  const row = { id: 'grader-probe', name: pathToFileURL(use).href, config }
  return ['--patch', dsh.workspace.write('grader.patch.yml', JSON.stringify([{ insert: [row] }, ...entries]))]
}

function count(grader: SdkGrader, dsh: Dsh, ...args: string[]): Promise<Exit> {
  return runProgram(grader, dsh, '2-sdk/count.ts', { args: [...args, `Count ${grader.random.token()}`], ifStuck })
}

async function gradeTurns(grader: SdkGrader, dsh: Dsh): Promise<boolean> {
  const { step, random } = grader
  const { plugin, seen } = witness(grader, dsh)
  const words = random.words(random.int(3, 12))
  const [text, answer, unit] = [words.join('\n'), random.token(), random.pick(['chars', 'lines'])]
  const result = `${unit === 'chars' ? text.length : words.length} ${unit}`
  const flags = patchFlags(dsh, plugin, { id: 'word-count', config: { defaultUnit: unit } })

  dsh.model.script([callTool('word_count', { text }), say(answer)])
  const success = await count(grader, dsh, ...flags)
  const home = seen('started')[0]?.home
  if (home === undefined && success.stderr.includes('word-count.patch.yml')) {
    throw new Error(
      'word-count.patch.yml was not found. A relative path starts at the folder in which the program is run, and the ' +
        "grader runs it elsewhere. Name the patch from the program's own folder, `import.meta.dirname`.",
    )
  }
  const succeeded =
    step('own-home', 'The program has to start DSH, with the patches that --patch names.').holds(
      home !== undefined,
      'DSH starts',
      account(success),
    ) &&
    step('own-home', 'Give sdkLaunch a new folder as `dshHome`, such as one from mkdtempSync.').holds(
      home !== dsh.home.path && !home?.endsWith('/.dsh'),
      'a home that is neither $DSH_HOME nor ~/.dsh',
      home === dsh.home.path ? 'the $DSH_HOME of whoever ran the program' : home,
    ) &&
    step('patched', 'Patches apply in order: the one that inserts the row comes before one that changes it.').equal(
      dsh.model.requests.at(-1)?.results[0]?.text,
      result,
    ) &&
    step('feed', 'A session event is `params.event`. Print `result: ${textOf(params.event)}` for a tool/result.').holds(
      success.exit === 0 && printed(success, 'result').join() === result && printed(success, 'answer').includes(answer),
      `exit 0, "result: ${result}" and "answer: ${answer}"`,
      account(success),
    )
  if (!succeeded) return false

  const [name, code] = random.pick([
    ['auth_error', 'AUTH'],
    ['invalid_request', 'INVALID_REQUEST'],
  ] as const)
  dsh.model.script([callTool('word_count', { text }, { text: 'So far so good.' }), fault(name)])
  const failure = await count(grader, dsh, ...flags)
  const fails = (exit: Exit, word: string, advice: string): boolean =>
    step('turn-end', advice).holds(
      exit.exit === 1 && exit.stderr.includes(word) && printed(exit, 'answer').length === 0,
      `exit 1${word && `, "${word}" on stderr`}, and no "answer:" line`,
      account(exit),
    )
  if (!fails(failure, code, 'run() resolves for a failed turn too, and finalResponse may hold text. Read turn/end.')) {
    return false
  }
  dsh.model.script([say('It is', { stop: 'max_tokens' })])
  const cutOff = await count(grader, dsh, ...flags)
  return (
    fails(cutOff, '', 'This turn ran out of tokens, which is no error. Only the kind "completed" is a success.') &&
    step('closed', 'Await close() in a `finally`. process.exit() skips that block: set process.exitCode.').holds(
      seen('closed').length === seen('started').length,
      'each DSH has shut down before the program ends',
      `${seen('closed').length} of ${seen('started').length} had`,
    ) &&
    step('closed', 'Once DSH is closed, delete the temporary home with rmSync.').equal(
      seen('started').flatMap((one) => (one.home && existsSync(one.home) ? one.home : [])),
      [],
      'no home is left',
    )
  )
}

async function gradeErrors(grader: SdkGrader, dsh: Dsh): Promise<boolean> {
  const { step, random, probe } = grader
  const refused = await count(grader, dsh, '--provider', random.token())
  const crashed = await count(grader, dsh, ...patchFlags(dsh, { use: probe('crash') }))
  return (
    step('typed-errors', 'DSH answered with an error, so run() threw an sdk.JsonRpcResponseError.').holds(
      refused.exit === 2,
      'exit 2 for a provider that does not exist',
      account(refused),
    ) &&
    step('typed-errors', 'The process ended, so run() threw an sdk.TransportClosedError.').holds(
      crashed.exit === 3,
      'exit 3 when DSH dies in the middle of the turn',
      account(crashed),
    )
  )
}

async function gradeBatch(grader: SdkGrader, dsh: Dsh): Promise<void> {
  const { step, random, probe } = grader
  // The failure comes last, since DSH leaves the prompts behind a failed turn in the queue.
  const answers = [...Array.from({ length: random.int(2, 3) }, () => random.token()), undefined]
  const batch = answers.map((answer) => ({ prompt: random.token(), answer }))
  const foreign = random.token()
  const aside = callTool('glob', { pattern: '*.none' }, { text: 'Let me look.' })
  dsh.model.script(({ user, results }) => {
    const item = batch.find(({ prompt }) => user.includes(prompt))
    if (!item) return say("This answers another plugin's message.")
    if (results.length === 0) return aside
    return item.answer ? say(item.answer) : fault('auth_error')
  })
  const flags = patchFlags(dsh, { use: probe('interloper'), config: { text: foreign } })
  const args = [...flags, ...batch.map(({ prompt }) => prompt)]
  const exit = await runProgram(grader, dsh, '2-sdk/batch.ts', { args, ifStuck: 'Does answerTo loop for ever?' })
  const expected = batch.map(({ prompt, answer }) => `${prompt} -> ${answer || '(no answer)'}`)
  const advice = 'Take the last assistant/message between this user/message and the next turn/end, if it completed.'
  step('tied', advice).holds(
    expected.every((line) => exit.stdout.split('\n').includes(line)),
    expected.join(', '),
    account(exit),
  )
}
