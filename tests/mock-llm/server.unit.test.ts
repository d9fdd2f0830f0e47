import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { startMock } from 'dsh-kit/mock-llm'
import { expect, test } from 'vitest'
import { LIMITS } from '../../files/limits.ts'
import { scratch } from '../support/cli.ts'
import { ask, bodyOf, PATHS, post, WIRES } from './clients.ts'

const journalOf = async (mock) => (await fetch(`${mock.url}/journal`)).json()

test.each(WIRES)('%s: the key may come as x-api-key or as a bearer token', async (wire) => {
  await using mock = await startMock({ apiKey: 'right', script: ['in'] })
  const status = async (headers) => (await post(mock.url + PATHS[wire], bodyOf(wire, 'go'), headers)).status
  for (const wrong of [{}, { 'x-api-key': 'no' }, { authorization: 'Bearer no' }]) expect(await status(wrong)).toBe(401)
  expect(mock.unusedSteps()).toHaveLength(1)
  for (const right of [{ 'x-api-key': 'right' }, { authorization: 'Bearer right' }])
    expect(await status(right)).toBe(200)
})

test('bad requests are named, and the server carries on', async () => {
  await using mock = await startMock({ script: ['still here'] })
  const refusal = async (pending) => {
    const response = await pending
    return `${response.status} ${(await response.json()).error.message}`
  }
  const url = mock.url + PATHS.chat
  const tooBig = Buffer.alloc(LIMITS.requestBodyBytes + 1)
  const unsized = { method: 'POST', body: new Blob([tooBig]).stream(), duplex: 'half' }
  expect(await refusal(post(url, '{"a":'))).toMatch(/^400 .*not valid JSON/)
  expect(await refusal(post(`${mock.url}/v1/embeddings`, {}))).toMatch(/^404 .*\/v1\/messages.*\/chat\/completions/)
  expect(await refusal(fetch(url))).toMatch(/^405 /)
  expect(await refusal(fetch(url, { method: 'POST', body: tooBig }))).toMatch(/^413 .*32 MiB/)
  expect(await refusal(fetch(url, unsized))).toMatch(/^413 /)
  expect((await ask(mock.url, 'chat', 'go')).text).toBe('still here')
})

test('a client may hang up while it sends, and while it reads', async () => {
  await using mock = await startMock({ script: ({ user }) => ({ text: user, delayMs: user === 'slow' ? 60_000 : 0 }) })
  const half = request(mock.url + PATHS.chat, { method: 'POST', headers: { 'content-length': 100 } })
  half.write('{', () => half.destroy())
  await once(half, 'error')
  await (await post(mock.url + PATHS.chat, bodyOf('chat', 'slow', { stream: true }))).body.cancel()
  expect((await ask(mock.url, 'chat', 'still here')).text).toBe('still here')
  expect(mock.problems).toEqual([])
})

test('it listens on loopback, names a taken port, and may be closed twice', async () => {
  await using mock = await startMock()
  const { hostname, port } = new URL(mock.url)
  expect([hostname, mock.baseURL]).toEqual(['127.0.0.1', `${mock.url}/v1`])
  await expect(startMock({ port: Number(port) })).rejects.toThrow(`port ${port} on 127.0.0.1 is already in use`)
  await mock.close()
})

test('the journal is bounded and says what it dropped; listeners and the file miss nothing', async () => {
  using dir = scratch()
  await using mock = await startMock({ script: ['hi'], journalLimit: 2, journalFile: dir.at('new/log.jsonl') })
  const heard = []
  const stop = mock.onRequest(({ user }) => heard.push(user))
  for (const task of ['a', 'b', 'c']) await ask(mock.url, 'chat', task)
  stop()
  await ask(mock.url, 'messages', 'd')

  const kept = [
    { number: 3, user: 'c', step: 'replies[0]', status: 200 },
    { number: 4, wire: 'messages' },
  ]
  expect(mock).toMatchObject({ dropped: 2, requests: kept })
  expect(await journalOf(mock)).toMatchObject({ dropped: 2, requests: kept })
  expect(heard).toEqual(['a', 'b', 'c'])
  const lines = readFileSync(dir.at('new/log.jsonl'), 'utf8').trimEnd().split('\n')
  expect(lines.map((line) => JSON.parse(line).user)).toEqual(['a', 'b', 'c', 'd'])
})

test('no credential is stored, served or logged', async () => {
  using dir = scratch()
  const lines = []
  const key = 'the-real-credential'
  await using mock = await startMock({ journalFile: dir.at('log'), log: (line) => lines.push(line) })
  const headers = { authorization: `Bearer ${key}`, 'x-api-key': key, cookie: key, 'x-goog-api-key': key }
  await post(`${mock.url}/v1/messages?key=${key}`, { ...bodyOf('messages', 'go'), api_key: key }, headers)
  expect(JSON.stringify(mock.requests)).not.toContain(key)

  await post(mock.url + PATHS.chat, bodyOf('chat', `${'x'.repeat(45)} ${key}`), headers)
  await post(mock.url + PATHS.chat, key, headers)
  const everything = JSON.stringify([await journalOf(mock), readFileSync(dir.at('log'), 'utf8'), lines, mock.problems])
  expect(lines).toHaveLength(3)
  expect(everything).toContain('x <redacted>')
  expect(everything).not.toContain('the-real')
})

test('a request that is too deep to write out does not spoil the journal', async () => {
  await using mock = await startMock({ script: ['hi'] })
  const deep = `{"model":"m","messages":[{"role":"user","content":"go"}],"x":${'['.repeat(1e5)}${']'.repeat(1e5)}}`
  expect((await post(mock.url + PATHS.chat, deep)).status).toBe(200)
  await ask(mock.url, 'chat', 'plain')
  expect((await journalOf(mock)).requests).toMatchObject([{ number: 1 }, { user: 'plain' }])
})

test('the redact option sees text before it is cut, and numbers too', async () => {
  const secret = `LEAK${'x'.repeat(700)}`
  const lines = []
  const redact = (text) => text.replaceAll(secret, 'hidden').replace('918273645', 'hidden')
  await using mock = await startMock({
    script: { rules: [{ when: { user: 'other' }, replies: [secret] }] },
    redact,
    log: (line) => lines.push(line),
  })
  await post(mock.url + PATHS.chat, bodyOf('chat', secret, { seed: 918273645 }))
  for (const output of [await journalOf(mock), lines, mock.problems, mock.unusedSteps()]) {
    expect(JSON.stringify(output)).toContain('hidden')
    expect(JSON.stringify(output)).not.toMatch(/LEAK|918273645/)
  }
})
