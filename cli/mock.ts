import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Command, InvalidArgumentError } from 'commander'
import { InputError } from '../files/errors.ts'
import { redact, rememberSecrets } from '../kit/secrets/redact.ts'
import { type BehaviourDefaults, UPSTREAM_DEFAULTS } from '../mock-llm/faults/behaviours.ts'
import { BEHAVIOURS } from '../mock-llm/faults/names.ts'
import type { RandomWeights } from '../mock-llm/faults/random.ts'
import { parseSequence, parseWeights } from '../mock-llm/faults/sequence.ts'
import { LONGEST_DELAY_MS } from '../mock-llm/script/check.ts'
import type { Script } from '../mock-llm/script/types.ts'
import { originOf, startMock } from '../mock-llm/server.ts'
import { banner, batchedLog } from '../mock-llm/terminal.ts'
import { parseOr } from '../mock-llm/wire/json.ts'

interface Flags extends Partial<BehaviourDefaults> {
  host: string
  port: number
  apiKey?: string
  lenient?: boolean
  journal?: string
  journalLimit?: number
  sequence?: string
  repeatLast?: boolean
  listenDelayMs?: number
  seed?: number
  randomWeights?: RandomWeights
}

const DEFAULT_LISTEN_DELAY_MS = 750
const SUGGESTED_KEY = 'mock-key'

const HELP = `
With no script and no --sequence, every request gets the success text.

Behaviours:
${BEHAVIOURS.join(' ')
  .replace(/(.{1,76})(?: |$)/g, '  $1\n')
  .trimEnd()}

Example:
  dsh-kit mock script.yaml --journal requests.jsonl
  dsh-kit mock --port 8129 --api-key mock-key --sequence success --repeat-last`

export function define(command: Command): void {
  const milliseconds = wholeNumber(0, LONGEST_DELAY_MS)
  const { successText, partialText, reasoningText, toolName, toolArguments } = UPSTREAM_DEFAULTS
  const { chunkDelayMs, disconnectDelayMs, retryAfterMs } = UPSTREAM_DEFAULTS
  command
    .description('Serve a scripted model on the Messages and chat completions wires, until you stop it.')
    .argument('[script]', 'a YAML or JSON model script')
    .option('--port <n>', 'the port; 0 takes a free one', wholeNumber(0, 65_535), 0)
    .option('--host <address>', 'the address to listen on', someText, '127.0.0.1')
    .option('--api-key <key>', 'refuse requests without this x-api-key or bearer token', someText)
    .option('--lenient', 'accept requests that a provider would refuse')
    .option('--journal <file>', 'append each request to this JSONL file', someText)
    .option('--journal-limit <n>', 'requests that GET /journal keeps (default: 1000)', wholeNumber(0, 1e9))
    .option('--sequence <a,b>', 'in place of a script: behaviours, as one queue in arrival order')
    .option('--repeat-last', 'repeat the last reply once the others are used')
    .optionsGroup('Behaviour options:')
    .option('--seed <n>', 'repeat the draws of "random"', wholeNumber(0, 2 ** 32 - 1))
    .option('--random-weights <a=n,b=n>', 'what "random" draws from', parseWeights)
    .option('--listen-delay-ms <ms>', 'how long a leading connection_refused lasts (default: 750)', milliseconds)
    .option('--success-text <text>', 'the text of a success', someText, successText)
    .option('--partial-text <text>', 'the text before a stream is cut', someText, partialText)
    .option('--reasoning-text <text>', 'the reasoning of reasoning_success', someText, reasoningText)
    .option('--tool-name <name>', 'the tool of tool_call_success', someText, toolName)
    .option('--tool-arguments <json>', 'its arguments', someJson, toolArguments)
    .option('--chunk-size <n>', 'characters in each streamed piece', wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .option('--chunk-delay-ms <ms>', 'the pause for each piece of a slow stream', milliseconds, chunkDelayMs)
    .option('--disconnect-delay-ms <ms>', 'the pause before a disconnect', milliseconds, disconnectDelayMs)
    .option('--retry-after-ms <ms>', 'the wait that rate_limit asks for', milliseconds, retryAfterMs)
    .option('--request-id <id>', 'sent with each HTTP error', headerValue)
    .addHelpText('after', HELP)
    .action(serve)
}

async function serve(path: string | undefined, flags: Flags): Promise<void> {
  const { host, port, apiKey, lenient, journal, journalLimit, seed, randomWeights, ...rest } = flags
  const { sequence: names, repeatLast, listenDelayMs, ...defaults } = rest
  if (path !== undefined && names !== undefined) throw new InputError('give a script or --sequence, not both.')
  if (path && journal && resolve(path) === resolve(journal)) {
    throw new InputError(`--journal: ${journal} is the script. Name another file.`)
  }
  const sequence = names === undefined ? undefined : parseSequence(names)
  const script = sequence ? undefined : await scriptFrom(path, repeatLast)
  rememberSecrets(script, 'field')

  if (sequence?.startsRefused) await stayClosed(flags)
  else if (listenDelayMs !== undefined)
    throw new InputError('--listen-delay-ms needs connection_refused first in --sequence.')
  const mock = await startMock({
    script,
    sequence: sequence && { replies: sequence.replies, repeatLast },
    host,
    port,
    apiKey,
    lenient,
    defaults,
    seed,
    randomWeights,
    journalLimit,
    journalFile: journal,
    redact,
    log: batchedLog(),
  })
  for (const [signal, code] of [
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const) {
    process.once(signal, () => {
      for (const step of mock.unusedSteps()) console.error(redact(`unused step ${step}`))
      // Lines that nobody reads would keep the process alive.
      void mock.close().then(() => setImmediate(() => process.exit(code)))
    })
  }
  const draws = JSON.stringify(script ?? sequence).includes('"fault":"random"')
  // The lines are for pasting, so only a key that may be a real one is hidden.
  const shownKey = apiKey === undefined || apiKey === SUGGESTED_KEY ? SUGGESTED_KEY : redact(apiKey)
  console.error(banner(mock.url, shownKey, draws ? mock.seed : undefined))
  console.log(JSON.stringify({ type: 'ready', baseURL: mock.baseURL }))
}

async function scriptFrom(path: string | undefined, repeatLast: boolean | undefined): Promise<Script> {
  if (path === undefined) return { replies: [{ fault: 'success' }], repeatLast: true }
  // Loaded only here, since yaml and zod double the time to start.
  const script = (await import('../mock-llm/script/load.ts')).loadScript(path)
  return repeatLast ? { ...script, repeatLast } : script
}

async function stayClosed({ host, port, listenDelayMs = DEFAULT_LISTEN_DELAY_MS }: Flags): Promise<void> {
  if (port === 0) throw new InputError('connection_refused needs --port, so that clients know where to be refused.')
  console.log(JSON.stringify({ type: 'unavailable', baseURL: `${originOf(host, port)}/v1`, listenDelayMs }))
  await sleep(listenDelayMs)
}

function checked(isGood: (text: string) => boolean, cure: string): (text: string) => string {
  return (text) => {
    if (!isGood(text)) throw new InvalidArgumentError(cure)
    return text
  }
}

const someText = checked((text) => text !== '', 'It must not be empty.')
const someJson = checked((text) => parseOr(text, undefined) !== undefined, 'It must be JSON.')
const headerValue = checked((text) => /^[ -~]+$/.test(text), 'It must be printable ASCII.')

function wholeNumber(least: number, most: number): (text: string) => number {
  const isInRange = (text: string): boolean => /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most
  return (text) => Number(checked(isInRange, `Give a whole number from ${least} to ${most}.`)(text))
}
