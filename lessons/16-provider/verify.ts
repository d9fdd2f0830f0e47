import { defineLesson, definePart, until } from 'dsh-kit'
import { type Answer, done, text, withGull } from './grader/gull.ts'

const edit = ['provider.ts']

/** How long Gull holds back the rest of an answer for a provider that has not passed the start on. */
const HOLD_MS = 4000

const streaming = definePart({
  name: 'streaming',
  title: 'Streamed text',
  edit,
  steps: {
    answer: "Gull's text is the turn's answer",
    streamed: 'each piece reaches DSH before the next has come',
    usage: 'the tokens are in the log',
    length: 'an answer that was cut short ends the turn as max-tokens',
  },
  grade: (grader) =>
    withGull(grader, async ({ warm, turn }) => {
      const { step, random } = grader
      const [first, second] = [random.token(), ` 潮 ${random.token()}`]
      const tokens = { in: random.int(100, 999), out: random.int(10, 99) }
      let wasEarly = false
      const hold = async (): Promise<unknown> =>
        until('the piece', () => (wasEarly = warm.process.stderr.includes(`piece: ${first}`)), HOLD_MS).catch(() => {})
      const run = await turn([text(first), hold, text(second), done('end', tokens)])

      const advice = 'Yield block-start, a text-delta for each piece, and block-end with the whole text. Then finish.'
      if (!step('answer', advice).equal(run.final || run.end, first + second)) return
      step('streamed', 'Yield each text-delta inside the loop, as its line arrives.').holds(
        wasEarly,
        'DSH has the first piece while Gull holds back the second',
        'it had nothing',
      )
      const { inputTokens, outputTokens } =
        run.events.find(({ type }) => type === 'assistant/message')?.data.usage ?? {}
      step('usage', 'Yield the usage before the finish.').equal({ in: inputTokens, out: outputTokens }, tokens)
      step('length', "Gull's `length` is DSH's `max-tokens`. As `stop`, half an answer passes for a whole one.").equal(
        (await turn([text(first), done('length')])).end?.kind,
        'max-tokens',
      )
    }),
})

const calls = definePart({
  name: 'calls',
  title: 'Tool calls',
  edit,
  steps: { run: 'both calls of one answer run', text: 'the text before them is kept, and the turn goes on' },
  grade: (grader) =>
    withGull(grader, async ({ turn }) => {
      const { step, random } = grader
      const [remark, answer, words] = [random.token(), random.token(), [random.token(), random.token()]]
      const lines = words.map((word) => ({ type: 'call', id: `id-${word}`, tool: 'echo', input: { word } }))
      const run = await turn([text(remark), ...lines, done('calls')], [text(answer), done('end')])

      step(
        'run',
        'Each block needs an `index` of its own. `arguments` is JSON text, and the `id` is the one that Gull gave.',
      ).equal(
        run.calls.map(({ id, result }) => ({ id, result })),
        words.map((word) => ({ id: `id-${word}`, result: word })),
      )
      const [first] = run.events.find(({ type }) => type === 'assistant/message')?.data.message.content ?? []
      step('text', 'End the text block before the first call begins.').equal([first?.text, run.final], [remark, answer])
    }),
})

const errors = definePart({
  name: 'errors',
  title: 'Errors',
  edit,
  steps: {
    final: 'a 401 and a 400 fail the turn with their code, and are not retried',
    retried: 'a 429 and a 503 are retried',
    cut: 'so is an answer that stops before its "done"',
  },
  grade: (grader) =>
    withGull(grader, async ({ turn }) => {
      const { step, random } = grader
      const answer = random.token()
      for (const [status, code] of [
        [401, 'AUTH'],
        [400, 'INVALID_REQUEST'],
      ] as const) {
        const { end, asked } = await turn(status)
        const check = step('final', 'Throw `new LlmError(message, code)`. fetch does not throw for a status.')
        if (!check.equal({ code: end?.error?.code, asked }, { code, asked: 1 })) return
      }
      async function retries(failure: Answer): Promise<object> {
        const { events, final } = await turn(failure, [text(answer), done('end')])
        return { retriedFor: events.find(({ type }) => type === 'llm/retry')?.data.failure.code, final }
      }
      for (const [status, retriedFor] of [
        [429, 'RATE_LIMIT'],
        [503, 'SERVER'],
      ] as const) {
        step('retried', 'DSH decides by the code, and does the retrying.').equal(await retries(status), {
          retriedFor,
          final: answer,
        })
      }
      step('cut', 'A stream that just ends is no finished answer. Throw, with the code TRANSPORT.').equal(
        await retries([text('The tide is')]),
        { retriedFor: 'TRANSPORT', final: answer },
      )
    }),
})

const models = definePart({
  name: 'models',
  title: 'The list of models',
  edit,
  steps: { listed: "DSH lists the service's models" },
  grade(grader) {
    const { step, random } = grader
    const offered = Array.from({ length: random.int(2, 4) }, () => ({ slug: random.token(), label: random.token() }))
    return withGull(
      grader,
      async ({ warm, turn }) => {
        await turn([text('Hello.'), done('end')])
        const [, listed = ''] = await warm.process.prints(/^models: (.*)\n/m)
        step(
          'listed',
          'Map each of `modelsAt(url)` to { provider, id, name }. DSH refuses a list with any of them amiss.',
        ).equal(
          JSON.parse(listed),
          offered.map(({ slug, label }) => ({ provider: 'gull', id: slug, name: label })),
        )
      },
      offered,
    )
  },
})

export default defineLesson({ title: 'A model provider', parts: [streaming, calls, errors, models] })
