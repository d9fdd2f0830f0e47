import { callTool, fault, say } from 'dsh-kit/mock-llm'
import { mockHandlers } from 'dsh-kit/msw'
import { http, HttpResponse } from 'msw'
import { setupServer } from 'msw/node'
import OpenAI from 'openai'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { agent, ask, bodyOf, PATHS, post, WIRES } from './clients.ts'

const ORIGIN = 'http://model.invalid'
const server = setupServer(http.all('*', () => HttpResponse.text('another handler', { status: 418 })))
beforeAll(() => server.listen())
afterEach(() => server.resetHandlers())
afterAll(() => server.close())

function use(options) {
  const model = mockHandlers(options)
  server.use(...model.handlers)
  return model
}

describe.each(WIRES)('on %s', (wire) => {
  const send = () => post(ORIGIN + PATHS[wire], bodyOf(wire, 'go', { stream: true }))

  test('the SDK plays a script with no socket, streamed and whole', async () => {
    const model = use({
      script: [fault('rate_limit', { retryAfterMs: 1 }), callTool('read'), say('done', { delayMs: 1 })],
    })
    const one = agent(ORIGIN, wire, { maxRetries: 1 })
    expect([await one.next('go', { stream: false }), await one.next()]).toEqual(['read', 'done'])
    expect(model.requests.map(({ status }) => status)).toEqual([429, 200, 200])
    model.assertDone()
  })

  test('resets and hangs are played', async () => {
    use({ script: [fault('connection_reset'), fault('partial_disconnect'), say('so far', { hang: true }), 'end'] })
    await expect(send()).rejects.toThrow(TypeError)
    await expect((await send()).text()).rejects.toThrow(TypeError)
    const reader = (await send()).body.getReader()
    expect(Buffer.from((await reader.read()).value).toString()).toContain('so far')
    const later = reader.read().then(
      () => 'ended',
      () => 'ended',
    )
    expect(await Promise.race([later, send().then((response) => response.text())])).toContain('"end"')
    void reader.cancel()
  })

  test('strict rules and the key apply', async () => {
    use({ script: ['hi'], apiKey: 'test-key' })
    await expect(ask(ORIGIN, wire, [])).rejects.toMatchObject({ status: 400 })
    await expect(ask(ORIGIN, wire, 'go', { apiKey: 'no' })).rejects.toMatchObject({ status: 401 })
  })
})

test('other routes and origins pass to the next handler', async () => {
  use({ script: ['hi'], origin: ORIGIN })
  expect((await post(`${ORIGIN}/v1/embeddings`, {})).status).toBe(418)
  expect((await post(`http://other.invalid${PATHS.chat}`, {})).status).toBe(418)
  expect(await (await fetch(`${ORIGIN}/journal`)).json()).toEqual({ dropped: 0, requests: [] })
})

test("with no origin, /models is answered only for a model's client", async () => {
  use()
  expect((await new OpenAI({ baseURL: ORIGIN, apiKey: 'k' }).models.list()).data).not.toHaveLength(0)
  expect((await fetch(`${ORIGIN}/models`)).status).toBe(418)
})
