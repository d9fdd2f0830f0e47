import { z } from 'zod'

const LONGEST_DELAY_MS = 3_600_000
const EMPTY_STATUSES = [204, 205, 304]
const ANSWER_KEYS = ['status', 'headers', 'body', 'json'] as const

const headerValue = z.string().regex(/^[\t\u0020-\u007e\u0080-\u00ff]*$/, 'a header takes one line of Latin-1 text.')

export const httpStubSchema = z
  .strictObject({
    method: z.string().optional().describe('The default is any.'),
    url: z
      .string()
      .regex(/^(?:https?:\/\/|\*)/, 'start the URL with http://, https:// or *.')
      .describe('May hold * and :name. Each query parameter given here must be in the request.'),
    status: z.int().min(200).max(599).optional().describe('The default is 200.'),
    headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), headerValue).optional(),
    body: z.string().optional().describe('The answer as text.'),
    json: z.unknown().optional().describe('The answer as JSON.'),
    delayMs: z.int().min(0).max(LONGEST_DELAY_MS).optional(),
    once: z.boolean().optional().describe('Answer one request, and leave the next to a later stub.'),
    error: z.boolean().optional().describe('Fail as the network would.'),
    model: z.boolean().optional().describe('Hand the request to the scripted model.'),
    passthrough: z.boolean().optional().describe('Let the request reach the real server.'),
  })
  .refine((stub) => stub.body === undefined || stub.json === undefined, 'give "body" or "json", not both.')
  .refine(
    (stub) => !EMPTY_STATUSES.includes(stub.status ?? 0) || (stub.body ?? stub.json) === undefined,
    'an answer with this status has no body. Remove it.',
  )
  .refine(
    (stub) =>
      [stub.error, stub.passthrough, stub.model, ANSWER_KEYS.some((key) => key in stub)].filter(Boolean).length <= 1,
    'a stub answers, fails ("error"), passes through or goes to the model. Keep one of those.',
  )
