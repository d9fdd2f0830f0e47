import { callTool, definePart, type Grader, type Part, until } from 'dsh-kit'
import { type Bot, patienceMs, withBot } from './bot.ts'
import { newQuestion, promptFor, type Question, sentIn } from './question.ts'

const TOOLS = ['submit_findings', 'submit_plan', 'submit_report', 'web_research']

const steps = {
  tools: 'the disabled tools are not offered',
  persona: 'the persona comes from its file',
  stages: 'each stage gets what the one before submitted, and the user gets the report',
  enum: 'an invalid enum goes back to the model, which corrects it',
  search: 'web_research calls the search service',
  users: 'two users at once share nothing',
}

type Step = keyof typeof steps

export const research: Part = definePart({
  name: 'research',
  title: 'Plan, research, report',
  edit: ['bot.patch.yml', 'persona.ts', 'submission.ts', 'tools.ts'],
  needs: ['sdk'],
  steps,
  async grade(grader) {
    const first = newQuestion(grader)
    const pair = [newQuestion(grader, 'quick'), newQuestion(grader, 'thorough')]
    await withBot(grader, [first, ...pair], async (bot) => {
      if (await gradeOneQuestion(grader, bot, first)) await gradeTwoUsers(grader, bot, pair, first)
    })
  },
})

async function gradeOneQuestion({ step, random }: Grader<Step>, bot: Bot, question: Question): Promise<boolean> {
  const { plan, report, requests } = question
  const badDepth = random.token()
  question.interfere = (stage, [result]) => {
    if (stage !== 'plan') return undefined
    if (!result) return callTool('submit_plan', { ...plan, depth: badDepth })
    return requests.length === 2 && result.text.includes('depth') ? callTool('submit_plan', plan) : undefined
  }
  const [reply] = await bot.ask(question)
  if (!requests[0]) throw new Error(`The model was never asked.${bot.log()}`)

  const offered = [...new Set(requests.flatMap(({ tools }) => tools.map(({ name }) => name)))].toSorted()
  step('tools', 'Disable rows by their id in bot.patch.yml. DSH ignores an unknown id in silence.').equal(
    offered,
    TOOLS,
  )
  step('persona', 'Read config.file in persona.ts.').includes(requests[0].system, bot.persona, "PERSONA_FILE's text")

  const fromEvents = `Read the arguments of the tool/call event, not what the model says beside it.${bot.log()}`
  const handedOn =
    step('stages', fromEvents).includes(promptFor(question, 'findings'), plan.queries[0], "the plan's query") &&
    step('stages', fromEvents).includes(promptFor(question, 'report'), question.claim, 'the submitted finding') &&
    step('stages', fromEvents).includes(reply, report.summary, "the submitted report's summary") &&
    step('stages', fromEvents).excludes(reply, question.prose, "the model's prose")
  if (!handedOn) return false

  const results = requests.flatMap((request) => request.results)
  const refusal = results.find(({ tool }) => tool === 'submit_plan')?.text
  step('enum', 'Give depth an `enum`. DSH then refuses any other value, and tells the model why.').matches(
    refusal,
    /^Error: .*depth/,
  )
  const schema = JSON.stringify(requests[0].tools.find(({ name }) => name === 'submit_plan')?.inputSchema)
  step('enum', 'Put the `enum` in the schema, where the model sees it.').matches(schema, /"enum":\[[^\]]*"thorough"/)
  step('enum', 'A refused call is logged too. Take the call whose result is no error.').excludes(
    promptFor(question, 'findings'),
    badDepth,
    'the refused depth, in the next stage',
  )

  const [found, failed] = results.filter(({ tool }) => tool === 'web_research').map(({ text }) => text)
  step('search', 'GET searchUrl with the query, encoded, as `q`.').includes(
    found,
    question.snippet,
    "the service's answer",
  )
  step('search', 'fetch does not throw on a 503. Throw, so that the model knows.').matches(failed, /^Error: /)
  return true
}

async function gradeTwoUsers(grader: Grader<Step>, bot: Bot, pair: Question[], earlier: Question): Promise<void> {
  const { step } = grader
  let inStep = true
  for (const question of pair) {
    // Neither gets an answer in a stage until both are in it. A bot that takes turns is let through after a while.
    question.interfere = async (stage) => {
      const hasCome = (one: Question): boolean => Boolean(promptFor(one, stage) ?? bot.repliesTo(one)[0])
      await until('the other user', () => !inStep || pair.every(hasCome), patienceMs(grader) / 4).catch(
        () => (inStep = false),
      )
      return undefined
    }
  }
  await bot.ask(...pair)
  await bot.stop()

  const advice = 'Give each question new sessions, and keep nothing about it in a shared variable.'
  const users = step('users', advice + bot.log())
  const [ours = [], theirs = []] = pair.map(({ requests }) => requests.flatMap(({ session }) => session ?? []))
  users.equal([...new Set(ours.filter((id) => theirs.includes(id)))], [], 'no session id that both users had')
  for (const question of pair) {
    const replies = bot.repliesTo(question)
    const seen = [sentIn(question.requests), ...replies].join('\n')
    const strangers = [earlier, ...pair].filter((other) => other !== question && seen.includes(other.mark))
    users.equal(
      strangers.map(({ text }) => text),
      [],
      "nothing of another user's question in this one's sessions or reply",
    )
    const isOwnReport = replies.length === 1 && replies.join('').includes(question.report.summary)
    users.holds(isOwnReport, 'one reply to each user, with their own report', replies)
  }
}
