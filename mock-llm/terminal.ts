// What the command writes on stderr.
import { MIB } from '../files/limits.ts'
import type { ModelRequest } from './request.ts'
import { quoted, type Scrub } from './script/describe.ts'
import { JOURNAL_PATH } from './wire/routes.ts'

const SHOWN_CHARACTERS = 60
/** Enough to recognise a secret that starts in the part shown, without searching a long task to its end. */
const SEARCHED_CHARACTERS = 20_000

export function logLine(request: ModelRequest, scrub: Scrub): string {
  const { number, status = 'reset', wire, conversation, step, behaviour, problem } = request
  const task = quoted(scrub(request.user.slice(0, SEARCHED_CHARACTERS)), SHOWN_CHARACTERS)
  const reason = problem?.replace('dsh-kit mock: ', '').replaceAll('\n  ', ' | ')
  const facts = [`#${number}`, status, wire, conversation, step, behaviour, task, reason]
  return scrub(facts.filter(Boolean).join(' ')).replace(/\p{Cc}/gu, ' ')
}

/** One write for all lines of a tick. A reader that has gone or fallen behind loses lines, and the server goes on. */
export function batchedLog(): (line: string) => void {
  const lines: string[] = []
  const flush = (): void => {
    const text = `${lines.splice(0).join('\n')}\n`
    if (process.stderr.writableLength < MIB) process.stderr.write(text)
  }
  process.stderr.on('error', () => {})
  return (line) => {
    if (lines.push(line) === 1) setImmediate(flush)
  }
}

export function banner(url: string, key: string, seed: number | undefined): string {
  const word = (text: string): string => (/^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`)
  const variables = (name: string, base: string): string =>
    `export ${name}_BASE_URL=${word(base)} ${name}_API_KEY=${word(key)}`
  return [
    '# Paste the line for your client:',
    variables('DEEPSEEK', `${url}/v1`),
    variables('OPENAI', `${url}/v1`),
    variables('ANTHROPIC', url),
    `# The journal is at ${url}${JOURNAL_PATH}`,
    ...(seed === undefined ? [] : [`# To repeat the random draws: --seed ${seed}`]),
  ].join('\n')
}
