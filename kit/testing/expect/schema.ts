import { z } from 'zod'
import { messageOf } from '../../../files/errors.ts'
import { expressionOf } from './text.ts'

const regex = z.string().superRefine((source, context) => {
  try {
    const expression = expressionOf(source)
    if (['', 'a', '\n \u2603 0'].every((sample) => sample.search(expression) !== -1) && !/[$^]/.test(source))
      context.addIssue({
        code: 'custom',
        message: 'this matches any text, so it expects nothing. Say what must occur.',
      })
  } catch (error) {
    context.addIssue({ code: 'custom', message: `${messageOf(error)}. Mend it, or use "contains".` })
  }
})

const oneOrMore = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)])

/** An empty mapping would hold for anything. */
const asksSomething = (value: object): boolean => Object.keys(value).length > 0
const EMPTY = 'this expects nothing. Give it a key, or remove it.'

const NO_EVENTS = 'an empty list expects nothing. To expect no event of a type, write { type: …, count: 0 }.'

const textKeys = {
  equals: z.string().describe('The whole text.'),
  contains: oneOrMore.describe('Each must occur.'),
  notContains: oneOrMore.describe('None may occur.'),
  regex: regex.describe('A regular expression, bare or as /source/flags.'),
  matches: regex.describe('The same as regex.'),
}

const textRules = z.strictObject(textKeys).partial()
const text = z.union([z.string(), textRules.refine(asksSomething, EMPTY)])
const errorText = text.refine(
  (rules) => typeof rules === 'string' || Object.keys(rules).some((key) => key !== 'notContains'),
  'name the error: say what it is or contains.',
)
const sentRules = textRules.extend({ system: text, user: text, messages: text }).partial().refine(asksSomething, EMPTY)
const fileRules = textRules.extend({ exists: z.boolean().optional() }).refine(asksSomething, EMPTY)

const call = z.strictObject({
  tool: z.string().min(1),
  input: z.unknown().optional().describe('The keys given here must match; others are ignored.'),
  result: text.optional().describe('The text that the model was given.'),
  error: z.union([z.boolean(), text]).optional().describe('Whether the call failed, or the text that it failed with.'),
})

const calls = z.array(z.union([z.string(), call]))

const event = z.strictObject({
  type: z.string().min(1),
  data: z.unknown().optional().describe('The keys given here must match; others are ignored.'),
  count: z.int().min(0).optional().describe('Exactly so many, wherever they stand.'),
})

const request = z
  .strictObject({
    method: z.string(),
    url: text,
    headers: z.record(z.string(), text).refine(asksSomething, EMPTY),
    body: text,
    json: z.unknown().describe('The body as JSON. The keys given here must match; others are ignored.'),
  })
  .partial()
  .refine(asksSomething, EMPTY)

const toolRules = z
  .strictObject({ contains: oneOrMore, notContains: oneOrMore, equals: z.array(z.string()) })
  .partial()
  .refine(asksSomething, EMPTY)

export const turnExpectSchema = z
  .strictObject({
    exit: z.int().min(0).max(255).describe('The exit code. The default is 0.'),
    final: text.describe("The model's last text."),
    error: errorText.describe('The error of a command, or of a setting that is refused.'),
    stderr: text,
    logs: text.describe('What the plugins logged through ctx.logger. Each rule holds for one line.'),
    calls: calls.describe('Tool calls, in this order. [] means none at all.'),
    nestedCalls: calls.describe('The calls of subagents and of Code Mode programs, in any order.'),
    neverCalled: oneOrMore.describe('Tools that must not be called, by a subagent or a Code Mode program either.'),
    tools: z.union([z.array(z.string()).min(1), toolRules]).describe('Tools that the model was offered.'),
    sent: z.union([z.string(), sentRules]).describe('What the model was sent.'),
    events: z
      .array(z.union([z.string(), event]))
      .min(1, NO_EVENTS)
      .describe('Session events, in this order.'),
    files: z
      .record(z.string(), z.union([z.boolean(), z.string(), fileRules]))
      .refine(asksSomething, EMPTY)
      .describe('Workspace files afterwards. false means that there is none.'),
    settings: z
      .record(z.string(), z.record(z.string(), z.unknown()).refine(asksSomething, EMPTY))
      .refine(asksSomething, EMPTY)
      .describe('Settings afterwards, by the name of their group. Other keys are ignored.'),
    response: z
      .strictObject({
        status: z.int().min(100).max(599),
        headers: z.record(z.string(), text).refine(asksSomething, EMPTY),
        body: text,
        json: z.unknown(),
      })
      .partial()
      .refine(asksSomething, EMPTY)
      .describe("A route's answer."),
    http: z.array(z.union([z.string(), request])).describe('Outbound requests, in this order. [] means none at all.'),
  })
  .partial()

export const expectSchema = turnExpectSchema.extend({
  snapshot: z
    .union([z.boolean(), z.string().min(1)])
    .optional()
    .describe('Compare the transcript with a stored one: true, or the path of its file.'),
})
