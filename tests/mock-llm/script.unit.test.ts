import { callTool, fault, say, startMock } from 'dsh-kit/mock-llm'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { Endpoint } from '../../mock-llm/endpoint.ts'
import { loadScript } from '../../mock-llm/script/load.ts'
import { isFoundWithin } from '../../mock-llm/script/patterns.ts'
import { scriptSchema } from '../../mock-llm/script/schema.ts'
import { scratch } from '../support/cli.ts'
import { agent, ask, bodyOf, PATHS, resultsOf, user, WIRES } from './clients.ts'

describe.each(WIRES)('on %s', (wire) => {
  const call = { role: 'assistant', calls: [{ id: 'c', tool: 'read', input: {} }] }
  const withResult = (text) => [user('go'), call, ...resultsOf(call, text)]

  test.each([
    [{ user: 'weather' }, ['the weather today'], ['the Weather']],
    [{ user: '/^WEATHER/i' }, ['weather today'], ['the weather']],
    [{ user: /a/g }, ['a'], ['b']],
    [{ user: '/tmp/file' }, ['open /tmp/file'], ['open tmp']],
    [{ system: 'pirate' }, ['go', { system: 'Be a pirate.' }], ['pirate']],
    [{ tools: ['read', '/^wr/'] }, ['go', { tools: ['write', 'read'] }], ['go', { tools: ['write', 'reader'] }]],
    [{ tools: [] }, ['go'], ['go', { tools: ['read'] }]],
    [{ lastResult: 'denied' }, [withResult('access denied')], [withResult('fine')]],
    [{ model: 'fast' }, ['go', { model: 'fast' }], ['go', { model: 'faster' }]],
    [{ session: 's1' }, ['go', { session: 's1' }], ['go', { session: 's10' }]],
    [{ user: 'a', model: 'm' }, ['a', { model: 'm' }], ['a']],
  ])('a rule matches on %o', async (when, hit, miss) => {
    await using mock = await startMock({ script: { rules: [{ when, replies: ['rule'] }], replies: ['plain'] } })
    expect((await ask(mock.url, wire, ...miss)).text).toBe('plain')
    expect((await ask(mock.url, wire, ...hit)).text).toBe('rule')
  })

  test('a miss is not retried, and shows the request and the nearest rules', async () => {
    const rules = [
      { name: 'far', when: { user: 'x', model: 'y' }, replies: ['no'] },
      { name: 'near', when: { user: 'weather', tools: 'forecast' }, replies: ['no'] },
    ]
    await using mock = await startMock({ script: { rules } })
    const error = await ask(mock.url, wire, 'the weather', { maxRetries: 3, tools: ['read'] }).catch((caught) => caught)
    expect(error.status).toBe(400)
    expect(mock.requests).toHaveLength(1)
    expect(mock.problems).toEqual([(error.error.error ?? error.error).message])
    expect(mock.problems[0]).toMatch(
      /tools: read\n {2}user: "the weather"\n {2}rule "near" does not match on tools: forecast\n.*"far"/,
    )
  })
})

test('a rule that is used up gives way to the next that matches', async () => {
  const rules = [
    { when: { user: 'go' }, replies: [callTool('read')] },
    { when: { lastResult: 'ok' }, replies: ['read it'] },
  ]
  await using mock = await startMock({ script: { rules, replies: ['plain'] } })
  const one = agent(mock.url, 'chat')
  expect([await one.next('go'), await one.next(), await one.next('go on')]).toEqual(['read', 'read it', 'plain'])
  expect(mock.requests.map(({ step }) => step)).toEqual(['rules[0].replies[0]', 'rules[1].replies[0]', 'replies[0]'])
  mock.assertDone()
})

test("a conversation that keeps growing is stopped with its rule's name, unless the rule repeats", async () => {
  const rule = { name: 'looper', when: { user: 'go' }, replies: [callTool('read')] }
  await using mock = await startMock({ script: { rules: [rule] } })
  const one = agent(mock.url, 'messages')
  await one.next('go')
  await expect(one.next()).rejects.toThrow(/looper.*used up after 1 reply, and the conversation keeps growing/)
  mock.script({ rules: [{ ...rule, repeatLast: true }] })
  for (let count = 0; count < 30; count++) expect(await one.next()).toBe('read')
})

test('a bare function is stopped after 1,000 requests of one conversation', async () => {
  // With no socket, since a thousand requests take a second over one.
  const endpoint = new Endpoint({ script: () => 'again' })
  const mock = endpoint.expose({})
  const http = { method: 'POST', path: PATHS.chat, headers: { 'x-deepseek-harness-session-id': 's' } }
  const send = (index) =>
    endpoint.respond({ ...http, body: Buffer.from(JSON.stringify(bodyOf('chat', `step ${index}`))) })
  for (let count = 0; count <= 1000; count++) await send(count)
  expect(mock.problems).toEqual([expect.stringMatching(/the reply function: used up after 1000 replies/)])
})

