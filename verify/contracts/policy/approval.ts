import { callTool, defineContract, defineScene } from 'dsh-kit'
import type { ScriptInput } from 'dsh-kit/mock-llm'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { logged, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/interaction/user-approval/README.md'
const rows = [pluginRow('policy/gate'), markersRow('deploy')]
const setup = { profile: 'bare', rows: ['approval'], patches: [insert(...rows, pluginRow('policy/answerer'))] }
const deploy = (...texts: string[]): ScriptInput => thenDone(...texts.map((text) => callTool('deploy', { text })))

const scene = defineScene({
  setup,
  given: {
    answered: deploy('ask, say yes', 'ask, say no'),
    unanswered: deploy('ask nobody', 'ask, crash', 'ask, mumble'),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'policy/approval-is-per-call',
    claim: 'An approval lets that one call run; the next is asked about again, can be rejected, and both are logged.',
    source,
    scene,
    judge({ seen: { answered, notes }, check }) {
      check('asked').equal(notes(`asked ${answered.sessionId}`), [
        ['deploy', 'ask, say yes'],
        ['deploy', 'ask, say no'],
      ])
      check('approved-ran').includes(notes('deploy'), 'ask, say yes')
      check('rejected-did-not').excludes(notes('deploy'), 'ask, say no')
      check('told').equal(toldModel(answered), ['deploy ran', 'Error: the user rejected tool "deploy"'])
      check('logged-questions').equal(logged(answered, 'approval/asked', 'toolName'), ['deploy', 'deploy'])
      check('logged-answers').equal(logged(answered, 'approval/decided', 'outcome'), ['allowed-once', 'rejected'])
    },
    control: {
      why: 'Every request is approved.',
      setup: { patches: [insert(...rows)], approvals: 'allow' },
      mustFail: ['rejected-did-not', 'told', 'logged-answers'],
    },
  }),

  defineContract({
    id: 'policy/approval-fails-closed',
    claim:
      'When nobody answers an approval request, or the answerer throws or answers nonsense, the call does not run.',
    source,
    scene,
    judge({ seen: { unanswered, notes }, check }) {
      const refusal = 'Error: tool "deploy" requires approval, but no approval channel is available'
      check('not-run').equal(
        notes<string>('deploy').filter((text) => /nobody|crash|mumble/.test(text)),
        [],
      )
      check('told').equal(toldModel(unanswered), [refusal, refusal, refusal])
      check('logged').equal(logged(unanswered, 'approval/decided', 'outcome'), [
        'unavailable',
        'unavailable',
        'unavailable',
      ])
    },
    control: {
      why: 'Every request is approved.',
      setup: { patches: [insert(...rows)], approvals: 'allow' },
      mustFail: ['not-run', 'told', 'logged'],
    },
  }),

  defineContract({
    id: 'policy/full-access-rejects-asks',
    claim:
      'Under `danger-full-access` nobody is asked: a call that needs approval is rejected, in the name of the user.',
    source,
    hazard: 'Full access does not approve everything. Use another preset with an answerer if your gate asks.',
    setup: { ...setup, permission: 'danger-full-access' },
    async run({ dsh, check }) {
      const { run, notes } = await sessionEach(dsh, { run: deploy('ask, say yes') })
      check('not-asked').equal(notes(`asked ${run.sessionId}`), [])
      check('not-run').equal(notes('deploy'), [])
      check('told').equal(toldModel(run), ['Error: the user rejected tool "deploy"'])
    },
    control: {
      why: 'The preset is `workspace-write`.',
      setup: { permission: 'workspace-write' },
      mustFail: ['not-asked', 'not-run', 'told'],
    },
  }),
]
