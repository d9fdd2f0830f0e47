import { defineContract } from 'dsh-kit'
import { delivered } from './delivered.ts'
import { IGNORE } from './knocks.ts'
import { GITHUB_SOURCE as source } from './receiver.ts'

export default [
  defineContract({
    id: 'webhook/post-only',
    claim: 'Any method but POST gets 405, and reaches no rule even when it is signed.',
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { knocks, ran }, check }) {
      // The web app gives 405 where there is no route at all.
      check('post').equal(knocks.charset, 202)
      check('status').equal(knocks.method, 405)
      check('rule-ran-for').excludes(ran, 'method')
    },
    control: { why: 'The method is POST.', given: { method: 'POST' }, mustFail: ['status', 'rule-ran-for'] },
  }),

  defineContract({
    id: 'webhook/json-only',
    claim: 'A form-encoded delivery gets 415. JSON is taken with or without a UTF-8 charset.',
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { knocks, ran }, check }) {
      check('form').equal(knocks.type, 415)
      check('charset').equal(knocks.charset, 202)
      check('rule-ran-for').excludes(ran, 'type')
    },
    control: { why: 'The type is JSON.', given: { type: 'application/json' }, mustFail: ['form', 'rule-ran-for'] },
  }),

  defineContract({
    id: 'webhook/body-limit',
    claim: 'A body of `maxBodyBytes` gets 202 and one byte more gets 413, whether its length is declared or not.',
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { knocks, ran }, check }) {
      check('at-the-limit').equal(knocks.full, 202)
      check('declared').equal(knocks.declared, 413)
      check('streamed').equal(knocks.streamed, 413)
      check('rule-ran-for').equal(
        ran.filter((id) => ['full', 'declared', 'streamed'].includes(id)),
        ['full'],
      )
    },
    control: {
      why: 'Every body keeps to the limit.',
      given: { excess: 0 },
      mustFail: ['declared', 'streamed', 'rule-ran-for'],
    },
  }),

  defineContract({
    id: 'webhook/malformed-delivery',
    claim: 'A signed delivery gets 400 if its body is no JSON object, or if it has no delivery id or event name.',
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { knocks }, check }) {
      check('broken-json').equal(knocks.brokenJson, 400)
      check('list').equal(knocks.list, 400)
      check('no-id').equal(knocks.noId, 400)
      check('no-event').equal(knocks.noEvent, 400)
    },
    control: { why: 'The JSON is whole.', given: { brokenJson: IGNORE }, mustFail: ['broken-json'] },
  }),

  defineContract({
    id: 'webhook/secret-unset',
    claim: 'A route whose secret is not set boots all the same, and answers each delivery with 503.',
    source,
    hazard: 'A mistyped `secretEnv` shows only when a delivery fails. Send a signed one after each deployment.',
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { knocks, ran }, check }) {
      check('status').equal(knocks.keyless, 503)
      check('rule-ran-for').excludes(ran, 'keyless')
    },
    control: { why: 'The secret is set.', given: { secretEnv: 'HOOK_SECRET' }, mustFail: ['status', 'rule-ran-for'] },
  }),

  defineContract({
    id: 'webhook/own-port',
    claim:
      "In a group that isolates `webServer`, the route has a port of its own, where the web app's `/api` is not served.",
    source,
    needs: ['webhook', 'web'],
    scene: delivered,
    judge({ seen: { knocks, ran }, check }) {
      check('route').equal(knocks.ingressOnSecond, 202)
      check('api').equal(knocks.apiOnSecond, 404)
      check('rule-ran-for').equal(
        ran.filter((id) => id.startsWith('ingress')),
        ['ingress'],
      )
    },
    control: {
      why: "The group shares the web app's listener.",
      given: { hasOwnListener: false },
      mustFail: ['api', 'rule-ran-for'],
    },
  }),
]
