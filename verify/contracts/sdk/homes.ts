import {
  defineContract,
  defineScene,
  type Dsh,
  type DshOptions,
  js,
  type Launch,
  openDsh,
  type SdkDriver,
} from 'dsh-kit'
import { finalText } from '../../support/automation/feed.ts'
import { dialogueOf } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { bounded } from './runtime.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const SERVER_SOURCE = 'packages/sdk/server/README.md'

// With this row, as in the shipped profiles, a turn that cannot be saved fails. Without it, it is lost in silence.
const setup: DshOptions = { profile: 'bare', rows: ['session-checkpoint-policy'], model: ({ user }) => `Re: ${user}` }

/** How a run went, and with which error. */
function outcomeOf(sdk: SdkDriver, task: string, sessionId: string): Promise<{ how: string; error?: string }> {
  return sdk.run(task, { sessionId }).then(
    ({ end }) => ({ how: end?.error ? 'the turn fails' : 'completed', error: end?.error?.message }),
    ({ name, message }: Error) => ({ how: name, error: message }),
  )
}

/** One run in a process of its own. */
async function runOnce(dsh: Dsh, task: string, sessionId: string, launch?: Launch): ReturnType<typeof outcomeOf> {
  const sdk = await dsh.sdk(launch)
  return outcomeOf(sdk, task, sessionId).finally(() => sdk.close())
}

function lastAnswers(dsh: Dsh): string[] {
  return dsh.sessions().map(({ header, events }) => `${header.id}: ${finalText(events)}`)
}

/** A session is stored. Later processes use its id in another home, and then another encoding. */
const shared = defineScene({
  setup,
  given: { sharesHome: false, compression: 'none' },
  async play({ dsh, given }) {
    await runOnce(dsh, 'Monday.', 'nightly')
    const other = given.sharesHome ? dsh : await openDsh(setup)
    const apart = await runOnce(other, 'Tuesday.', 'nightly')
      .then(() => ({ here: lastAnswers(dsh), there: lastAnswers(other) }))
      .finally(() => other !== dsh && other.close())

    const config = { root: js("dshHomePath('sessions')"), compression: given.compression }
    const mixed = await runOnce(dsh, 'Thursday.', 'plain', { patches: [[{ id: 'session-persistence-jsonl', config }]] })
    return { apart, mixed, afterMixed: lastAnswers(dsh) }
  },
})

/** A second process asks for the session of a first one, while that runs and after it has ended. */
const handedOver = defineScene({
  setup,
  given: { closesEarly: false, laterId: 'nightly', resumes: true },
  async play({ dsh, given }) {
    const [first, second] = [await dsh.sdk(), await dsh.sdk()]
    await first.run('Monday.', { sessionId: 'nightly' })
    await bounded('the handshake', second.harness.start())
    const resume = async (sessionId: string): Promise<string | undefined> =>
      (await bounded('an answer', rejectionOf(second.harness.client.request('session/resume', { sessionId }))))?.message
    if (given.closesEarly) await first.close()
    const heldElsewhere = await resume('nightly')
    await first.close()

    const later = await outcomeOf(second, 'Wednesday.', given.laterId)
    const stored = lastAnswers(dsh)
    if (given.resumes) await resume('nightly')
    const resumed = await outcomeOf(second, 'Friday.', 'nightly')
    const refusals = { heldElsewhere, openHere: await resume('nightly'), unknown: await resume('nope') }
    await second.close()
    const dialogue = dialogueOf(dsh.model.requests.at(-1))
    return { later, stored, resumed, dialogue, refusals, atLast: lastAnswers(dsh) }
  },
})

export default [
  defineContract({
    id: 'sdk/separate-homes',
    claim: 'Runtimes with separate homes can use the same session id, and each keeps its own log.',
    source,
    needs: ['sdk'],
    scene: shared,
    judge({ seen: { apart }, check }) {
      check('first-home').equal(apart.here, ['nightly: Re: Monday.'])
      check('second-home').equal(apart.there, ['nightly: Re: Tuesday.'])
    },
    control: { why: 'They share one home.', given: { sharesHome: true }, mustFail: ['second-home'] },
  }),

  defineContract({
    id: 'sdk/mixed-log-encodings',
    claim: {
      '0.2': 'In a home that holds compressed logs, a runtime set to plain ones refuses the run and stores nothing.',
      '0.1': 'In a home that holds compressed logs, a runtime set to plain ones fails its turn and stores nothing.',
    },
    source,
    hazard: 'Give each log encoding a home, or a `root`, of its own.',
    needs: ['sdk'],
    scene: shared,
    judge({ seen: { mixed, afterMixed }, check, line }) {
      check('outcome').equal(mixed.how, line.pick({ '0.2': 'JsonRpcResponseError', '0.1': 'the turn fails' }))
      check('error').includes(mixed.error, 'configured for compression "none"')
      check('stored').equal(afterMixed, ['nightly: Re: Monday.'])
    },
    control: {
      why: 'Both runtimes compress.',
      given: { compression: 'zstd' },
      mustFail: ['outcome', 'error', 'stored'],
    },
  }),

  defineContract({
    id: 'sdk/no-resume',
    claim: {
      '0.2':
        'In a new process, `run()` does not resume a stored `sessionId`: it is refused, and the session is left alone.',
      '0.1':
        'A new process does not resume a stored `sessionId`: the turn fails, and the stored session is left alone.',
    },
    source: SERVER_SOURCE,
    hazard: {
      '0.2': 'Send `session/resume` before the first run.',
      '0.1': 'Use a session id in one process only. To go on later, use `--session-id` or the web app.',
    },
    needs: ['sdk'],
    scene: handedOver,
    judge({ seen: { later, stored }, check, line }) {
      check('outcome').equal(later.how, line.pick({ '0.2': 'JsonRpcResponseError', '0.1': 'the turn fails' }))
      check('error').includes(later.error, 'session "nightly" already')
      check('stored').equal(stored, ['nightly: Re: Monday.'])
    },
    control: {
      why: 'The later process uses a new id.',
      given: { laterId: 'weekly' },
      mustFail: ['outcome', 'error', 'stored'],
    },
  }),

  defineContract({
    id: 'sdk/resume',
    claim: 'After `session/resume`, a run in a new process has the stored history, and adds to the same log.',
    source: SERVER_SOURCE,
    needs: ['sdk', 'sdk-resume'],
    scene: handedOver,
    judge({ seen: { resumed, dialogue, atLast }, check }) {
      check('outcome').equal(resumed.how, 'completed')
      check('history').equal(dialogue, ['Monday.', 'Re: Monday.', 'Friday.'])
      check('stored').equal(atLast, ['nightly: Re: Friday.'])
    },
    control: { why: 'It is not sent.', given: { resumes: false }, mustFail: ['outcome', 'history', 'stored'] },
  }),

  defineContract({
    id: 'sdk/resume-refusals',
    claim: '`session/resume` refuses an unknown session, one that is open here, and one that another process holds.',
    source: SERVER_SOURCE,
    needs: ['sdk', 'sdk-resume'],
    scene: handedOver,
    judge({ seen: { refusals }, check }) {
      check('unknown').includes(refusals.unknown, 'not found')
      check('open-here').includes(refusals.openHere, 'already open or opening')
      check('held-elsewhere').includes(refusals.heldElsewhere, 'already owned by an active write handle')
    },
    control: {
      why: 'The first process has ended by then.',
      given: { closesEarly: true },
      mustFail: ['held-elsewhere'],
    },
  }),
]