test('a reply function may wait; its request is in the journal meanwhile, and a repeat does not call it again', async () => {
  const gate = Promise.withResolvers()
  let called = 0
  await using mock = await startMock({
    script: [async (request) => say(`${await gate.promise} ${request.user} ${++called}`)],
  })
  const arrived = new Promise((resolve) => mock.onRequest(resolve))
  const replies = [ask(mock.url, 'chat', 'you'), ask(mock.url, 'chat', 'you')]
  expect(await arrived).toBe(mock.requests[0])
  expect(mock.requests[0].status).toBeUndefined()
  gate.resolve('hello')
  expect(await Promise.all(replies)).toMatchObject([{ text: 'hello you 1' }, { text: 'hello you 1' }])
})

test.each([
  [() => Promise.reject(new Error('boom')), 'replies[0] failed: boom'],
  [() => undefined, 'its result: expected an object'],
  [() => ({ txt: 'a' }), 'Did you mean "text"?'],
])('a reply function that fails is a problem (%#)', async (reply, text) => {
  await using mock = await startMock({ script: [reply] })
  await expect(ask(mock.url, 'chat', 'go')).rejects.toMatchObject({ status: 400 })
  expect(() => mock.assertDone()).toThrow(text)
})

test('unused steps are named, and a new script starts from its first step', async () => {
  await using mock = await startMock({ script: ['one', callTool('read'), fault('stall')] })
  const one = agent(mock.url, 'chat')
  await one.next('go')
  expect(mock.unusedSteps()).toEqual(['replies[1]: call read', 'replies[2]: fault stall'])
  expect(() => mock.assertDone()).toThrow('unused step replies[1]')
  mock.script(['anew'])
  expect((await ask(mock.url, 'chat', 'go')).text).toBe('anew')
  expect(mock.requests).toHaveLength(2)
})

test.each([
  [{ replys: [] }, 'script: unknown key "replys". Did you mean "replies"?'],
  [[{ fault: 'rate_limt' }], 'replies[0].fault: "rate_limt" is not allowed. Did you mean "rate_limit"?'],
  [[{ text: 'a', chunkSize: 0 }], 'replies[0].chunkSize: expected a whole number from 1'],
  [{ rules: [{ when: { user: '/(/' }, replies: ['a'] }] }, 'rules[0].when.user: Invalid regular expression'],
])('a bad script in code is refused: %j', async (script, message) => {
  await expect(startMock({ script })).rejects.toThrow(message)
})

describe('a script file', () => {
  test('reads the same with a BOM, CRLF, comments, anchors and numbers for text, or as a list or JSON', () => {
    using dir = scratch({
      '脚本 #1/a.yml': '\uFEFF# note\r\nreplies:\r\n  - &a { text: 1.10 }\r\n\r\n  - *a\r\n  - 42\r\n',
      'b.json': [{ text: '1.10' }, { text: '1.10' }, '42'],
    })
    expect(loadScript(dir.at('脚本 #1/a.yml'))).toEqual({ replies: [{ text: '1.10' }, { text: '1.10' }, '42'] })
    expect(loadScript(dir.at('b.json'))).toEqual(loadScript(dir.at('脚本 #1/a.yml')))
  })

  test.each([
    ['replies:\n  - text: a\n  - tol: read', /s\.yaml:3: .*"tol". Did you mean "tool"/],
    ['replies:\n  - fault: rate_limt', /s\.yaml:2: .*Did you mean "rate_limit"/],
    ['rules:\n  - when: { usr: a }\n    replies: [a]', /s\.yaml:2: .*Did you mean "user"/],
    ['rules:\n  - when:\n      user: /(/\n    replies: [a]', /s\.yaml:3: .*Invalid regular expression/],
    ['replies:\n  - input: {}', /s\.yaml:2: .*Add "tool"/],
    ['replies:\n  - { status: 500, text: a }', /s\.yaml:2: .*"message"/],
    ['replies:\n  - {}', /s\.yaml:2: .*the reply is empty/],
    ['# nothing', /s\.yaml:1: the script is empty/],
  ])('%j is refused with its place and cure', (text, message) => {
    using dir = scratch({ 's.yaml': text })
    expect(() => loadScript(dir.at('s.yaml'))).toThrow(message)
  })

  test('has a JSON Schema', () => {
    const schema = z.toJSONSchema(scriptSchema, { io: 'input' })
    expect(Object.keys(schema.properties)).toEqual(['rules', 'replies', 'repeatLast', 'side'])
  })
})

test('an expression that backtracks is given up', () => {
  expect(() => isFoundWithin(20, /^(a+)+$/, `${'a'.repeat(60)}!`)).toThrow('did not finish in 0.02 s')
})
