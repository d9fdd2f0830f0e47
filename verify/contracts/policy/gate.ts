import { callTool, defineContract, defineScene } from 'dsh-kit'
import type { ScriptInput } from 'dsh-kit/mock-llm'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'
import { notesOf } from '../../support/core/notes.ts'

const source = 'packages/core/tools/README.md'
const deploy = (text: unknown): ScriptInput => thenDone(callTool('deploy', { text }))

const scene = defineScene({
  setup: { profile: 'bare', patches: [insert(pluginRow('policy/gate'), markersRow('deploy'))] },
  given: {
    allowed: deploy('allow'),
    denied: deploy('deny'),
    asked: deploy('ask first'),
    broken: deploy('throw'),
    guarded: deploy('guarded'),
    illTyped: deploy(['deny']),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'policy/gate-allows',
    claim: "A `tools/pre-execute` listener sees each call's tool and arguments, and a call that it allows runs.",
    source,
    scene,
    judge({ seen: { allowed, notes }, check }) {
      check('seen').equal(notes(`gate ${allowed.sessionId}`), [['deploy', { text: 'allow' }]])
      check('ran').includes(notes('deploy'), 'allow')
      check('told').equal(toldModel(allowed), ['deploy ran'])
    },
    control: { why: 'The gate denies the call.', given: { allowed: deploy('deny') }, mustFail: ['ran', 'told'] },
  }),

  defineContract({
    id: 'policy/gate-denies',
    claim: 'A call that the gate denies does not run, and the model is told the reason.',
    source,
    scene,
    judge({ seen: { denied, notes }, check }) {
      check('not-run').excludes(notes('deploy'), 'deny')
      check('is-error').equal(denied.calls[0]?.error, true)
      check('told').equal(toldModel(denied), ['Error: closed today'])
      check('turn-end').equal(denied.end?.kind, 'completed')
    },
    control: {
      why: 'There is no gate.',
      setup: { patches: [insert(markersRow('deploy'))] },
      mustFail: ['not-run', 'is-error', 'told'],
    },
  }),

  defineContract({
    id: 'policy/ask-without-approval-service',
    claim: 'On a profile with no approval service, `ask` is a denial.',
    source,
    scene,
    judge({ seen: { asked, notes }, check }) {
      check('not-run').excludes(notes('deploy'), 'ask first')
      check('told').equal(toldModel(asked), ['Error: ask first'])
    },
    control: {
      why: 'There is an approval service, and it says yes.',
      setup: { rows: ['approval'], approvals: 'allow' },
      mustFail: ['not-run', 'told'],
    },
  }),

  defineContract({
    id: 'policy/broken-gate-fails-closed',
    claim: 'When the gate throws, the call does not run.',
    source: 'docs/tool-execution-pipeline.md',
    scene,
    judge({ seen: { broken, notes }, check }) {
      check('not-run').excludes(notes('deploy'), 'throw')
      check('told').equal(toldModel(broken), ['Error: the gate broke'])
    },
    control: {
      why: 'There is no gate.',
      setup: { patches: [insert(markersRow('deploy'))] },
      mustFail: ['not-run', 'told'],
    },
  }),

  defineContract({
    id: 'policy/guard-outranks-gate',
    claim: "A guard's denial stands even when the gate has allowed the call.",
    source,
    scene,
    judge({ seen: { guarded, notes }, check }) {
      check('not-run').excludes(notes('deploy'), 'guarded')
      check('told').equal(toldModel(guarded), ['Error: the guard says no'])
    },
    control: { why: 'The guard has no objection.', given: { guarded: deploy('allow') }, mustFail: ['told'] },
  }),

  defineContract({
    id: 'policy/gate-sees-unvalidated-arguments',
    claim: "The gate runs before a tool's arguments are validated, so it can be handed values of the wrong type.",
    source: 'packages/core/tools/src/index.ts',
    hazard: 'Check the type of each argument in a gate before using it.',
    scene,
    judge({ seen: { illTyped, notes }, check }) {
      check('seen').equal(notes(`gate ${illTyped.sessionId}`), [['deploy', { text: ['deny'] }]])
      check('refused-later').equal(illTyped.calls[0]?.code, 'INVALID_ARGS')
    },
    control: {
      why: 'The argument has the right type.',
      given: { illTyped: deploy('deny') },
      mustFail: ['seen', 'refused-later'],
    },
  }),

  defineContract({
    id: 'policy/unloadable-gate',
    claim: {
      '0.2':
        'A policy plugin that fails to load is only left out: the call that it would deny runs, and the exit is 0.',
      '0.1': 'A policy plugin that fails to load stops the boot, with exit 1, and no call runs.',
    },
    source: 'packages/boot/app-boot/README.md',
    hazard: {
      '0.2':
        'Policy fails open. Have the gate provide a service, and add that to the `inject` of the row `agent-loop`, which is required.',
      '0.1': undefined,
    },
    setup: { profile: 'bare', model: deploy('deny'), patches: [insert(markersRow('deploy'))] },
    given: { firstLine: "import 'a-package-that-is-gone'" },
    leavesOut: ['gate'],
    async run({ dsh, given, check, line }) {
      const gate = dsh.workspace.write(
        'gate.mjs',
        `${given.firstLine}\nexport * from '${pluginRow('policy/gate').name}'`,
      )
      const { exit } = await dsh.headless('Deploy.', { patches: [insert({ id: 'gate', name: gate })] })
      check('outcome').equal(
        { exit, ran: notesOf(dsh)('deploy') },
        line.pick({ '0.2': { exit: 0, ran: ['deny'] }, '0.1': { exit: 1, ran: [] } }),
      )
    },
    control: { why: 'The plugin loads.', given: { firstLine: '' }, mustFail: ['outcome'] },
  }),
]
