import { z } from 'zod'
import { messageOf } from '../../files/errors.ts'
import { BEHAVIOURS } from '../faults/names.ts'
import { contradictionIn, LONGEST_DELAY_MS } from './check.ts'
import { regExpOf } from './patterns.ts'
import { STOP_REASONS } from './types.ts'

const milliseconds = z.int().min(0).max(LONGEST_DELAY_MS)
const tokens = z.int().min(0).optional()

const callSchema = z.strictObject({
  tool: z.string().min(1).describe('The name of the tool to call.'),
  input: z.unknown().optional().describe("The call's input. The default is {}."),
  arguments: z.string().optional().describe('Sent as it stands in place of input, so it may be broken JSON.'),
})

const replyData = z
  .strictObject({
    text: z.string().describe('What the model says.'),
    reasoning: z.string().describe('Sent before the text.'),
    ...callSchema.shape,
    calls: z.array(callSchema).min(1).describe('Several tool calls in one reply.'),
    stop: z.enum(STOP_REASONS).describe('The stop reason, in the words of either wire.'),
    usage: z.strictObject({ inputTokens: tokens, outputTokens: tokens, cacheReadTokens: tokens }),
    chunkSize: z.int().min(1).describe('Characters in each streamed piece.'),
    delayMs: milliseconds.describe('The pause before each piece.'),
    hang: z.boolean().describe('Send the content and never finish.'),
    fault: z.enum(BEHAVIOURS).describe('A named behaviour.'),
    status: z.int().min(400).max(599).describe('Answer with this HTTP error.'),
    message: z.string().describe("The error's message."),
    retryAfterMs: milliseconds.describe("The error's retry-after header."),
  })
  .partial()
  .superRefine((reply, context) => {
    const message = contradictionIn(reply)
    if (message) context.addIssue({ code: 'custom', message })
  })

export const replySchema = z.union([z.string(), replyData])

const pattern = z.string().superRefine((text, context) => {
  try {
    regExpOf(text)
  } catch (error) {
    context.addIssue({
      code: 'custom',
      message: `${messageOf(error)}. Mend it, or drop the slashes to match plain text.`,
    })
  }
})

const whenSchema = z
  .strictObject({
    user: pattern.describe("Text or a /regular expression/ found in the user's task."),
    system: pattern.describe('Found in the system prompt.'),
    lastResult: pattern.describe('Found in the last tool result since the model last spoke.'),
    tools: z.union([pattern, z.array(pattern)]).describe('Tools that must all be offered. [] means that none is.'),
    image: z
      .union([z.boolean(), pattern])
      .describe('Whether the request holds an image; or found in the media type, file name, URL or SHA-256 of one.'),
    model: pattern.describe("The model's name."),
    session: pattern.describe("DSH's session id."),
    prefix: pattern.describe('The URL prefix, without slashes.'),
  })
  .partial()

const repeatLast = z.boolean().optional().describe('Repeat the last reply once the others are used.')

const ruleSchema = z.strictObject({
  name: z.string().optional().describe('Names the rule in the journal and in errors.'),
  when: whenSchema,
  replies: z.array(replySchema).min(1),
  repeatLast,
})

export const scriptSchema = z.strictObject({
  rules: z.array(ruleSchema).optional().describe('Matched by content, first.'),
  replies: z.array(replySchema).optional().describe('Used in order, counted per conversation.'),
  repeatLast,
  side: z
    .strictObject({ title: replySchema.optional(), compaction: replySchema.optional() })
    .optional()
    .describe('Replies to side requests, which use up no step.'),
})
