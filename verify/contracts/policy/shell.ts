import { defineContract, defineScene } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { logged, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'
import { bash } from '../../support/core/writes.ts'

const SECRET_NAMES = ['DEEPSEEK_API_KEY', 'DB_PASSWORD', 'APP_SECRET', 'github_token']
const env = { DB_PASSWORD: 'a', APP_SECRET: 'b', github_token: 'c', SSH_PASSPHRASE: 'd', DATABASE_URL: 'e' }
const escalate = (justification: string): object => ({ sandbox_permissions: 'workspace-write', justification })

const scene = defineScene({
  setup: (line) => ({
    profile: 'bare',
    rows: line.core.rows.sandboxedTools,
    patches: [insert(pluginRow('policy/answerer'))],
    permission: 'read-only',
    env,
  }),
  given: {
    environment: thenDone(bash('compgen -e')),
    escalation: thenDone(
      bash('touch refused', escalate('say no')),
      bash('touch approved', escalate('say yes')),
      bash('touch later'),
    ),
  },
  async play({ dsh, given }) {
    const { environment, escalation } = await sessionEach(dsh, given)
    const made = ['refused', 'approved', 'later'].filter((name) => dsh.workspace.has(name))
    return { variables: toldModel(environment)[0]?.split('\n') ?? [], escalation, made }
  },
})

export default [
  defineContract({
    id: 'policy/key-hidden-from-shell',
    claim:
      "The shell gets DSH's environment without the API key, or any name with KEY, PASSWORD, SECRET or TOKEN in it.",
    source: 'packages/subprocess/subprocess-local/README.md',
    needs: ['sandbox'],
    scene,
    judge({ seen: { variables }, check }) {
      check('has-environment').includes(variables, 'PATH')
      check('hidden').equal(
        SECRET_NAMES.filter((name) => variables.includes(name)),
        [],
      )
    },
    control: {
      why: 'The command sets the variable itself.',
      given: { environment: thenDone(bash('export DEEPSEEK_API_KEY=x; compgen -e')) },
      mustFail: ['hidden'],
    },
  }),

  defineContract({
    id: 'policy/other-secrets-reach-shell',
    claim: 'Secrets are known by name alone: `SSH_PASSPHRASE` and `DATABASE_URL` reach the shell.',
    source: 'packages/subprocess/subprocess-local/README.md',
    hazard: 'Start DSH with only the variables that it needs.',
    needs: ['sandbox'],
    scene,
    judge({ seen: { variables }, check }) {
      check('passphrase').includes(variables, 'SSH_PASSPHRASE')
      check('url').includes(variables, 'DATABASE_URL')
    },
    control: { why: 'DSH is started without them.', setup: { env: {} }, mustFail: ['passphrase', 'url'] },
  }),

  defineContract({
    id: 'policy/escalation-needs-approval',
    claim: 'A command gets a wider sandbox only with an approval, and the next command is confined again.',
    source: 'packages/shell/tool-bash/README.md',
    needs: ['sandbox'],
    scene,
    judge({ seen: { escalation, made }, check }) {
      check('made').equal(made, ['approved'])
      check('logged').equal(logged(escalation, 'approval/decided', 'outcome'), ['rejected', 'allowed-once'])
    },
    control: {
      why: 'Every request is approved.',
      setup: { patches: [], approvals: 'allow' },
      mustFail: ['made', 'logged'],
    },
  }),
]
