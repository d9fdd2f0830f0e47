// A session as DSH 0.1.0-rc.8 stores it: a task, a tool call and an answer.
const source = { kind: 'model', provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const text = (words: string): object[] => [{ type: 'text', text: words }]
const call = { type: 'tool-call', id: 'call-1', name: 'look', arguments: '{}' }

/** The text of the log, which ends with this answer. */
export function logInFormat0(id: string, cwd: string, answer: string): string {
  const events: object[] = []
  const log = (type: string, data: object, extra: object = {}): number =>
    events.push({ type, seq: events.length, time: events.length + 1, data, ...extra }) - 1
  const shown = (...sourceEventSeqs: number[]): object => ({ sourceEventSeqs, surfaceOp: 'append' })

  function reply(step: number, block: { type: string }, kind: string): void {
    const usage = { inputTokens: 10, outputTokens: 1 }
    const chunks = [
      { type: 'block-start', index: 0, blockType: block.type },
      { type: 'block-end', index: 0, block },
      { type: 'usage', usage },
      { type: 'finish', reason: { kind } },
    ].map((chunk) => log('assistant/chunk', { turn: 1, step, chunk }))
    const message = { role: 'assistant', content: [block], source, id: `reply-${step}` }
    log('assistant/message', { turn: 1, step, message, usage }, shown(...chunks))
  }

  const first = { turn: 1, step: 1 }
  log('turn/start', { turn: 1 })
  log('step/start', first)
  log(
    'user/message',
    { content: text('Look.'), source: { kind: 'user' }, role: 'user', id: 'task' },
    { surfaceOp: 'append' },
  )
  log('request/header', {
    header: { config: { provider: source.provider, model: source.model }, system: 'Be brief.' },
    reason: 'initial',
  })
  reply(1, call, 'tool-calls')
  const called = log('tool/call', { ...first, callId: call.id, name: call.name, arguments: call.arguments })
  const content = [{ type: 'tool-result', toolCallId: call.id, content: text('look ran'), isError: false }]
  log(
    'tool/result',
    { ...first, message: { source: { kind: 'tool', callId: call.id }, content, role: 'user', id: 'result' } },
    shown(called),
  )
  log('step/end', first)
  log('step/start', { turn: 1, step: 2 })
  reply(2, { type: 'text', ...text(answer)[0] }, 'stop')
  log('step/end', { turn: 1, step: 2 })
  log('turn/end', { turn: 1, reason: { kind: 'completed' } })
  const header = { type: 'session', version: 0, id, createdAt: 0, cwd, delegationDepth: 0 }
  return [header, ...events].map((record) => `${JSON.stringify(record)}\n`).join('')
}
