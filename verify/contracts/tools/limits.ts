import { existsSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { callTool, defineContract, defineScene, type Run } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { modeOf } from '../../support/core/modes.ts'
import { disable, insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { logged, offered, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/core/tools/README.md'
const plugins = insert(pluginRow('tools/bulk'), markersRow('look', 'spare'))
const dump = (length: number): Reply => callTool('dump', { text: String(length) })
const look = (text: string): Reply => callTool('look', { text })
const todos = (...contents: string[]): Reply =>
  callTool('todo_write', { todos: contents.map((content) => ({ content, status: 'pending' })) })

const scene = defineScene({
  setup: {
    profile: 'bare',
    rows: ['spill-local', 'spill-policy', 'repeat-tool-reminder', 'tool-todo'],
    patches: [plugins],
  },
  given: {
    sizes: thenDone(...[49_984, 49_985, 50_000, 50_001].map(dump)),
    huge: thenDone(dump(200_000)),
    crowd: thenDone({ calls: Array.from({ length: 12 }, (_, place) => ({ tool: 'crowd', input: { place } })) }),
    looping: thenDone(look('a'), look('a'), ...Array(5).fill(look('b'))),
    twin: thenDone(callTool('register', { text: 'look' }), look('after')),
    restricted: thenDone(callTool('give_up', { text: 'spare' }), callTool('spare')),
    planning: thenDone(todos('Pack', 'Go'), todos('Go', 'Go')),
  },
  async play({ dsh, given }) {
    const runs = await sessionEach(dsh, given)
    const path = /stored at: (\S+)\. /.exec(toldModel(runs.huge)[0] ?? '')?.[1] ?? ''
    const stored = existsSync(path) ? readFileSync(path, 'utf8') : undefined
    return { ...runs, spilt: { length: stored?.length, modes: stored && [path, dirname(path)].map(modeOf) } }
  },
})

/** The steps whose request ends with a reminder. */
const remindedAt = ({ requests }: Run): number[] =>
  requests.flatMap(({ messages }, step) =>
    /^(?:You are repeating|Repeated tool call)/.test(messages.at(-1)?.text ?? '') ? step : [],
  )

export default [
  defineContract({
    id: 'tools/long-result-limit',
    claim: {
      '0.2':
        'A result reaches the model whole up to 12,500 estimated tokens, which is 49,984 characters, and is cut beyond that.',
      '0.1': 'A result reaches the model whole up to 50,000 bytes, and is cut beyond that.',
    },
    source: 'packages/spill/spill-policy/README.md',
    scene,
    judge({ seen: { sizes }, check, line }) {
      const whole = toldModel(sizes).flatMap((text) => (/^HEADx+TAIL$/.test(text) ? text.length : []))
      check('whole').equal(whole, line.pick({ '0.2': [49_984], '0.1': [49_984, 49_985, 50_000] }))
    },
    control: {
      why: 'The row that cuts results is off.',
      setup: { patches: [plugins, disable('spill-policy')] },
      mustFail: ['whole'],
    },
  }),

  defineContract({
    id: 'tools/long-result-stored',
    claim:
      'Of a long result the model gets both ends and a path. The whole is in that file, which only its owner can read.',
    source: 'packages/spill/spill-local/README.md',
    scene,
    judge({ seen: { huge, spilt }, check }) {
      const [told = ''] = toldModel(huge)
      check('told').equal([told.match(/HEAD|TAIL/g), told.length <= 50_000], [['HEAD', 'TAIL'], true])
      check('stored').equal(spilt, { length: 200_000, modes: ['600', '700'] })
    },
    control: {
      why: 'The row that cuts results is off.',
      setup: { patches: [plugins, disable('spill-policy')] },
      mustFail: ['told', 'stored'],
    },
  }),

  defineContract({
    id: 'tools/parallel-limit',
    claim: 'Of twelve concurrency-safe calls in one reply, ten run at once, and all twelve are answered.',
    source: 'packages/core/agent-loop/README.md',
    scene,
    judge({ seen: { crowd }, check }) {
      check('most-at-once').equal(Math.max(...toldModel(crowd).map(Number)), 10)
      check('answered').equal(toldModel(crowd).length, 12)
    },
    control: {
      why: 'The row `agent-loop` allows three.',
      setup: { patches: [plugins, [{ id: 'agent-loop', config: { agents: [], maxParallelToolCalls: 3 } }]] },
      mustFail: ['most-at-once'],
    },
  }),

  defineContract({
    id: 'tools/repeat-reminder',
    claim: 'The model is reminded after the third and the fifth identical call in a row. Each call still runs.',
    source: 'packages/guard/repeat-tool-reminder/README.md',
    scene,
    judge({ seen: { looping }, check }) {
      check('after-calls').equal(remindedAt(looping), [5, 7])
      check('ran').equal(toldModel(looping), Array(7).fill('look ran'))
    },
    control: {
      why: 'The calls all differ.',
      given: { looping: thenDone(...'abcdefg'.split('').map(look)) },
      mustFail: ['after-calls'],
    },
  }),

  defineContract({
    id: 'tools/name-is-taken',
    claim: 'Registering a tool under a name that is taken throws, and the first tool stays.',
    source,
    scene,
    judge({ seen: { twin }, check }) {
      check('refused').matches(toldModel(twin)[0], /^Error: tool "look" is already registered/)
      check('first-stays').equal(toldModel(twin)[1], 'look ran')
    },
    control: {
      why: 'The name is free.',
      given: { twin: thenDone(callTool('register', { text: 'other' })) },
      mustFail: ['refused'],
    },
  }),

  defineContract({
    id: 'tools/restrict',
    claim: "`agent.ctx.tools.restrict` takes a tool from that session's requests and calls, and from no other session.",
    source,
    scene,
    judge({ seen: { restricted, planning, notes }, check }) {
      check('offered').equal(
        [...restricted.requests, planning.requests[0]].map((request) => offered(request)?.includes('spare')),
        [true, false, false, true],
      )
      check('call').equal([restricted.calls[1]?.code, notes('spare')], ['UNKNOWN_TOOL', []])
    },
    control: {
      why: 'Another tool is restricted.',
      given: { restricted: thenDone(callTool('give_up', { text: 'look' }), callTool('spare')) },
      mustFail: ['offered', 'call'],
    },
  }),

  defineContract({
    id: 'tools/todo-list',
    claim: '`todo_write` logs the whole list; one with the same item twice is refused, and logs nothing.',
    source: 'packages/todo/tool-todo/README.md',
    scene,
    judge({ seen: { planning }, check }) {
      check('logged').equal(logged(planning, 'todo/write', 'todos'), [
        ['Pack', 'Go'].map((content) => ({ content, status: 'pending' })),
      ])
      check('refused').matches(toldModel(planning)[1], /^Error: .*duplicate content "Go"/)
    },
    control: {
      why: 'Both lists are sound.',
      given: { planning: thenDone(todos('Pack', 'Go'), todos('Go')) },
      mustFail: ['logged', 'refused'],
    },
  }),
]
