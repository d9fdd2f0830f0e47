import { type Contract, defineContract, type Patch } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { unguarded } from '../../support/core/unguarded.ts'
import type { Deed } from './plugins/mischief.ts'

const source = 'apps/cli/reference/README.md'
const doing = (deed: Deed): Patch[] => [insert(pluginRow('headless/mischief', { deed }))]

function crash(name: string, deed: Deed, claim: string, said: Record<'0.2' | '0.1', RegExp>): Contract {
  return defineContract({
    id: `headless/${name}`,
    claim,
    source: 'packages/boot/app-boot/README.md',
    needs: ['headless'],
    setup: { profile: 'bare', model: ['Hi.'], patches: doing(deed) },
    async run({ dsh, check, line }) {
      const run = await dsh.headless('Say hi.')
      check('exit').equal(run.exit, 1)
      check('stderr').matches(run.stderr, line.pick(said))
    },
    control: { why: 'The plugin does nothing.', setup: { patches: doing('nothing') }, mustFail: ['exit', 'stderr'] },
  })
}

export default [
  crash(
    'uncaught-exception',
    'throws',
    "An exception in a plugin's callback ends the run with exit 1, and is printed.",
    {
      '0.2': /^dsh: fatal uncaught exception: Error: out of the blue/m,
      '0.1': /^Error: out of the blue/m,
    },
  ),

  crash(
    'unhandled-rejection',
    'rejects',
    'A promise that a plugin leaves rejected ends the run with exit 1, as a `fatal load failure`.',
    {
      '0.2': /^dsh: fatal load failure: Error: out of the blue/m,
      '0.1': /^dsh: fatal load failure: Error: out of the blue/m,
    },
  ),

  defineContract({
    id: 'headless/leaked-timer-hangs',
    claim: 'A timer that a plugin does not clear keeps the process alive after the answer is printed.',
    source,
    hazard: 'Clear each timer in `ctx.effect`, and give the job a deadline. `dsh-kit check` finds such a leak.',
    needs: ['headless'],
    setup: { profile: 'bare', model: ['Hi.'], patches: doing('leaves a timer') },
    async run({ dsh, check }) {
      const run = await unguarded(dsh, 'Say hi.')
      check('stdout').equal(run.stdout, 'Hi.\n')
      check('hangs').equal(run.hangs, true)
    },
    control: {
      why: 'The plugin clears its timer.',
      setup: { patches: doing('clears its timer') },
      mustFail: ['hangs'],
    },
  }),

  defineContract({
    id: 'headless/early-exit',
    claim: {
      '0.2': 'An exit that is asked for while the patch files are first being watched ends the process.',
      '0.1':
        'An exit that is asked for while the patch files are first being watched loses its exit code: the process ends with 13, or hangs.',
    },
    source,
    hazard: {
      '0.2': undefined,
      '0.1': 'A run that ends at once can look failed, or stay for ever. Give each job a deadline.',
    },
    needs: ['headless'],
    setup: (line) => ({
      profile: 'bare',
      rows: line.pick({ '0.2': ['hmr'], '0.1': [] }),
      model: [{ hang: true }],
      patches: doing('exits early'),
    }),
    async run({ dsh, check, line }) {
      const run = await unguarded(dsh, 'Say hi.')
      check('ending').matches(
        run.hangs ? 'hangs' : `exit ${run.exit}`,
        line.pick({ '0.2': /^exit 0$/, '0.1': /^(?:exit 13|hangs)$/ }),
      )
    },
    control: {
      '0.2': {
        why: 'A plugin has left a timer.',
        setup: { model: ['Hi.'], patches: doing('leaves a timer') },
        mustFail: ['ending'],
      },
      '0.1': {
        why: 'The exit comes after a turn.',
        setup: { model: [{ text: 'Hi.', delayMs: 1000 }], patches: [] },
        mustFail: ['ending'],
      },
    },
  }),
]
