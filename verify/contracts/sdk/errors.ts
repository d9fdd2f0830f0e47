import { setTimeout as pause } from 'node:timers/promises'
import { defineContract, defineScene } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { bounded, classOf, SOURCE as source } from './runtime.ts'

const TIMEOUT_MS = 20

/** One runtime meets each error that it can outlive, and is then killed in the middle of a turn. */
const troubled = defineScene({
  setup: { profile: 'bare', patches: [insert(pluginRow('sdk/bad-frame'))] },
  given: { method: 'session/nope', timeoutMs: TIMEOUT_MS as number | undefined, sessionId: 'garbled', kills: true },
  async play({ dsh, given }) {
    const slow = hold('Too late.')
    dsh.model.script((request) => (request.user === 'Take your time.' ? slow.reply(request) : 'Fine.'))
    const sdk = await dsh.sdk()
    await bounded('the handshake', sdk.harness.start())
    const { client } = sdk.harness
    const signalRuntime = (name: NodeJS.Signals): void => sdk.pids().forEach((pid) => process.kill(pid, name))
    const params = { sessionId: 'aside', contentBlocks: [{ type: 'text', text: 'Hi.' }] }

    const refused = await bounded('an answer', rejectionOf(client.request(given.method, params)))
    // A stopped process cannot answer, and timers fire in order, so neither side of this race depends on speed.
    signalRuntime('SIGSTOP')
    const unanswered = await Promise.race([
      rejectionOf(client.request('session/nope', {}, given.timeoutMs)),
      pause(TIMEOUT_MS * 5, undefined),
    ])
    signalRuntime('SIGCONT')
    const garbled = await rejectionOf(sdk.run('Hi.', { sessionId: given.sessionId }))
    const afterwards = (await sdk.run('Hi.')).result.finalResponse

    const running = rejectionOf(sdk.run('Take your time.'))
    await Promise.race([slow.asked, running])
    if (given.kills) signalRuntime('SIGKILL')
    else slow.release()
    const killed = await running
    const later = await rejectionOf(sdk.run('Hi.'))
    return { module: sdk.module, refused, unanswered, garbled, afterwards, killed, later }
  },
})

export default [
  defineContract({
    id: 'sdk/error-response',
    claim: "A request that the runtime refuses raises `JsonRpcResponseError`, with the wire's code and message.",
    source,
    needs: ['sdk'],
    scene: troubled,
    judge({ seen: { module, refused }, check }) {
      check('class').equal(classOf(module, refused), 'JsonRpcResponseError')
      check('code').equal(refused?.code, -32603)
      check('message').includes(refused?.message, 'session/nope')
    },
    control: { why: 'The method exists.', given: { method: 'session/prompt' }, mustFail: ['class', 'code', 'message'] },
  }),

  defineContract({
    id: 'sdk/request-timeout',
    claim: 'A request that outlasts its time-out raises `RequestTimeoutError`, and the client stays usable.',
    source,
    needs: ['sdk'],
    scene: troubled,
    judge({ seen: { module, unanswered, afterwards }, check }) {
      check('class').equal(classOf(module, unanswered), 'RequestTimeoutError')
      check('next-run').equal(afterwards, 'Fine.')
    },
    control: { why: 'The request has no time-out.', given: { timeoutMs: undefined }, mustFail: ['class'] },
  }),

  defineContract({
    id: 'sdk/protocol-error',
    claim: 'A malformed event in the feed makes `run()` raise `SdkProtocolError`; it is not passed on.',
    source,
    needs: ['sdk'],
    scene: troubled,
    judge({ seen: { module, garbled }, check }) {
      check('class').equal(classOf(module, garbled), 'SdkProtocolError')
    },
    control: { why: "The session's feed is sound.", given: { sessionId: 'sound' }, mustFail: ['class'] },
  }),

  defineContract({
    id: 'sdk/dead-runtime',
    claim: 'When the runtime dies, the open run and each later one raise `TransportClosedError`.',
    source,
    needs: ['sdk'],
    scene: troubled,
    judge({ seen: { module, killed, later }, check }) {
      check('open-run').equal(classOf(module, killed), 'TransportClosedError')
      check('later-run').equal(classOf(module, later), 'TransportClosedError')
    },
    control: { why: 'The runtime is left alive.', given: { kills: false }, mustFail: ['open-run', 'later-run'] },
  }),
]
