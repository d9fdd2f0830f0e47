import { Agent, request } from 'node:http'

const CONNECTIONS = 16
const TOOLS = 25
const TASK_MARK = '########'

/**
 * `same`: one agent's tools, as in a test suite. `changing`: one tool differs, so that no two requests offer the same
 * list. `fresh`: no tool is ever sent twice.
 */
export type ToolMix = 'same' | 'changing' | 'fresh'

/** About 25 KB, in the proportions of DSH's headless profile: most of it is tools. */
function template(mix: ToolMix): Buffer {
  const prose = (words: number): string => 'Read the file before you change it. '.repeat(words / 7)
  const tools = Array.from({ length: TOOLS }, (_, index) => {
    const properties = Object.fromEntries(
      ['path', 'pattern', 'mode', 'reason'].map((name) => [name, { type: 'string', description: prose(14) }]),
    )
    const parameters = { type: 'object', properties, required: ['path'] }
    const description = prose(56) + (mix === 'fresh' || (mix === 'changing' && index === TOOLS - 1) ? TASK_MARK : '')
    return { type: 'function', function: { name: `tool_${index}`, description, parameters } }
  })
  const messages = [
    { role: 'system', content: prose(630) },
    { role: 'user', content: `Task ${TASK_MARK}` },
  ]
  return Buffer.from(JSON.stringify({ model: 'bench', messages, stream: true, tools, max_tokens: 1024 }))
}

let tasks = 0

/** Sends `count` requests, each a new conversation, and checks every reply. Returns the seconds that it took. */
export async function load(url: string, count: number, mix: ToolMix): Promise<number> {
  const agent = new Agent({ keepAlive: true, maxSockets: CONNECTIONS })
  const { hostname, port } = new URL(url)
  const headers = { 'content-type': 'application/json', authorization: 'Bearer mock-key' }
  const options = { agent, hostname, port, headers, method: 'POST', path: '/v1/chat/completions', timeout: 60_000 }
  const post = (body: Buffer): Promise<void> =>
    new Promise((resolve, reject) => {
      const sent = request(options, (response) => {
        let text = ''
        response.on('data', (chunk: Buffer) => (text += chunk.toString('latin1')))
        response.on('end', () => (text.endsWith('[DONE]\n\n') ? resolve() : reject(new Error(`Bad reply: ${text}`))))
      })
      sent.on('error', reject).on('timeout', () => sent.destroy(new Error('No reply')))
      sent.end(body)
    })

  let left = count
  const connection = async (body: Buffer): Promise<void> => {
    const marks = Array.from(body.toString('latin1').matchAll(new RegExp(TASK_MARK, 'g')), ({ index }) => index)
    while (left-- > 0) {
      const task = String(++tasks).padStart(TASK_MARK.length, '0')
      for (const mark of marks) body.write(task, mark)
      await post(body)
    }
  }
  const bodies = Array.from({ length: CONNECTIONS }, () => template(mix))
  const started = performance.now()
  await Promise.all(bodies.map(connection)).finally(() => agent.destroy())
  return (performance.now() - started) / 1000
}

export const REQUEST_BYTES = template('same').length
