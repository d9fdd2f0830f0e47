import type { SdkRun } from '../../../kit/harness/drivers/sdk.ts'
import { type Dsh, openDsh } from '../../../kit/testing/dsh.ts'
import type { DshOptions } from '../../../kit/testing/dsh.ts'
import type { Launch } from '../../../kit/harness/home/options.ts'
import { js } from '../../../kit/harness/home/patch.ts'
import { finalText } from '../../../kit/harness/session/events.ts'
import { defineContract, defineScene } from '../../contract.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'

// With this row, as in the shipped profiles, a turn that cannot be saved fails. Without it, it is lost in silence.
const setup: DshOptions = {
  wire: 'messages',
  profile: 'bare',
  rows: ['session-checkpoint-policy'],
  model: ({ user }) => `Re: ${user}`,
}

/** One run in a process of its own. */
async function runOnce(dsh: Dsh, task: string, sessionId: string, launch?: Launch): Promise<SdkRun> {
  const sdk = await dsh.sdk(launch)
  return sdk.run(task, { sessionId }).finally(() => sdk.close())
}

function lastAnswers(dsh: Dsh): string[] {
  return dsh.sessions().map(({ header, events }) => `${header.id}: ${finalText(events)}`)
}

/** A session is stored. Later processes use its id in another home and in the same one, and then another encoding. */
const reused = defineScene({
  setup,
  given: { sharesHome: false, laterId: 'nightly', compression: 'none' },
  async play({ dsh, given }) {
    await runOnce(dsh, 'Monday.', 'nightly')

    const other = given.sharesHome ? dsh : await openDsh(setup)
    const apart = await runOnce(other, 'Tuesday.', 'nightly')
      .then(() => ({ here: lastAnswers(dsh), there: lastAnswers(other) }))
      .finally(() => other !== dsh && other.close())

    const later = await runOnce(dsh, 'Wednesday.', given.laterId)
    const afterLater = lastAnswers(dsh)

    const config = { root: js("dshHomePath('sessions')"), compression: given.compression }
    const mixed = await runOnce(dsh, 'Thursday.', 'plain', { patches: [[{ id: 'session-persistence-jsonl', config }]] })
    return { apart, later, afterLater, mixed, afterMixed: lastAnswers(dsh) }
  },
})

export default [
  defineContract({
    id: 'sdk/separate-homes',
    claim: 'Runtimes with separate homes can use the same session id, and each keeps its own log.',
    source,
    needs: ['sdk'],
    scene: reused,
    judge({ seen: { apart }, check }) {
      check('first-home').equal(apart.here, ['nightly: Re: Monday.'])
      check('second-home').equal(apart.there, ['nightly: Re: Tuesday.'])
    },
    control: { why: 'They share one home.', given: { sharesHome: true }, mustFail: ['second-home'] },
  }),

  defineContract({
    id: 'sdk/no-resume',
    claim: 'A new process does not resume a stored `sessionId`: the turn fails, and the stored session is left alone.',
    source: 'packages/sdk/server/README.md',
    hazard: 'Use a session id in one process only. To go on later, use `--session-id` or the web app.',
    needs: ['sdk'],
    scene: reused,
    judge({ seen: { later, afterLater }, check }) {
      check('turn-error').includes(later.end?.error?.message, 'session "nightly" already')
      check('stored').equal(afterLater, ['nightly: Re: Monday.'])
    },
    control: {
      why: 'The later process uses a new id.',
      given: { laterId: 'weekly' },
      mustFail: ['turn-error', 'stored'],
    },
  }),

  defineContract({
    id: 'sdk/mixed-log-encodings',
    claim: 'In a home that holds compressed logs, a runtime set to plain ones fails its turn and stores nothing.',
    source,
    hazard: 'Give each log encoding a home, or a `root`, of its own.',
    needs: ['sdk'],
    scene: reused,
    judge({ seen: { mixed, afterMixed }, check }) {
      check('turn-error').includes(mixed.end?.error?.message, 'configured for compression "none"')
      check('stored').equal(afterMixed, ['nightly: Re: Monday.'])
    },
    control: { why: 'Both runtimes compress.', given: { compression: 'zstd' }, mustFail: ['turn-error', 'stored'] },
  }),
]
