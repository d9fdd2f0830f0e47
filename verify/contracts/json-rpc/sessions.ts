import { callTool, defineContract, defineScene, until } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { helloParams, promptParams } from '../../support/automation/wire.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { png } from '../attachments/pictures.ts'
import { bounded, drain } from '../sdk/runtime.ts'

const source = 'packages/sdk/server/README.md'
const CHILDREN: Record<string, Reply> = {
  'Child: calm': 'Calm.',
  'Child: cut': { text: 'Half', stop: 'max_tokens' },
  'Child: fail': { status: 400 },
}
const image = (width: number): object => ({
  type: 'image',
  mimeType: 'image/png',
  data: png(width, 1).toString('base64'),
})

const scene = defineScene({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.subagents, 'attachment-local'],
    adapterConfig: { models: [{ id: 'seeing', inputModalities: ['text', 'image'] }] },
  }),
  given: { children: CHILDREN, widths: [1, 3], effort: 'low', stranger: 'nobody' },
  async play({ dsh, given, line }) {
    const tasks = Object.keys(given.children)
    const calls = tasks.map((prompt) => callTool('subagent', { description: 'A job', prompt }))
    dsh.model.script(({ messages }) => {
      const first = messages[0]?.text ?? ''
      const task = tasks.find((one) => first.startsWith(one))
      return (task ? given.children[task] : first.startsWith('Delegate') && calls.shift()) || 'Done.'
    })
    const { client } = (await dsh.sdk()).harness
    const refusal = async ([method, params]: [string, object]): Promise<string> =>
      (await bounded(method, rejectionOf(client.request(method, params))))?.message ?? 'ok'
    const feed = client.subscribe()
    const frames: Data[] = []
    const heard = (): Data[] => (frames.push(...drain(feed)), frames)
    async function turn(params: Data): Promise<Data | undefined> {
      const before = dsh.model.requests.length
      if ((await refusal(['session/prompt', params])) !== 'ok') return undefined
      await until('the turn', () =>
        heard().some((frame) => frame.params.sessionId === params.sessionId && frame.params.status === 'idle'),
      )
      return dsh.model.requests[before]
    }

    const desk = { sessionId: 'desk' }
    const early = await inTurn<[string, object], string>(
      ['session/resume', 'session/wait', 'session/working-directory/get'].map((method) => [method, desk]),
      refusal,
    )
    const hello = { ...helloParams(dsh, line), model: 'seeing', reasoningEffort: given.effort }
    const hellos = await inTurn<[string, object], string>(
      [{ reasoningEffort: '' }, { reasoningEffort: 'vast' }, { maxTokens: 1.5 }, {}].map((more) => [
        'initialize',
        { ...hello, ...more },
      ]),
      refusal,
    )
    const plain = await turn(promptParams('desk', 'Hi.'))
    const unsound = await inTurn<[string, object], string>(
      [
        ['session/wait', { sessionId: given.stranger }],
        ['session/wait', {}],
        ['session/resume', { sessionId: '' }],
        ['session/working-directory/get', {}],
        ['session/working-directory/set', desk],
      ],
      refusal,
    )
    await turn(promptParams('parent', 'Delegate.'))
    const finished = await until('the children', () => {
      const ends = heard().filter(({ method }) => method === 'subagent.finished')
      return ends.length === tasks.length && ends.map(({ params }) => params)
    })
    await turn({ sessionId: 'gallery', contentBlocks: [{ type: 'text', text: 'See.' }, ...given.widths.map(image)] })
    const shown = dsh.model.requests.find(({ messages }) => messages[0]?.text.startsWith('See.'))
    return { early, hellos, plain, unsound, finished, shown }
  },
})

export default [
  defineContract({
    id: 'json-rpc/subagent-endings',
    claim:
      '`subagent.finished` names the child, its provider and why it ended, with its last message. Only a child that completed is `ok`.',
    source,
    needs: ['sdk'],
    scene,
    judge({ seen: { finished }, check }) {
      const endings = finished.map(({ stopReason, status, provider, lastAssistantMessage, agentId, childSessionId }) =>
        [stopReason, status, provider, agentId === childSessionId, lastAssistantMessage?.[0].text].join(' ').trim(),
      )
      check('endings').equal(endings.toSorted(), [
        'completed ok spawn true Calm.',
        'error error spawn true',
        'max-tokens error spawn true Half',
      ])
    },
    control: {
      why: 'No child fails.',
      given: { children: { ...CHILDREN, 'Child: fail': 'Fine.' } },
      mustFail: ['endings'],
    },
  }),

  defineContract({
    id: 'json-rpc/reasoning-effort',
    claim: {
      '0.2':
        'The `model` and `reasoningEffort` of `initialize` go into each request. An effort that is empty or unknown is refused.',
      '0.1': 'The `model` of `initialize` goes into each request. A `reasoningEffort` is ignored.',
    },
    source,
    needs: ['sdk'],
    scene,
    judge({ seen: { hellos, plain }, check, line }) {
      const effort = plain?.params.output_config?.effort ?? plain?.params.reasoning_effort
      check('accepted').equal(
        hellos.map((answer) => answer === 'ok'),
        line.pick({ '0.2': [false, false, false, true], '0.1': [true, true, false, true] }),
      )
      check('sent').equal([plain?.model, effort], ['seeing', line.pick({ '0.2': 'low', '0.1': 'high' })])
    },
    control: {
      '0.2': { why: 'The effort is another.', given: { effort: 'max' }, mustFail: ['sent'] },
      '0.1': {
        why: "The adapter's own effort is another.",
        setup: { adapterConfig: { reasoningEffort: 'max' } },
        mustFail: ['sent'],
      },
    },
  }),

  defineContract({
    id: 'json-rpc/session-refusals',
    claim:
      'Session methods are refused before `initialize`, and with a missing id or path. `session/wait` opens no unknown session.',
    source,
    needs: ['sdk', 'sdk-resume', 'sdk-wait', 'sdk-working-directory'],
    scene,
    judge({ seen: { early, unsound }, check }) {
      const wordsOf = (answers: string[]): unknown[] =>
        answers.map((answer) => /not initialized|unknown SDK session|requires? a/.exec(answer)?.[0])
      check('early').equal(wordsOf(early), Array(3).fill('not initialized'))
      check('unsound').equal(wordsOf(unsound), [
        'unknown SDK session',
        'requires a',
        'requires a',
        'require a',
        'requires a',
      ])
    },
    control: { why: 'The session that is waited for exists.', given: { stranger: 'desk' }, mustFail: ['unsound'] },
  }),

  defineContract({
    id: 'json-rpc/prompt-images',
    claim: 'Images that a prompt carries as base64 reach the model, in order.',
    source,
    needs: ['sdk', 'sdk-images'],
    scene,
    judge({ seen: { shown }, check }) {
      check('sizes').equal(
        shown?.messages.flatMap(({ images = [] }: Data) => images.map(({ bytes }: Data) => bytes)),
        [72, 78],
      )
    },
    control: { why: 'The images change places.', given: { widths: [3, 1] }, mustFail: ['sizes'] },
  }),
]
