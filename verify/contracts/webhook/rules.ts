import { defineContract, defineScene } from 'dsh-kit'
import type { Payload } from './plugins/rules.ts'
import { deliveryOf, Receiver, RUNTIME_SOURCE as source, WITH_WEBHOOKS } from './receiver.ts'

const issue = { title: 'Crash on 张' }

/** Deliveries on which the first rule goes wrong, and at last its disposal while it is running. */
const strained = defineScene({
  setup: WITH_WEBHOOKS,
  given: {
    broken: 'throw' as Payload['action'],
    presets: { agentPreset: 'nope', permissionPreset: 'nope' },
    tampered: 'tamper' as Payload['action'],
    event: 'pull_request',
    last: 'dispose' as Payload['action'],
  },
  async play({ dsh, given }) {
    const receiver = await Receiver.start(dsh)
    const { agentPreset, permissionPreset } = given.presets
    const statuses = {
      broken: await receiver.deliver('broken', { action: given.broken }),
      presets: [
        await receiver.deliver('bad-agent', { action: 'open', request: { agentPreset } }),
        await receiver.deliver('bad-permission', { action: 'open', request: { permissionPreset } }),
      ],
    }
    const from = Date.now()
    await receiver.deliver(
      'tampered',
      { action: given.tampered, issue },
      { headers: { 'x-github-event': given.event } },
    )
    const to = Date.now()
    await receiver.settled()

    const waiting = await receiver.deliver('waiting', { action: 'wait' })
    await receiver.deliver('last', { action: given.last })
    await receiver.deliver('afterwards', { action: 'ignore' })
    await receiver.settled()
    // Taken now, since the shutdown disposes every rule.
    const notes = receiver.notes()
    const noted = (what: string): string[] => notes.filter((note) => note.what === what).map(({ of }) => of)
    return {
      statuses: { ...statuses, waiting },
      notes,
      noted,
      from,
      to,
      sessions: (await receiver.stop()).map(deliveryOf),
    }
  },
})

export default [
  defineContract({
    id: 'webhook/rule-throws',
    claim: 'When a rule throws, the sender still gets 202, other rules run, and the only trace is a logger warning.',
    source,
    hazard: 'GitHub shows a success, and no shipped row prints the warning. Catch and report errors in the rule.',
    needs: ['webhook', 'web'],
    scene: strained,
    judge({ seen: { statuses, noted, sessions }, check }) {
      check('status').equal(statuses.broken, 202)
      check('warning').matches(noted('warning').join('\n'), /delivery="broken" rule="triage" failed: the rule broke/)
      check('other-rule').includes(noted('witnessed'), 'broken')
      check('rule-lives-on').includes(noted('ran'), 'tampered')
      check('sessions').excludes(sessions, 'broken')
    },
    control: { why: 'The rule asks for a session.', given: { broken: 'open' }, mustFail: ['warning', 'sessions'] },
  }),

  defineContract({
    id: 'webhook/unknown-preset',
    claim:
      'A rule that names an unknown agent or permission preset makes no session; it does not fall back on a default.',
    source,
    needs: ['webhook', 'web'],
    scene: strained,
    judge({ seen: { statuses, noted, sessions }, check }) {
      check('statuses').equal(statuses.presets, [202, 202])
      check('agent-warning').matches(noted('warning').join('\n'), /delivery="bad-agent" .*\bnope\b/)
      check('permission-warning').matches(noted('warning').join('\n'), /delivery="bad-permission" .*"nope"/)
      check('sessions').equal(sessions, [])
    },
    control: {
      why: 'Both presets exist.',
      given: { presets: { agentPreset: 'standard', permissionPreset: 'read-only' } },
      mustFail: ['agent-warning', 'permission-warning', 'sessions'],
    },
  }),

  defineContract({
    id: 'webhook/delivery-value',
    claim: "Rules of the delivery's kind, and no others, get its source, id, event name, payload and time.",
    source,
    needs: ['webhook', 'web'],
    scene: strained,
    judge({ seen: { notes, noted, from, to }, check }) {
      const { receivedAt = 0, ...delivery } =
        notes.find((note) => note.delivery && note.of === 'tampered')?.delivery ?? {}
      const event = { name: 'pull_request', payload: { action: 'tamper', issue } }
      check('delivery').equal(delivery, { kind: 'github', source: 'our-repository', deliveryId: 'tampered', event })
      check('time').holds(from <= receivedAt && receivedAt <= to, 'the time of the request', receivedAt)
      check('rule-of-another-kind').equal(noted('foreign'), [])
    },
    control: { why: 'Another event is sent.', given: { event: 'push' }, mustFail: ['delivery'] },
  }),

  defineContract({
    id: 'webhook/frozen-delivery',
    claim: 'A delivery is frozen all the way down, so one rule cannot change what the next one sees.',
    source,
    needs: ['webhook', 'web'],
    scene: strained,
    judge({ seen: { notes, noted }, check }) {
      const witnessed = notes.find((note) => note.delivery && note.of === 'tampered')
      check('change-refused').equal(noted('unchangeable'), ['tampered'])
      check('next-rule-sees').includes(JSON.stringify(witnessed?.delivery), '"title":"Crash on 张"')
    },
    control: { why: 'No rule tries a change.', given: { tampered: 'ignore' }, mustFail: ['change-refused'] },
  }),

  defineContract({
    id: 'webhook/disposal-aborts',
    claim:
      'Disposing a rule aborts its running call and waits for it. That call makes no session, and no new one starts.',
    source,
    needs: ['webhook', 'web'],
    scene: strained,
    judge({ seen: { statuses, notes, noted, sessions }, check }) {
      const order = notes.filter(({ what }) => what === 'aborted' || what === 'disposed').map(({ what }) => what)
      check('answered-while-running').equal(statuses.waiting, 202)
      check('order').equal(order, ['aborted', 'disposed'])
      check('sessions').excludes(sessions, 'waiting')
      check('later-delivery').equal(
        [noted('ran'), noted('witnessed')].map((ids) => ids.includes('afterwards')),
        [false, true],
      )
    },
    control: { why: 'The rule is not disposed.', given: { last: 'ignore' }, mustFail: ['order', 'later-delivery'] },
  }),
]
