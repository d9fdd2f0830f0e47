import { readFileSync } from 'node:fs'
import { startMock } from 'dsh-kit/mock-llm'
import { expect, test, vi } from 'vitest'
import { ask, bodyOf, post } from '../mock-llm/clients.ts'
import { dshKit, scratch } from '../support/cli.ts'
import { dshKitHere } from '../support/in-process.ts'

/** Starts the command and waits until it is ready. */
async function serve(args, options) {
  const child = dshKit(['mock', ...args], options)
  let stdout = ''
  child.stdout.on('data', (chunk) => (stdout += chunk))
  await vi.waitFor(() => expect(stdout).toMatch(/"ready".*\n/), 60_000)
  const { baseURL } = JSON.parse(stdout.trimEnd().split('\n').at(-1))
  const stop = () => (child.kill('SIGTERM'), child)
  return { baseURL, url: new URL(baseURL).origin, stop, [Symbol.asyncDispose]: stop }
}

const SCRIPT = `
rules:
  - when: { user: /weather/ }
    replies: [{ fault: rate_limit, retryAfterMs: 1 }, { text: Sunny. }]
replies:
  - tool: word_count
    input: { path: notes.txt }
  - text: Done.
`

test('serves a script: one line on stdout, the variables and a line per request on stderr, and a journal', async () => {
  using dir = scratch({ 'script.yaml': SCRIPT })
  const secret = `sk-${'a1'.repeat(16)}`
  await using mock = await serve(['script.yaml', '--journal', 'log.jsonl'], { cwd: dir.path })
  expect((await ask(mock.url, 'messages', 'weather?', { maxRetries: 1 })).text).toBe('Sunny.')
  expect((await ask(mock.url, 'chat', `count\n${secret}`)).calls).toMatchObject([{ tool: 'word_count' }])

  const { stdout, stderr, exitCode } = await mock.stop()
  expect(stdout).toMatch(/^\{"type":"ready","baseURL":"http:\/\/127\.0\.0\.1:\d+\/v1"\}$/)
  expect(stderr).toContain(`export DEEPSEEK_BASE_URL=${mock.baseURL} DEEPSEEK_API_KEY=mock-key`)
  expect(stderr.split('\n').slice(-4)).toEqual([
    '#1 429 messages c1 rules[0].replies[0] rate_limit "weather?"',
    '#2 200 messages c1 rules[0].replies[1] "weather?"',
    '#3 200 chat c2 replies[0] "count\\n<redacted:key/sk>"',
    'unused step replies[1]: say "Done."',
  ])
  expect(exitCode).toBe(143)
  const journal = readFileSync(dir.at('log.jsonl'), 'utf8')
  expect(journal.trimEnd().split('\n')).toHaveLength(3)
  expect(journal).not.toContain(secret)
})

test.for([
  ['its own key, also once that was pasted', [], 'mock-key'],
  ['a made-up key', ['--api-key', 'made-up-key'], 'made-up-key'],
  ['no real-looking key', ['--api-key', `sk-${'a1'.repeat(16)}`], "'<redacted:key/sk>'"],
])('the lines to paste hold %s', async ([, flags, shown]) => {
  await using mock = await serve(flags, { env: { DEEPSEEK_API_KEY: 'mock-key' } })
  expect((await mock.stop()).stderr).toContain(`export OPENAI_BASE_URL=${mock.baseURL} OPENAI_API_KEY=${shown}\n`)
})

test("takes upstream's flags", async () => {
  const probe = await startMock()
  await probe.close()
  const { port } = new URL(probe.url)
  const flags = `--port ${port} --api-key mock-key --repeat-last --listen-delay-ms 1 --success-text hello --lenient
    --sequence connection_refused,rate_limit,tool_call_success,success --tool-name t --tool-arguments {"a":1}
    --retry-after-ms 2500 --request-id r1`
  await using mock = await serve(flags.split(/\s+/))
  const asking = (task, apiKey = 'mock-key') => ask(mock.url, 'chat', task, { apiKey })
  await expect(asking('a', 'wrong')).rejects.toMatchObject({ status: 401 })
  const { headers } = await post(`${mock.baseURL}/chat/completions`, bodyOf('chat', []), { 'x-api-key': 'mock-key' })
  expect([headers.get('retry-after'), headers.get('x-request-id')]).toEqual(['3', 'r1'])
  expect((await asking('b')).calls).toMatchObject([{ tool: 't', input: { a: 1 } }])
  expect([(await asking('c')).text, (await asking('d')).text]).toEqual(['hello', 'hello'])
  expect(JSON.parse((await mock.stop()).stdout.split('\n')[0])).toMatchObject({
    type: 'unavailable',
    baseURL: mock.baseURL,
  })
})

test.each([
  [['bad.yaml'], /bad\.yaml:2: .*"txet". Did you mean "text"/],
  [['missing.yaml'], /missing\.yaml: no such file/],
  [['--sequence', 'sucess'], /"sucess".* Did you mean "success"/],
  [['bad.yaml', '--sequence', 'success'], /not both/],
  [['bad.yaml', '--journal', './bad.yaml'], /is the script/],
  [['--port', '70000'], /from 0 to 65535/],
  [['--sequence', 'random', '--random-weights', 'stal=1'], /Did you mean "stall"/],
])('%j exits 2 before it listens', async (args, message) => {
  using dir = scratch({ 'bad.yaml': 'replies:\n  - txet: hi\n' })
  const result = await dshKitHere(['mock', ...args], { cwd: dir.path })
  expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringMatching(message) })
})

test('names a taken port', async () => {
  await using other = await startMock()
  const { port } = new URL(other.url)
  const result = await dshKit(['mock', '--port', port])
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`port ${port}`) })
})
