import { callTool, fault, startMock } from 'dsh-kit/mock-llm'
import { describe, expect, test } from 'vitest'
import { agent, ask, bodyOf, post, resultsOf, user, WIRES } from './clients.ts'

const CONTEXT = 'Current runtime context. This snapshot supersedes earlier runtime-context snapshots.'
const CASES = WIRES.flatMap((wire) => [true, false].map((header) => ({ wire, header })))

describe.each(CASES)('$wire, session header $header', ({ wire, header }) => {
  const as = (name) => (header ? { session: name } : {})

  test('parallel agents with the same task each get every step, faults too', async () => {
    await using mock = await startMock({
      script: [callTool('a'), fault('server_error', { retryAfterMs: 1 }), callTool('b'), 'end'],
    })
    const play = async (_, index) => {
      const one = agent(mock.url, wire, { ...as(`s${index}`), maxRetries: 1 })
      return [await one.next('same task'), await one.next(), await one.next()]
    }
    expect(await Promise.all(Array.from({ length: 8 }, play))).toEqual(
      Array.from({ length: 8 }, () => ['a', 'b', 'end']),
    )
    expect(mock.requests.filter(({ status }) => status === 500)).toHaveLength(8)
  })

  test('the same request gets the same reply, but moves on after a fault', async () => {
    await using mock = await startMock({ script: [fault('auth_error'), { status: 402 }, 'one', 'two'] })
    const again = () =>
      ask(mock.url, wire, 'go', as('s')).then(
        ({ text }) => text,
        ({ status }) => status,
      )
    expect([await again(), await again(), await again(), await again()]).toEqual([401, 402, 'one', 'one'])
  })

  test('the count carries on when the system prompt and the tools change', async () => {
    await using mock = await startMock({ script: ['one', 'two'] })
    const one = agent(mock.url, wire, as('s'))
    await one.next('go', { system: 'first' })
    expect(await one.next('more', { system: 'second', tools: ['new'] })).toBe('two')
  })

  test('a prompt after a failed turn carries on, and is the task', async () => {
    const rules = [{ when: { user: 'first' }, replies: [fault('auth_error'), 'stale'] }]
    await using mock = await startMock({ script: { rules, replies: ['fresh'] } })
    const one = agent(mock.url, wire, as('s'))
    await expect(one.next(['first', CONTEXT])).rejects.toMatchObject({ status: 401 })
    expect(await one.next('second')).toBe('fresh')
    expect(mock.requests[1]).toMatchObject({ user: 'second', conversation: mock.requests[0].conversation })
  })

  test("a rule finds the task behind DSH's messages and a plugin's", async () => {
    const rules = [{ when: { user: '/^the task$/' }, replies: [callTool('a'), callTool('b'), 'end'] }]
    await using mock = await startMock({ script: { rules } })
    const one = agent(mock.url, wire, as('s'))
    expect(await one.next(['the task', '<system-reminder>\nInstructions', CONTEXT, 'from a hook'])).toBe('a')
    expect([await one.next(CONTEXT), await one.next('from a hook')]).toEqual(['b', 'end'])
    expect(mock.requests.slice(0, 2)).toMatchObject([{ user: 'the task' }, { user: 'the task' }])
  })

  test('a result that is shortened after an overflow does not play the overflow again', async () => {
    await using mock = await startMock({ script: [callTool('a'), fault('context_overflow'), 'end'] })
    const call = await ask(mock.url, wire, 'go', as('s'))
    const answer = (text) => ask(mock.url, wire, [user('go'), call, ...resultsOf(call, text)], as('s'))
    await expect(answer('a long result')).rejects.toMatchObject({ status: 400 })
    expect((await answer('short')).text).toBe('end')
  })
})

test('without a header, the API key and the URL prefix keep the same request apart', async () => {
  await using mock = await startMock({ script: [fault('auth_error'), 'ok'] })
  const callers = [
    [mock.url, 'a'],
    [mock.url, 'b'],
    [`${mock.url}/agent-2`, 'a'],
  ]
  for (const [url, apiKey] of callers)
    await expect(ask(url, 'chat', 'go', { apiKey })).rejects.toMatchObject({ status: 401 })
  for (const [url, apiKey] of callers) expect((await ask(url, 'chat', 'go', { apiKey })).text).toBe('ok')
})

test("a request that only adds DSH's context to another agent's is a conversation of its own", async () => {
  await using mock = await startMock({ script: ['one', 'two'] })
  await ask(mock.url, 'messages', 'go')
  expect((await ask(mock.url, 'messages', [user('go'), user(CONTEXT)])).text).toBe('one')
})

test('user messages merged into the blocks of one are told apart', async () => {
  await using mock = await startMock({ script: [fault('auth_error'), 'two'] })
  const send = (...texts) =>
    post(`${mock.url}/v1/messages`, {
      ...bodyOf('messages', []),
      messages: [{ role: 'user', content: texts.map((text) => ({ type: 'text', text })) }],
    })
  await send('first', CONTEXT)
  await send('first', CONTEXT, 'second')
  expect(mock.requests).toMatchObject([{ user: 'first' }, { user: 'second', step: 'replies[1]' }])
})

test('side requests use up no step; their replies and the classifier can be replaced', async () => {
  const classify = ({ model }) => (model === 'small' ? 'title' : 'turn')
  await using mock = await startMock({ classify, script: { replies: ['one'], side: { title: 'My title' } } })
  expect((await ask(mock.url, 'chat', 'go', { model: 'small', session: 's' })).text).toBe('My title')
  expect((await ask(mock.url, 'chat', 'go', { system: 'Create a concise title', session: 's' })).text).toBe('one')
})

test('a sequence is one queue in arrival order', async () => {
  await using mock = await startMock({ sequence: { replies: ['one', 'two', 'three'], repeatLast: true } })
  const texts = []
  for (const session of ['a', 'b', 'b', 'c']) texts.push((await ask(mock.url, 'chat', 'go', { session })).text)
  expect(texts).toEqual(['one', 'two', 'three', 'three'])
})

test('with no header and no call id left, the summary leads each conversation back to its place', async () => {
  await using mock = await startMock({ script: ['one', 'two', 'three'] })
  const [ahead, behind] = [agent(mock.url, 'messages'), agent(mock.url, 'messages')]
  await ahead.next('a')
  await ahead.next('more')
  await behind.next('b')
  const order = user('You are now acting as a compaction engine')
  const summarise = async ({ history }) => (await ask(mock.url, 'messages', [...history.slice(0, 2), order])).text
  const goOn = async (summary) => {
    const blocks = [
      'This is an automatically generated checkpoint.\n\n<compacted-summary>',
      summary,
      '</compacted-summary>',
      'go on',
    ]
    await post(
      `${mock.url}/v1/messages`,
      {
        ...bodyOf('messages', []),
        messages: [{ role: 'user', content: blocks.map((text) => ({ type: 'text', text })) }],
      },
      { 'x-api-key': 'test-key' },
    )
    return mock.requests.at(-1)
  }
  const summaries = [await summarise(ahead), await summarise(behind)]
  expect(await goOn(summaries[0])).toMatchObject({ step: 'replies[2]', user: 'go on' })
  expect(await goOn(summaries[1])).toMatchObject({ step: 'replies[1]', user: 'go on' })
})
