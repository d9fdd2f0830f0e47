import { callTool, defineContract, defineScene, js } from 'dsh-kit'
import { GREET } from '../../support/automation/greet.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { bounded, classOf, SOURCE as source } from './runtime.ts'

/** A start with a broken patch file, and a second one once that is mended. */
const mended = defineScene({
  setup: {
    profile: 'bare',
    plugins: [{ use: GREET, config: { greeting: js("process.env.CALLERS_OWN ?? 'Unset'") } }],
    model: ({ results }) => (results.length > 0 ? 'Done.' : callTool('greet', { who: 'Ada' })),
  },
  given: { broken: '- { id: unclosed', mended: '[]' },
  async play({ dsh, given }) {
    // Never removed, since another playing of this scene may be running beside it.
    process.env.CALLERS_OWN = 'Inherited'
    const sdk = await dsh.sdk({ patches: [dsh.workspace.write('mine.patch.yml', given.broken)] })
    const { client } = sdk.harness
    const first = await rejectionOf(sdk.run('Greet Ada.'))
    // The pipe may close before the exit code is known. After `close()` it is known for certain.
    await bounded('the client to close', client.close())
    const closed = await rejectionOf(client.subscribe().next())
    dsh.workspace.write('mine.patch.yml', given.mended)
    const second = await sdk.run('Greet Ada.').then(({ result }) => result.finalResponse, String)
    return { first: classOf(sdk.module, first), closed, second, told: dsh.model.requests.at(-1)?.results[0]?.text }
  },
})

export default [
  defineContract({
    id: 'sdk/failed-boot',
    claim: 'A runtime that cannot boot raises `TransportClosedError`, whose message has the exit code and stderr.',
    source,
    needs: ['sdk'],
    scene: mended,
    judge({ seen: { first, closed }, check }) {
      check('class').equal(first, 'TransportClosedError')
      check('exit-code').includes(closed?.message, 'exit code: 1')
      check('stderr').includes(closed?.message, 'mine.patch.yml')
    },
    control: { why: 'The patch file is sound.', given: { broken: '[]' }, mustFail: ['class', 'exit-code', 'stderr'] },
  }),

  defineContract({
    id: 'sdk/start-again',
    claim: 'A failed start is not final: once the cause is mended, the next `run()` starts a new process.',
    source,
    needs: ['sdk'],
    scene: mended,
    judge({ seen: { first, second }, check }) {
      check('first-run').equal(first, 'TransportClosedError')
      check('second-run').equal(second, 'Done.')
    },
    control: { why: 'The patch file stays broken.', given: { mended: '- {' }, mustFail: ['second-run'] },
  }),

  defineContract({
    id: 'sdk/env-replaces',
    claim: "The `env` option is the runtime's whole environment: a variable of the caller's does not reach it.",
    source,
    needs: ['sdk'],
    scene: mended,
    judge({ seen: { told }, check }) {
      check('value-in-runtime').equal(told, 'Unset, Ada!')
    },
    control: {
      why: 'The option passes it on.',
      setup: { env: { CALLERS_OWN: 'Passed' } },
      mustFail: ['value-in-runtime'],
    },
  }),
]
