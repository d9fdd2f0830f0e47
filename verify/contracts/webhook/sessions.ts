import { defineContract } from 'dsh-kit'
import { finalText } from '../../support/automation/feed.ts'
import { ofType } from '../../support/core/events.ts'
import { offered } from '../../support/core/sessions.ts'
import { delivered, open } from './delivered.ts'
import { GITHUB_SOURCE, RUNTIME_SOURCE as source, SECRET } from './receiver.ts'

export default [
  defineContract({
    id: 'webhook/signed-delivery',
    claim: 'A signed delivery gets 202 and makes exactly one session, whose turn completes.',
    source: GITHUB_SOURCE,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { statuses, sessionsOf }, check }) {
      const events = sessionsOf('signed')[0]?.events ?? []
      check('status').equal(statuses.signed, 202)
      check('sessions').equal(sessionsOf('signed').length, 1)
      check('sessions-of-no-delivery').equal(sessionsOf(undefined).length, 0)
      check('turns').equal(
        ofType(events, 'turn/end').map(({ data }) => data.reason.kind),
        ['completed'],
      )
      check('answer').equal(finalText(events), 'Triaged.')
    },
    control: { why: 'It is signed with another secret.', given: { secret: 'guess' }, mustFail: ['status', 'sessions'] },
  }),

  defineContract({
    id: 'webhook/session-request',
    claim:
      "The session has the rule's prompt, title and folder, and its first message names the delivery and the rule.",
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { sessionsOf, project }, check }) {
      const [{ header, events = [] } = {}] = sessionsOf('signed')
      const message = ofType(events, 'user/message').find(({ data }) => data.source.kind === 'webhook')?.data
      const { provider, source: route, ruleId } = message?.source ?? {}
      check('id').matches(header?.id, /^webhook-[\da-f-]{36}$/)
      check('folder').equal(header?.cwd, project, "the rule's `workspacePath`")
      check('prompt').equal(message?.content, [{ type: 'text', text: 'Triage signed.' }])
      check('title').equal(ofType(events, 'session/title').at(-1)?.data.title, 'Issue signed')
      check('origin').equal([provider, route, ruleId], ['github', 'our-repository', 'triage'])
    },
    control: {
      why: 'The rule asks for another prompt and title.',
      given: { signed: { ...open, request: { prompt: 'Other.', title: 'Other' } } },
      mustFail: ['prompt', 'title'],
    },
  }),

  defineContract({
    id: 'webhook/bad-signature',
    claim: 'An unsigned delivery gets 400 and a wrongly signed one 401. Neither reaches a rule or makes a session.',
    source: GITHUB_SOURCE,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { statuses, sessionsOf, ran }, check }) {
      const refused = ['unsigned', 'wrong-secret', 'other-body']
      check('unsigned').equal(statuses.unsigned, 400)
      check('wrong-secret').equal(statuses.wrongSecret, 401)
      check('signature-of-another-body').equal(statuses.otherBody, 401)
      check('reached-a-rule').equal(
        refused.filter((id) => ran.includes(id)),
        [],
      )
      check('made-a-session').equal(
        refused.filter((id) => sessionsOf(id).length > 0),
        [],
      )
    },
    control: {
      why: 'The stranger knows the secret.',
      given: { strangersSecret: SECRET },
      mustFail: ['wrong-secret', 'reached-a-rule', 'made-a-session'],
    },
  }),

  defineContract({
    id: 'webhook/repeated-delivery',
    claim: 'The same delivery id again gets 202 and makes a second session.',
    source,
    hazard:
      'A redelivery repeats the work. Have the rule store each `deliveryId`, and return null for one it has seen.',
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { statuses, sessionsOf }, check }) {
      check('statuses').equal(statuses.repeated, [202, 202])
      check('sessions').equal(sessionsOf('twice').length, 2)
    },
    control: { why: 'The second delivery has a new id.', given: { repeatedId: 'other' }, mustFail: ['sessions'] },
  }),

  defineContract({
    id: 'webhook/null-rule',
    claim: 'A rule that returns null makes no session and no warning, and the delivery still gets 202.',
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { statuses, sessionsOf, ran, warnings }, check }) {
      check('status').equal(statuses.ignored, 202)
      check('rule-ran').includes(ran, 'ignored')
      check('sessions').equal(sessionsOf('ignored').length, 0)
      check('warnings').equal(warnings, [])
    },
    control: { why: 'The rule asks for a session.', given: { ignored: open }, mustFail: ['sessions'] },
  }),

  defineContract({
    id: 'webhook/permission-preset',
    claim: "The rule's permission preset is in force: `read-only` denies a write that `workspace-write` lets through.",
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { sessionsOf, written }, check }) {
      const events = sessionsOf('barred')[0]?.events ?? []
      check('files').equal(written, ['allowed.txt'])
      check('denial').includes(JSON.stringify(ofType(events, 'tool/result')[0]?.data), 'denied under read-only mode')
      check('logged').equal(ofType(events, 'permission/preset').at(-1)?.data.preset, 'read-only')
    },
    control: {
      why: 'Both sessions may write.',
      given: { preset: 'workspace-write' },
      mustFail: ['files', 'denial', 'logged'],
    },
  }),

  defineContract({
    id: 'webhook/agent-preset',
    claim: "The rule's agent preset decides which tools the model is offered, and its `model` caps the answer.",
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { requestOf }, check }) {
      check('standard').includes(offered(requestOf('signed')), 'write')
      check('minimal').excludes(offered(requestOf('custom')), 'write')
      check('max-tokens').equal(requestOf('custom')?.maxTokens, 777)
    },
    control: {
      why: 'The rule asks for other values.',
      given: { custom: { agentPreset: 'standard', maxTokens: 555 } },
      mustFail: ['minimal', 'max-tokens'],
    },
  }),

  defineContract({
    id: 'webhook/rule-output',
    claim: "What a rule prints with `console.log` is on the web app's stdout.",
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { stdout }, check }) {
      check('printed').includes(
        stdout.split('\n').filter((text) => text.startsWith('Triage')),
        'Triage has signed.',
      )
    },
    control: { why: 'The delivery does not reach the rule.', given: { secret: 'guess' }, mustFail: ['printed'] },
  }),
]
