import { relative } from 'node:path'
import { defineContract, defineScene, type SdkNotification } from 'dsh-kit'
import { eventsOf, finalText, outlineOf } from '../../support/automation/feed.ts'
import { ofType } from '../../support/core/events.ts'
import { readJsonLines } from '../../support/automation/json-lines.ts'
import { dialogueOf } from '../../support/automation/model.ts'
import { helloParams, promptParams, Wire } from '../../support/automation/wire.ts'

const source = 'packages/sdk/server/README.md'

const ANSWER = 'Line one.\nLine two, 张.'

/** The methods in order, after two handshakes that must be refused. */
const conversation = defineScene({
  setup: { profile: 'bare', model: [ANSWER], files: { 'project/notes.txt': '' } },
  given: { faults: [{ provider: 'nobody' }, { maxTokens: 0 }] as object[], shutsDown: true, folder: 'project' },
  async play({ dsh, given, line }) {
    const wire = new Wire(dsh)
    const params = helloParams(dsh, line)
    const refusals = []
    for (const [index, fault] of given.faults.entries())
      refusals.push(await wire.call(`faulty-${index}`, 'initialize', { ...params, ...fault }))
    const hello = await wire.call(1, 'initialize', params)
    const receipt = await wire.call('two', 'session/prompt', promptParams('desk', 'Two lines.'))
    if (!receipt.error) await wire.first('the session to be idle', (frame) => frame.params?.status === 'idle')
    const idleAt = wire.frames.length
    const desk = { sessionId: 'desk' }
    const folders = [
      await wire.call(4, 'session/working-directory/get', desk),
      await wire.call(5, 'session/working-directory/set', { ...desk, path: given.folder }),
      await wire.call(6, 'session/working-directory/set', { ...desk, path: 'nowhere' }),
      await wire.call(7, 'session/working-directory/get', desk),
    ].map(({ result, error }) => error?.code ?? relative(dsh.workspace.path, result.cwd))
    const bye = given.shutsDown ? await wire.call(3, 'shutdown') : undefined
    const ending = await (bye?.result ? wire.process.exited() : wire.process.stop('SIGKILL'))
    const feed = wire.frames.slice(0, idleAt).filter((frame) => 'method' in frame) as SdkNotification[]
    return { refusals, hello, receipt, folders, bye, ending, feed, logs: dsh.sessions(), requests: dsh.model.requests }
  },
})

export default [
  defineContract({
    id: 'json-rpc/one-frame-per-line',
    claim: 'Stdout holds JSON-RPC 2.0 frames alone, one to a line, also when the text in them has line breaks.',
    source: 'packages/sdk/protocol/README.md',
    needs: ['json-rpc'],
    scene: conversation,
    judge({ seen: { ending, feed }, check }) {
      const { objects, others } = readJsonLines(ending.stdout)
      const answered = objects.filter((frame) => 'id' in frame).map(({ id }) => id)
      check('not-frames').equal(others, [])
      check('versions').equal([...new Set(objects.map(({ jsonrpc }) => jsonrpc))], ['2.0'])
      check('ids').equal(answered, ['faulty-0', 'faulty-1', 1, 'two', 4, 5, 6, 7, 3])
      check('text').equal(finalText(eventsOf(feed)), ANSWER)
    },
    control: {
      why: 'Something in the process prints to stdout.',
      setup: { env: { NODE_OPTIONS: '--import=data:text/javascript,console.log(42)' } },
      mustFail: ['not-frames'],
    },
  }),

  defineContract({
    id: 'json-rpc/initialize',
    claim:
      '`initialize` names the server. It refuses an unknown provider or a bad `maxTokens`, and can then be sent again.',
    source,
    needs: ['json-rpc'],
    scene: conversation,
    judge({ seen: { refusals, hello }, check }) {
      check('name').equal(hello.result?.serverInfo?.name, 'deepseek-harness-sdk-runtime')
      check('version').matches(hello.result?.serverInfo?.version, /^\d+\.\d+\.\d+/)
      check('unknown-provider').includes(refusals[0]?.error?.message, 'provider "nobody"')
      check('bad-max-tokens').includes(refusals[1]?.error?.message, 'maxTokens')
    },
    control: {
      why: 'Every handshake is sound.',
      given: { faults: [{}, {}] },
      mustFail: ['unknown-provider', 'bad-max-tokens'],
    },
  }),

  defineContract({
    id: 'json-rpc/prompt',
    claim: '`session/prompt` answers with a message id. The turn comes as notifications, and is over at status `idle`.',
    source,
    needs: ['json-rpc'],
    scene: conversation,
    judge({ seen: { receipt, feed, requests }, check }) {
      const [message] = ofType(eventsOf(feed), 'user/message')
      check('receipt').equal(receipt.result, { messageId: message?.data.id }, "the id of the feed's `user/message`")
      check('task').equal(dialogueOf(requests[0]), ['Two lines.'])
      check('order').equal(outlineOf(feed), ['running', 'turn/start', 'assistant/message', 'turn/end', 'idle'])
      check('session').equal([...new Set(feed.map(({ params }) => params.sessionId))], ['desk'])
    },
    control: { why: 'The provider refuses.', setup: { model: [{ status: 401 }] }, mustFail: ['order'] },
  }),

  defineContract({
    id: 'json-rpc/shutdown',
    claim: '`shutdown` answers `{}`, and the process then saves its sessions and exits 0, though stdin is still open.',
    source,
    needs: ['json-rpc'],
    scene: conversation,
    judge({ seen: { bye, ending, logs }, check }) {
      check('answer').equal(bye?.result, {})
      check('exit').equal(ending.exit, 0)
      check('saved').equal(finalText(logs[0]?.events ?? []), ANSWER)
    },
    control: { why: 'The process is killed instead.', given: { shutsDown: false }, mustFail: ['answer', 'exit'] },
  }),

  defineContract({
    id: 'json-rpc/working-directory',
    claim:
      "A session's working directory can be read and changed. A folder that does not exist is refused, and changes nothing.",
    source,
    needs: ['json-rpc', 'sdk-working-directory'],
    scene: conversation,
    judge({
      seen: {
        folders: [atFirst, changed, missing, atLast],
      },
      check,
    }) {
      check('at-first').equal(atFirst, '')
      check('changed').equal(changed, 'project')
      check('missing').equal(missing, -32603)
      check('at-last').equal(atLast, 'project')
    },
    control: { why: 'It is set to where it was.', given: { folder: '.' }, mustFail: ['changed', 'at-last'] },
  }),
]
