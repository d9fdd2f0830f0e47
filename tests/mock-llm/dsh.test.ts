// The scripted model under both real adapters of both lines. The general adapter sends no session header.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openDsh, until } from 'dsh-kit'
import { callTool, fault, say } from 'dsh-kit/mock-llm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { WIRES } from './clients.ts'

const read = callTool('read', { file_path: 'notes.txt' })
const turns = (run) => run.requests.filter(({ kind }) => kind === 'turn')
const FILES = {
  '.git/HEAD': '',
  'AGENTS.md': 'Be brief.',
  'notes.txt': 'one two\n'.repeat(300),
  '.dsh/skills/demo/SKILL.md': '---\nname: demo\ndescription: A demo.\n---\nBody',
}

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const CASES = ['0.2.1-rc.2', '0.1.0-rc.8'].flatMap((version) => WIRES.map((wire) => ({ version, wire })))

describe.each(CASES)('DSH $version on $wire', ({ version, wire }) => {
  const isStockOfLine2 = version === '0.2.1-rc.2' && wire === 'messages'
  let dsh, warm
  beforeAll(async () => {
    const patches = [[{ id: 'session-title-llm', disabled: false }]]
    dsh = await openDsh({
      dsh: version,
      wire,
      files: FILES,
      patches,
      plugins: [join(import.meta.dirname, 'fixtures/grows.js')],
    })
    warm = await dsh.warm()
  })
  afterAll(() => dsh?.close())

  test("gets reasoning, text and parallel calls, and a rule finds the task behind DSH's own messages", async () => {
    const input = { file_path: 'out.txt', content: '"中文" 😀\n\\ data: [DONE]' }
    const first = {
      usage: { inputTokens: 11 },
      reasoning: 'Think.',
      text: 'On it.',
      calls: [read, { tool: 'write', input }],
      chunkSize: 3,
    }
    dsh.model.script({ rules: [{ when: { user: '/^Do it$/' }, replies: [first, say('Done 😀', { chunkSize: 1 })] }] })
    const run = await warm.run('Do it')
    expect(run.final).toBe('Done 😀')
    expect(dsh.workspace.read('out.txt')).toBe(input.content)
    expect(run.events.find(({ type }) => type === 'assistant/message').data.usage.inputTokens).toBe(11)
    const [opening, second] = turns(run)
    expect(opening.messages.length).toBeGreaterThan(3)
    expect(second).toMatchObject({ user: 'Do it', results: [{ tool: 'read' }, { tool: 'write' }] })
    expect(second.messages.find(({ calls }) => calls)).toMatchObject({ reasoning: 'Think.', text: 'On it.' })
    await until('the title request', () => dsh.model.requests.some(({ kind }) => kind === 'title'))
    dsh.model.assertDone()
  })

  test('parallel sessions with one task each play the whole script, through retries', async () => {
    const faults = ['server_error', 'connection_reset', 'partial_disconnect'].map((name) => fault(name))
    dsh.model.script([read, ...faults, read, 'End'])
    const runs = await Promise.all([warm.run('Same'), warm.run('Same'), warm.run('Same')])
    for (const run of runs) {
      expect(run).toMatchObject({ final: 'End', calls: [{ tool: 'read' }, { tool: 'read' }] })
      expect(run.events.filter(({ type }) => type === 'llm/retry')).toHaveLength(3)
    }
  })

  test("a subagent does not take its parent's steps", async () => {
    const delegate = callTool('subagent', { description: 'Help', prompt: 'Child task', run_in_background: false })
    const rules = [{ when: { user: '/^Child task$/' }, replies: [read, 'Child answer'] }]
    // 0.1 gives the answer as the call's result, and 0.2 in a notice, in this turn or the next.
    const hear = ({ messages }) => `Heard: ${messages.find(({ text }) => text.includes('Child answer'))?.text}`
    rules.push({ when: { user: '/^Delegate$/' }, replies: [delegate, hear], repeatLast: true })
    dsh.model.script({ rules })
    const run = await warm.run('Delegate')
    expect(run.final).toMatch(/^Heard: .*Child answer/s)
    expect(new Set(turns(run).map(({ conversation }) => conversation)).size).toBe(2)
  })

  test('a prompt and a tool that arrive in mid-session are seen, and empty or broken parts are accepted', async () => {
    // 0.2's own adapter fails the turn on input that is not JSON.
    const broken = { reasoning: ' ', text: '\n', tool: 'grown', arguments: isStockOfLine2 ? '{}' : '[' }
    dsh.model.script([callTool('grow'), callTool('grown'), broken, 'End'])
    const run = await warm.run('Grow')
    expect(run.final).toBe('End')
    const [before, after] = turns(run)
    expect(after.system.replace('A new line.\n\n', '')).toBe(before.system)
    expect(after.system).toContain('A new line.')
    const names = ({ tools }) => tools.map(({ name }) => name).toSorted()
    expect(names(after)).toEqual([...names(before), 'grown'].toSorted())
  })

  test.runIf(isStockOfLine2)('an image is uploaded, and a rule sees it', async () => {
    writeFileSync(join(dsh.workspace.path, 'dot.png'), PIXEL, 'base64')
    const replies = [callTool('read_image', { file_path: 'dot.png' })]
    dsh.model.script({ rules: [{ when: { image: 'image/' }, replies: ['A dot'] }], replies })
    const run = await warm.run('Look')
    expect(run.final).toBe('A dot')
    const image = { fileId: expect.stringMatching(/^file_/), bytes: expect.any(Number) }
    expect(turns(run)[1]).toMatchObject({ user: 'Look', results: [{ tool: 'read_image', images: [image] }] })
  })

  test('a new prompt after a failed turn carries on', async () => {
    dsh.model.script([fault('auth_error'), ({ user }) => `Now: ${user}`])
    const failed = await warm.run('Fail')
    expect(failed.end.error.code).toBe('AUTH')
    expect((await warm.run('Again', { sessionId: failed.sessionId })).final).toBe('Now: Again')
  })

  test('a rule carries on after compaction has taken the task out of the history', async () => {
    const thought = { ...read, reasoning: 'Again.' }
    const replies = [thought, thought, thought, fault('context_overflow'), thought, 'Past it']
    dsh.model.script({ rules: [{ when: { user: 'Long job' }, replies }] })
    const run = await warm.run('Long job')
    expect(run.final).toBe('Past it')
    expect(run.requests.map(({ kind }) => kind)).toContain('compaction')
    expect(
      turns(run)
        .at(-1)
        .messages.map(({ text }) => text),
    ).not.toContain('Long job')
    expect(turns(run)).toHaveLength(replies.length)
    dsh.model.assertDone()
  })

  test('a refusal is not retried, whatever words it quotes', async () => {
    dsh.model.script([])
    const run = await warm.run('Explain 429, a rate limit, 401, quota exceeded and the maximum context length')
    expect(run.end.error).toMatchObject({ code: 'INVALID_REQUEST', message: expect.stringContaining('no step left') })
    expect(turns(run)).toHaveLength(1)
  })

  test('a session that was killed in a tool call resumes in a new process with its next step', async () => {
    await using own = await openDsh({ dsh: version, wire })
    const sleep = callTool('bash', { command: 'touch started; sleep 60', description: 'Wait' }, { reasoning: 'Slow.' })
    own.model.script({ rules: [{ when: { user: 'Start' }, replies: [sleep, 'Stale'] }], replies: ['Resumed'] })
    const during = async (child) => {
      await until('the command to start', () => own.workspace.has('started'))
      child.raw.kill('SIGKILL')
    }
    const { sessionId } = await own.headless('Start', { during })
    const run = await own.headless('Go on', { sessionId })
    expect(run.final).toBe('Resumed')
    expect(turns(run)).toMatchObject([
      { conversation: own.model.requests[0].conversation, results: [{ tool: 'bash' }] },
    ])
  })

  test('a prompt after a cancelled one is accepted, and is the task', async () => {
    await using own = await openDsh({ dsh: version, wire, model: [say('So far', { hang: true }), 'After'] })
    const acp = await own.acp({ profile: 'bare' })
    const sessionId = await acp.newSession()
    const first = acp.prompt(sessionId, 'First')
    await until('the first request', () => own.model.requests.length > 0)
    await acp.connection.cancel({ sessionId })
    expect([await first, await acp.prompt(sessionId, 'Second')]).toEqual(['cancelled', 'end_turn'])
    expect(own.model.requests[1]).toMatchObject({ user: 'Second', step: 'replies[1]' })
  })
})
