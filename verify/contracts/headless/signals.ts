import { defineContract, defineScene, type Run, type Scene } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'

const source = 'apps/cli/reference/README.md'

/** Sends a signal while the model has the request and has not answered. */
function stoppedBy(signal: NodeJS.Signals): Scene<{ signal: NodeJS.Signals }, { run: Run; farewell?: string }> {
  return defineScene({
    setup: { profile: 'bare', patches: [insert(pluginRow('headless/farewell'))] },
    given: { signal },
    async play({ dsh, given }) {
      const answer = hold('Too late.')
      dsh.model.script([answer.reply])
      const run = await dsh.headless('Take your time.', {
        async during(process) {
          await process.during('the request to the model', answer.asked)
          await process.stop(given.signal)
        },
      })
      return { run, farewell: dsh.workspace.read('farewell.txt') }
    },
  })
}

export default [
  defineContract({
    id: 'headless/sigint-exits-130',
    claim: 'SIGINT in the middle of a turn disposes the plugins and exits 130.',
    source,
    needs: ['headless'],
    scene: stoppedBy('SIGINT'),
    judge({ seen: { run, farewell }, check }) {
      check('exit').equal(run.exit, 130)
      check('plugins').equal(farewell, 'disposed')
    },
    control: { why: 'The process is killed outright.', given: { signal: 'SIGKILL' }, mustFail: ['exit', 'plugins'] },
  }),

  defineContract({
    id: 'headless/sigterm-exits-0',
    claim: 'SIGTERM in the middle of a turn disposes the plugins and exits 0, though there is no answer.',
    source,
    hazard:
      'A job that a supervisor stopped looks like a success. Stop it with SIGINT, or require a `completed` turn in its log.',
    needs: ['headless'],
    scene: stoppedBy('SIGTERM'),
    judge({ seen: { run, farewell }, check }) {
      check('exit').equal(run.exit, 0)
      check('stdout').equal(run.stdout.trim(), '')
      check('plugins').equal(farewell, 'disposed')
    },
    control: { why: 'The signal is SIGINT.', given: { signal: 'SIGINT' }, mustFail: ['exit'] },
  }),
]
