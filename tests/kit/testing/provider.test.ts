import { expect, test } from 'vitest'
import { fileOf, testFiles } from './scenario-run.ts'

const PROVIDER = `import { LlmAdapter } from '@deepseek-ai/dsh-llm'
class Echo extends LlmAdapter {
  async *stream({ model }) {
    const body = JSON.stringify({ model, messages: [{ role: 'user', content: 'Go.' }] })
    const headers = { 'content-type': 'application/json', authorization: 'Bearer none' }
    const response = await fetch('https://llm.example.test/v1/chat/completions', { method: 'POST', headers, body })
    const text = 'Echo: ' + (await response.json()).choices[0].message.content
    yield { type: 'block-start', index: 0, blockType: 'text' }
    yield { type: 'block-end', index: 0, block: { type: 'text', text } }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
  async listModels(provider) { return [{ provider, id: 'echo-1', name: 'Echo' }] }
}
export const inject = ['llm']
export const apply = (ctx) => void ctx.llm.registerAdapter(['echo'], new Echo())`

test("a turn goes through a plugin's own provider, whose fixed address a stub hands to the model", async () => {
  const shared = {
    dsh: '0.2.1-rc.2',
    plugins: ['./echo.js'],
    model: ['Ahoy.'],
    expect: { final: 'Echo: Ahoy.' },
  }
  const http = [{ url: 'https://llm.example.test/*', model: true }]
  const scenarios = { through: { provider: { id: 'echo', model: 'echo-1' }, http }, past: {} }
  const run = await testFiles({ 'echo.js': PROVIDER, 'echo.dsh.yaml': fileOf(shared, scenarios) })

  expect(run.result('through').status, run.all).toBe('pass')
  expect(run.failures('past').final.observed).toBe('"Ahoy."')
})
