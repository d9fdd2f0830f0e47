import { readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { defineContract, defineScene, fault, say } from 'dsh-kit'
import { disable } from '../../support/core/rows.ts'

const source = 'packages/bundle/headless/README.md'

const answered = defineScene({
  // The profile as DSH ships it; the other contracts use a small one, which boots faster.
  setup: { profile: 'headless', model: [say('Forty-two.', { reasoning: 'Six sevens.' })] },
  play: ({ dsh }) => dsh.headless('What is six times seven?'),
})

export default [
  defineContract({
    id: 'headless/completed-turn',
    claim: 'A completed turn exits 0 by itself, with only the answer on stdout.',
    source,
    needs: ['headless'],
    scene: answered,
    judge({ seen: run, check }) {
      check('exit').equal(run.exit, 0)
      check('stdout').equal(run.stdout, 'Forty-two.\n')
      check('turn-end').equal(run.end?.kind, 'completed')
      check('no-error').excludes(run.stderr.replace('dsh: reasoning:', ''), 'dsh: ')
      check('left-open').equal(run.leaks, [])
    },
    control: {
      why: 'The provider refuses the key.',
      setup: { model: [fault('auth_error')] },
      mustFail: ['exit', 'stdout', 'turn-end'],
    },
  }),

  defineContract({
    id: 'headless/reasoning-off-stdout',
    claim: "The model's reasoning is logged in the session and stays off stdout.",
    source,
    needs: ['headless'],
    scene: answered,
    judge({ seen: run, check }) {
      const blocks = run.events.flatMap(({ type, data }) => (type === 'assistant/message' ? data.message.content : []))
      check('logged').equal(blocks.find(({ type }) => type === 'reasoning')?.text, 'Six sevens.')
      check('stdout').excludes(run.stdout, 'Six sevens.')
    },
    control: {
      why: 'The model sends the same words as text.',
      setup: { model: [say('Six sevens. Forty-two.')] },
      mustFail: ['logged', 'stdout'],
    },
  }),

  defineContract({
    id: 'headless/temporary-folder-stays',
    claim: 'Each run leaves a `dsh-spill-*` folder in the temporary folder, even if it stored nothing there.',
    source: 'packages/spill/spill-local/README.md',
    hazard: 'Set `TMPDIR` to a folder that you delete after the run. Long tool output is stored there too.',
    needs: ['headless'],
    setup: { profile: 'headless', model: ['Hi.'] },
    async run({ dsh, check }) {
      const temp = dirname(dsh.home.write('tmp/.keep', ''))
      const run = await dsh.headless('Say hi.', { env: { TMPDIR: temp } })
      check('exit').equal(run.exit, 0)
      check('left').equal(readdirSync(temp).filter((name) => name.startsWith('dsh-spill-')).length, 1)
    },
    control: {
      why: 'The row that stores long output is off.',
      setup: { patches: [disable('spill-local')] },
      mustFail: ['left'],
    },
  }),

  defineContract({
    id: 'headless/failed-turn',
    claim: 'A failed turn exits exactly 1, with `dsh: CODE: message` on stderr and not on stdout.',
    source,
    needs: ['headless'],
    setup: { profile: 'bare', model: [{ status: 401, message: 'no entry' }] },
    async run({ dsh, check }) {
      const run = await dsh.headless('Say hi.')
      check('exit').equal(run.exit, 1)
      check('stderr').matches(run.stderr, /^dsh: AUTH: .*no entry/m)
      check('stdout').equal(run.stdout.trim(), '')
    },
    control: { why: 'The model answers.', setup: { model: ['Hi.'] }, mustFail: ['exit', 'stderr', 'stdout'] },
  }),

  defineContract({
    id: 'headless/token-limit',
    claim: 'An answer cut off at the token limit exits 1, with the part on stdout and no reason on stderr.',
    source,
    hazard: 'Trust stdout only after exit 0. The reason, `max-tokens`, is in the `turn/end` event of the session log.',
    needs: ['headless'],
    setup: { profile: 'bare', model: [say('The first half', { stop: 'max_tokens' })] },
    async run({ dsh, check }) {
      const run = await dsh.headless('Write an essay.')
      check('exit').equal(run.exit, 1)
      check('stdout').equal(run.stdout, 'The first half\n')
      check('stderr').excludes(run.stderr, 'dsh: ')
      check('turn-end').equal(run.end?.kind, 'max-tokens')
    },
    control: { why: 'The model finishes.', setup: { model: ['The first half'] }, mustFail: ['exit', 'turn-end'] },
  }),
]
