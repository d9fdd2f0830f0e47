// Runs the learner's bot as its users would meet it: over HTTP.
import { createHmac } from 'node:crypto'
import { pathToFileURL } from 'node:url'
import { type Grader, until } from 'dsh-kit'
import { type Question, researcher } from './question.ts'
import { startServices } from './services.ts'

/** One wait spans a boot and three stages, beside the other parts' boots. */
export const patienceMs = ({ timeoutMs }: Grader): number => Math.max(45_000, timeoutMs)

export interface Bot {
  secret: string
  persona: string
  /** Sends SIGKILL to each process that the bot has started. */
  killRuntimes(): void
  /** Gives the status. */
  post(body: string, signature: string | undefined): Promise<number>
  /** Sends the questions in one signed request, and gives the first reply to each. */
  ask(...questions: Question[]): Promise<string[]>
  repliesTo(question: Question): string[]
  /** Once this is over, nothing is still on its way: the bot finishes its work before it exits. */
  stop(): Promise<void>
  /** The end of the bot's stderr, to add to a piece of advice. */
  log(): string
}

export function sign(body: string, secret: string, encoding: 'base64' | 'hex' = 'base64'): string {
  return createHmac('sha256', secret).update(body).digest(encoding)
}

/** Spaced and escaped, so that parsing it and writing it again gives other bytes. */
export function bodyOf(...questions: Question[]): string {
  const events = questions.map(({ user, text }) => ({
    type: 'message',
    source: { type: 'user', userId: user },
    message: { type: 'text', text },
  }))
  return `${JSON.stringify({ destination: 'Ubot', events }, null, 1).replaceAll('?', '\\u003f')}\n`
}

export async function withBot(grader: Grader, questions: Question[], work: (bot: Bot) => Promise<void>): Promise<void> {
  const { random } = grader
  const [secret, chatToken] = [random.token(), random.token()]
  const persona = `You are ${random.token()}. Sign as {{${random.pick(['name', 'bot', 'me'])}}}.`
  const dsh = await grader.open({ model: (request) => researcher(questions, request) })
  const results = new Map(questions.map(({ plan, snippet }) => [plan.queries[0], snippet]))
  const services = await startServices(chatToken, results)
  try {
    const env = {
      NODE_OPTIONS: `--import=${pathToFileURL(grader.probe('kill-switch')).href}`,
      PORT: '0',
      MODEL_URL: dsh.model.url,
      MODEL_KEY: 'keyless',
      CHANNEL_SECRET: secret,
      CHAT_API_URL: services.url,
      CHAT_API_TOKEN: chatToken,
      SEARCH_URL: `${services.url}/search`,
      PERSONA_FILE: dsh.workspace.write(`${random.token()}.md`, `${persona}\n`),
      DATA_DIR: dsh.workspace.at('data'),
    }
    const child = await grader.start(dsh, 'main.ts', { env, timeoutMs: patienceMs(grader) })
    const [, url = ''] = await child.prints(/^Webhook: (http:\/\/127\.0\.0\.1:\d+\S*)\n/m)
    const log = (): string => child.stderr && `\nThe bot's log:\n${logTail(child.stderr)}`
    const repliesTo: Bot['repliesTo'] = ({ user }) =>
      services.pushes.flatMap(({ to, text }) => (to === user ? text : []))

    const post: Bot['post'] = async (body, signature) => {
      const headers = { 'content-type': 'application/json', ...(signature && { 'x-line-signature': signature }) }
      const request = fetch(url, { method: 'POST', headers, body, signal: AbortSignal.timeout(patienceMs(grader)) })
      const response = await request.catch(() => {
        throw new Error(`The webhook did not answer a request.${log()}`)
      })
      await response.body?.cancel()
      return response.status
    }

    const ask: Bot['ask'] = async (...asked) => {
      const body = bodyOf(...asked)
      const status = await post(body, sign(body, secret))
      if (status !== 200) throw new Error(`A signed message got ${status}, not 200. Finish the part "webhook" first.`)
      const expected = services.pushes.length + asked.length
      await until('a reply', () => services.pushes.length >= expected || !child.running, patienceMs(grader)).catch(
        () => {
          throw new Error(`A user got no reply in ${patienceMs(grader) / 1000} s.${log()}`)
        },
      )
      if (!child.running) throw new Error(`The bot's process ended, and a user got no reply.${log()}`)
      return asked.map((question) => repliesTo(question)[0] ?? '')
    }

    const killRuntimes = (): void => void child.raw.kill('SIGUSR2')
    const stop = async (): Promise<void> => void (await child.stop())
    await work({ secret, persona, killRuntimes, post, ask, repliesTo, log, stop })
  } finally {
    services.close()
  }
}

function logTail(stderr: string): string {
  const lines = stderr.trim().split('\n')
  return lines
    .filter((line) => !/^\s+at /.test(line))
    .slice(-12)
    .join('\n')
}
