import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { logTrial as trial } from './boot.ts'

const source = 'packages/core/session/README.md'

export default [
  trial({
    id: 'session/header-fields',
    claim:
      "A session's header has the date, folder, parent, origin, depth and preset that it was given, and refuses each of the wrong type.",
    source,
    given: { wrong: 0.5 as unknown },
    act: actInside(async ({ services, outcome }, { wrong }) => {
      const { sessions }: Data = services
      const meta = {
        createdAt: 0,
        cwd: '/harbour',
        parentSession: 'root',
        origin: 'subagent',
        delegationDepth: 2,
        agentPreset: 'minimal',
      }
      const { header } = sessions.prepare(undefined, { meta })
      const refused = []
      for (const key of Object.keys(meta))
        refused.push(await outcome(() => sessions.prepare(undefined, { meta: { [key]: wrong } }), new RegExp(key)))
      return { kept: Object.keys(meta).map((key) => header[key]), refused }
    }),
    expected: {
      kept: [0, '/harbour', 'root', 'subagent', 2, 'minimal'],
      refused: ['createdAt', 'cwd', 'parentSession', 'origin', 'delegationDepth', 'agentPreset'],
    },
    control: { why: 'The number is whole.', given: { wrong: 1 }, mustFail: ['refused'] },
  }),

  trial({
    id: 'session/seed-rules',
    claim:
      'No session is made from events with a bad envelope, a message that lacks its id, role, source or content, or a request that names no model.',
    source,
    given: { isFlawed: true },
    act: actInside(async ({ services, agent, outcome }, { isFlawed }) => {
      const { sessions }: Data = services
      const [route, at] = [
        { provider: 'p', model: 'm' },
        { turn: 1, step: 1 },
      ]
      const said = { id: 'a', role: 'user', source: { kind: 'user' }, content: [] }
      const told =
        agent.session.header.version > 3
          ? { role: 'tool', toolCallId: 'call' }
          : { content: [{ type: 'tool-result', toolCallId: 'call', content: [] }] }
      const shown = (type: string, data: object): object => ({ type, data, surfaceOp: 'append' })
      const makers: Record<string, (change: object) => object> = {
        event: (change) => ({ type: 'todo/write', data: { todos: [] }, ...change }),
        task: (change) => shown('user/message', { ...said, ...change }),
        reply: (change) =>
          shown('assistant/message', {
            ...at,
            stream: [],
            message: { ...said, role: 'assistant', source: { kind: 'model', ...route }, ...change },
          }),
        result: (change) =>
          shown('tool/result', {
            ...at,
            message: { ...said, source: { kind: 'tool', callId: 'call' }, ...told, ...change },
          }),
        request: (change) => ({
          type: 'request/header',
          data: { reason: 'initial', header: { config: route, ...change } },
        }),
      }
      const flaws: Record<string, object[]> = {
        event: [{ type: 1 }, { time: 0.5 }, { ignorable: false }, { surfaceOp: 'append' }, { sourceEventSeqs: [0] }],
        task: [{ id: '' }, { role: 'assistant' }, { source: { kind: '' } }, { source: null }, { content: 'a' }],
        reply: [
          { role: 'user' },
          ...[{ kind: 'user' }, { provider: '' }, { model: '' }].map((one) => ({
            source: { kind: 'model', ...route, ...one },
          })),
        ],
        result: [{ kind: 'user' }, { callId: 'other' }].map((one) => ({
          source: { kind: 'tool', callId: 'call', ...one },
        })),
        request: [
          ...[{ model: '' }, { reasoningEffort: '' }].map((one) => ({ config: { ...route, ...one } })),
          ...[{ teapot: true }, { maxTokens: false }, { maxTokens: true }, { reasoningEffort: true }].map(
            (adapterDefaults) => ({ adapterDefaults }),
          ),
        ],
      }
      const accepted = []
      for (const [name, make] of Object.entries(makers))
        for (const change of [{}, ...(flaws[name] ?? [])]) {
          const seed = [{ seq: 0, time: 1, ...make(isFlawed ? change : {}) }]
          if ((await outcome(() => sessions.prepare(undefined, { seed }))) === 'ok')
            accepted.push(`${name} ${JSON.stringify(change)}`)
        }
      return { accepted }
    }),
    expected: { accepted: ['event {}', 'task {}', 'reply {}', 'result {}', 'request {}'] },
    control: { why: 'The events are sound.', given: { isFlawed: false }, mustFail: ['accepted'] },
  }),

  trial({
    id: 'session/result-rewrite',
    claim:
      "A tool's result can be replaced only by itself with other content, and not its call, step, error or card. An empty reply is not shown to the model.",
    source,
    given: { words: 'Short.' },
    act: actInside(async ({ services, outcome }, { words }) => {
      const session: Data = services.sessions.prepare()
      const isFlat = session.header.version > 3
      const result = (text: string, callId = 'call'): object => {
        const content = [{ type: 'text', text }]
        const body = isFlat
          ? { role: 'tool', toolCallId: callId, content, isError: true }
          : { role: 'user', content: [{ type: 'tool-result', toolCallId: callId, content }] }
        return {
          turn: 1,
          step: 1,
          meta: { lines: [1, 2] },
          message: { id: 'result', source: { kind: 'tool', callId }, ...body },
        }
      }
      const append = { surfaceOp: 'append' }
      session.append('user/message', { id: 'task', role: 'user', source: { kind: 'user' }, content: [] }, append)
      session.append('tool/result', result('Long.'), append)
      const message = {
        id: 'empty',
        role: 'assistant',
        source: { kind: 'model', provider: 'p', model: 'm' },
        content: [],
      }
      session.append('assistant/message', { turn: 1, step: 1, stream: [], message }, append)
      const replace = (data: object, ...seqs: number[]): Promise<string> => {
        const range = isFlat ? { startSeq: seqs[0], endSeq: seqs.at(-1) } : { start: seqs[0], end: seqs.at(-1) }
        const placing = { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs: seqs }
        return outcome(() => session.append('tool/result', data, placing), /exactly one|must target|only content/)
      }
      const refused = [
        await replace(result(''), 0),
        await replace(result(''), 0, 1),
        await replace(result('', 'other'), 1),
      ]
      for (const change of [
        { step: 2 },
        { error: { name: 'Error', code: 'FOG' } },
        { meta: { lines: [1, 2, 3] } },
        { meta: { lines: [1, 3] } },
      ])
        refused.push(await replace({ ...result(''), ...change }, 1))
      await replace(result(words), 1)
      const shown = session.deriveMessages()
      return {
        refused,
        shown: shown.map(({ id }: Data) => id),
        text: /"text":"(.*?)"/.exec(JSON.stringify(shown))?.[1],
      }
    }),
    expected: {
      refused: ['must target', 'exactly one', ...Array(5).fill('only content')],
      shown: ['task', 'result'],
      text: 'Short.',
    },
    control: { why: 'The content is another.', given: { words: 'Brief.' }, mustFail: ['text'] },
  }),

  trial({
    id: 'session/prompt-stays-first',
    claim:
      'Only a system message replaces the system prompt, and an event is not logged if it is in the wrong role, or has an error without being one.',
    source,
    needs: ['tool-history'],
    given: { isError: false },
    act: actInside(async ({ services, outcome }, { isError }) => {
      const session: Data = services.sessions.prepare()
      const words = /system prompt|developer role|isError|must omit|must not be empty|cannot carry|requires headerSeq/
      const log = (type: string, data: object, placing: object = { surfaceOp: 'append' }): Promise<string> =>
        outcome(() => session.append(type, data, placing), words)
      const over = (...seqs: number[]): object => ({
        surfaceOp: { op: 'replace', startSeq: 0, endSeq: seqs.at(-1) },
        sourceEventSeqs: seqs,
      })
      const task = { id: 'task', role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: 'a' }] }
      const prompt = { message: { ...task, id: 'prompt', role: 'system', source: { kind: 'system-prompt' } } }
      const added = [{ type: 'tool-addition', toolName: 'look' }]
      await log('system/message', prompt)
      await log('user/message', task)
      const outcomes = [
        await log('user/message', task, over(0)),
        await log('system/message', prompt, over(0, 1)),
        await log('user/message', { ...task, role: 'developer' }),
        await log('user/message', { ...task, content: added }),
        await log('developer/message', { message: { ...task, role: 'developer', content: added } }),
        await log('tool/result', {
          message: { ...task, role: 'tool', isError },
          error: { name: 'Error', code: 'FOG' },
        }),
        await log('user/message', task, { surfaceOp: 'append', sourceEventSeqs: [] }),
        await log(
          'assistant/message',
          { message: { ...task, role: 'assistant' } },
          { surfaceOp: 'append', sourceEventSeqs: [0] },
        ),
      ]
      for (const header of [{ system: 'a' }, { tools: [] }, { adapterDefaults: {} }])
        outcomes.push(await log('request/header', { header }, {}))
      return { outcomes, replaced: await log('system/message', prompt, over(0)), shown: session.surface.nodes }
    }),
    expected: {
      outcomes: [
        'system prompt',
        'system prompt',
        'developer role',
        'developer role',
        'requires headerSeq',
        'isError',
        'must not be empty',
        'cannot carry',
        ...Array(3).fill('must omit'),
      ],
      replaced: 'ok',
      shown: [2, 1],
    },
    control: { why: 'The result is an error.', given: { isError: true }, mustFail: ['outcomes', 'shown'] },
  }),
]
