import { call } from '../../support/trials/desk.ts'
import { teamTrial as trial } from './boot.ts'

const source = 'packages/interaction/user-questions/README.md'
const options = [{ label: 'Brest', description: 'Near' }, { label: 'Cork' }]
const where = { id: 'where', question: 'Where to?', header: 'Port', options }
const when = { id: 'when', question: 'When?' }
const answers = [
  { id: 'where', selected: ['Brest', 'Cork'] },
  { id: 'when', selected: [], custom: 'At dawn' },
]

export default [
  trial({
    id: 'questions/round-trip',
    claim:
      "`ask_user_question` shows the user every field of each question, and gives the model each choice and the user's own words.",
    source: 'packages/interaction/tool-ask-user/README.md',
    given: { isMultiple: true },
    async act(desk, { isMultiple }) {
      await desk.query(`/answer ${JSON.stringify([answers])}`)
      const questions = [{ ...where, multi_select: isMultiple }, when]
      const [told] = await desk.told(call('ask_user_question', { questions }))
      return { shown: desk.noted(), told }
    },
    expected: { shown: [[{ ...where, multiSelect: true }, when]], told: JSON.stringify({ answers }) },
    control: { why: 'One choice is allowed.', given: { isMultiple: false }, mustFail: ['shown'] },
  }),

  trial({
    id: 'questions/unanswered',
    claim: 'With no question, nobody to ask, or a user who dismisses it, the call fails with a code that says which.',
    source,
    given: { later: [] as unknown[] },
    async act(desk, { later }) {
      const ask = (...questions: object[]): Promise<string[]> => desk.outcomes(call('ask_user_question', { questions }))
      await desk.query('/answer ["dismiss"]')
      const outcomes = [...(await ask()), ...(await ask(when))]
      await desk.query(`/answer ${JSON.stringify(later)}`)
      return { outcomes: [...outcomes, ...(await ask(when))] }
    },
    expected: { outcomes: ['EMPTY_QUESTIONS', 'ASK_CANCELLED', 'NO_PROVIDER'] },
    control: { why: 'The user stays.', given: { later: [answers] }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'questions/unsound-request',
    claim:
      'The user is not shown a request that is already aborted, or a review with no text or no option that approves.',
    source,
    given: { approve: 'Aye' },
    async act(desk, { approve }) {
      await desk.query('/answer [[], []]')
      const intent = { kind: 'plan-review', approve: 'Yes' }
      const requests = [
        { isAborted: true },
        { intent },
        { intent: { ...intent, approve }, detail: 'A' },
        { intent, detail: 'A' },
      ]
      const outcomes = []
      for (const request of requests) outcomes.push(await desk.query(`/ask ${JSON.stringify(request)}`))
      return { outcomes, shown: desk.noted().length }
    },
    expected: { outcomes: ['ASK_ABORTED', 'BAD_INTENT', 'BAD_INTENT', 'ok'], shown: 1 },
    control: { why: 'The option is there.', given: { approve: 'Yes' }, mustFail: ['outcomes', 'shown'] },
  }),
]
