// Writes sessions as DSH 0.1.0-rc.8 stores them. Every release can read that format, and the ids and times are ours.
import zlib from 'node:zlib'
import type { Dsh } from 'dsh-kit'

const ROUTE = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const USAGE = { inputTokens: 10, outputTokens: 1 }
const text = (words: string): object[] => [{ type: 'text', text: words }]

interface Block {
  type: string
  text?: string
  id?: string
  name?: string
  arguments?: string
}

export interface OldHeader {
  id: string
  cwd: string
  createdAt?: number
  parentSession?: string
  seedLength?: number
  agentPreset?: string
  origin?: 'subagent'
  delegationDepth?: number
}

export class OldLog {
  /** The number of the next event. */
  seq = 0
  readonly #rows: object[] = []
  /** The events that the model sees. */
  #shown: number[] = []
  #at = { turn: 0, step: 0 }

  log(type: string, data: object, extra: object = {}): number {
    this.#rows.push({ type, seq: this.seq, time: 1000 + this.seq, data, ...extra })
    return this.seq++
  }

  #show(type: string, data: object, sourceEventSeqs?: number[]): number {
    this.#shown.push(this.seq)
    return this.log(type, data, { sourceEventSeqs, surfaceOp: 'append' })
  }

  /** Starts a turn. */
  task(words: string, title?: string): this {
    this.#at = { turn: this.#at.turn + 1, step: 1 }
    this.log('turn/start', { turn: this.#at.turn })
    this.log('step/start', this.#at)
    const seq = this.#show('user/message', {
      content: text(words),
      source: { kind: 'user' },
      role: 'user',
      id: `m${this.seq}`,
    })
    if (this.#at.turn === 1)
      this.log('request/header', { header: { config: ROUTE, system: 'Be brief.' }, reason: 'initial' })
    if (title) this.log('session/title', { title, messageSeqs: [seq], source: { kind: 'fallback' } })
    return this
  }

  /** What a plugin tells the model. */
  hint(words: string): this {
    const source = { kind: 'plugin', plugin: 'lookout' }
    this.#show('user/message', { content: text(words), source, role: 'user', id: `m${this.seq}` })
    return this
  }

  #stream(blocks: Block[]): number[] {
    const first = this.seq
    const chunk = (part: object): number => this.log('assistant/chunk', { ...this.#at, chunk: part })
    for (const [index, block] of blocks.entries()) {
      chunk({ type: 'block-start', index, blockType: block.type })
      const whole = block.text ?? block.arguments ?? ''
      const parts = [whole.slice(0, 1), whole.slice(1, 2), whole.slice(2)]
      const packed = block.text === undefined ? { id: block.id, name: block.name, args: parts } : { texts: parts }
      const data = { ...this.#at, index, dt: [1, 1], ...packed }
      this.#rows.push({ type: `${block.type}-chunks`, seq0: this.seq, time0: 1000 + this.seq, data })
      this.seq += parts.length
      chunk({ type: 'block-end', index, block })
    }
    chunk({ type: 'usage', usage: USAGE })
    chunk({ type: 'finish', reason: { kind: blocks.some(({ id }) => id) ? 'tool-calls' : 'stop' } })
    return Array.from({ length: this.seq - first }, (_, index) => first + index)
  }

  #reply(content: Block[]): void {
    const chunks = this.#stream(content)
    const message = { role: 'assistant', content, source: { kind: 'model', ...ROUTE }, id: `m${this.seq}` }
    this.#show('assistant/message', { ...this.#at, message, usage: USAGE }, chunks)
  }

  /** A reply that was streamed and never became a message. */
  abandoned(words: string): this {
    this.#stream([{ type: 'text', text: words }])
    return this
  }

  /** A reply that calls `look` once for each id. */
  asks(thought: string, ...ids: string[]): this {
    const calls = ids.map((id) => ({ type: 'tool-call', id, name: 'look', arguments: '{"at":"buoy"}' }))
    this.#reply([{ type: 'reasoning', text: thought }, ...calls])
    return this
  }

  /** Starts a call. With no result, it never ends. */
  runs(callId: string, result?: string, isError = false): this {
    const called = this.log('tool/call', { ...this.#at, callId, name: 'look', arguments: '{"at":"buoy"}' })
    if (result === undefined) return this
    const content = [{ type: 'tool-result', toolCallId: callId, content: text(result), isError }]
    const message = { source: { kind: 'tool', callId }, content, role: 'user', id: `m${this.seq}` }
    this.#show('tool/result', { ...this.#at, message }, [called])
    return this
  }

  nextStep(): this {
    this.log('step/end', this.#at)
    this.#at = { ...this.#at, step: this.#at.step + 1 }
    this.log('step/start', this.#at)
    return this
  }

  /** Ends the turn. */
  answer(words: string): this {
    this.#reply([{ type: 'text', text: words }])
    this.log('step/end', this.#at)
    this.log('turn/end', { turn: this.#at.turn, reason: { kind: 'completed' } })
    return this
  }

  /** Puts a summary in place of the first `count` messages. */
  compact(count: number, summary: string): this {
    const compactionId = `compaction-${this.seq}`
    const shadowedSeqs = this.#shown.slice(0, count)
    const shadowedRange = { start: shadowedSeqs[0], end: shadowedSeqs.at(-1) }
    const started = this.log('compaction/start', { compactionId, turn: null })
    const facts = { compactionId, summary: text(summary), shadowedRange, shadowedSeqs, shadowedTokenCount: 9, ...ROUTE }
    const sourceEventSeqs = [started, this.log('compaction/summary', facts), ...shadowedSeqs]
    const source = { kind: 'plugin', plugin: 'compact', compactionId }
    const message = { content: text(summary), source, role: 'user', id: `m${this.seq}` }
    this.#shown.splice(0, count, this.seq)
    this.log('user/message', message, { sourceEventSeqs, surfaceOp: { op: 'replace', ...shadowedRange } })
    this.log('compaction/end', { compactionId, turn: null })
    return this
  }

  /** Stores the log in the home, and gives its path. */
  store(dsh: Dsh, header: OldHeader, edit = (lines: string): string => lines): string {
    const first = { type: 'session', version: 0, createdAt: 1, delegationDepth: 0, ...header }
    const frames = [[first], this.#rows].map((rows) => edit(rows.map((row) => `${JSON.stringify(row)}\n`).join('')))
    const project = header.cwd
      .slice(1)
      .replaceAll('/', '-')
      .replaceAll(/[^\w.-]/g, escaped)
      .slice(0, 251)
    const path = dsh.home.at(`sessions/--${project}--/${header.id}/session.jsonl.zstd`)
    dsh.home.write(path, Buffer.concat(frames.map((frame) => zlib.zstdCompressSync(frame))))
    return path
  }
}

function escaped(character: string): string {
  return `~${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
}
