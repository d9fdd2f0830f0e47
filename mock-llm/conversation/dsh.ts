// Everything that the mock knows about DSH's own wording.
import type { ModelMessage, ModelRequest, RequestKind } from '../request.ts'

export const SESSION_HEADER = 'x-deepseek-harness-session-id'

const CHECKPOINT = 'This is an automatically generated checkpoint'
const COMPACTION_ORDER = 'You are now acting as a compaction engine'
const SUMMARY_OPEN = '<compacted-summary>'
const SUMMARY_CLOSE = '</compacted-summary>'
const RETURN_GUIDANCE = 'Your parent agent id is "'
const AGENT_MESSAGE = /^Agent \S+ sent a message: /

/** How the user messages that DSH writes itself begin. */
const APPENDED = [
  '<system-reminder>',
  '<available_skills>',
  '<skill_content',
  'Instructions from: ',
  'Current runtime context',
  'Time sampled while preparing turn',
  'tmux location (turn',
  '## Referenced sessions',
  'You are repeating the exact same tool call',
  'Repeated tool call detected:',
  'The approval policy changed from',
  'The user switched this session',
  'Attached image(s) from tool result:',
  '[model changed: ',
  '[image omitted ',
  'The working directory changed from "',
  RETURN_GUIDANCE,
  CHECKPOINT,
  COMPACTION_ORDER,
]

/** The same, where a name stands early in the text: a file's caption, and a folder that has gone. */
const NAMED_EARLY = /^(?:\[File ".{0,400}" \(\d+ bytes, |The working directory ".{1,4096}" is unavailable\.)/

/** Stands before each image: a block of its own on Messages, a line of the user's text on chat. */
const IMAGE_CAPTION = /\n{0,2}^Image .{1,400}; request preview \d+x\d+px\..*/gm

/** What DSH tells an agent about work that the agent itself set going. It opens a turn, or joins the one that runs. */
const NOTICE =
  /^(?:Background subagent \S+ |Agent \S+ sent a message: |background job \S+|\[SCHEDULE REMINDER|<goal_(?:round|complete|blocked)>)/

export function isFromDsh(headers: Record<string, unknown>): boolean {
  return String(headers['user-agent']).includes('deepseek-harness')
}

/** Tells DSH's title and compaction requests from its turns. Only one adapter marks compaction with a header. */
export function classifyDsh(request: ModelRequest): RequestKind {
  const isCompaction =
    request.headers['x-deepseek-harness-compact'] === '1' || request.messages.at(-1)?.text.startsWith(COMPACTION_ORDER)
  if (isCompaction) return 'compaction'
  return request.tools.length === 0 && request.system.startsWith('Create a concise title') ? 'title' : 'turn'
}

/** Whether a message asks something of the model, as a prompt and a notice do, and context does not. */
export function isUsersOwn({ role, text }: ModelMessage): boolean {
  if (role !== 'user' || APPENDED.some((start) => text.startsWith(start)) || NAMED_EARLY.test(text)) return false
  return withoutCaptions(text) !== ''
}

function withoutCaptions(text: string): string {
  return text.includes('; request preview ') ? text.replace(IMAGE_CAPTION, '').trim() : text
}

export function isNotice(text: string): boolean {
  return NOTICE.test(text)
}

/** What the user or another agent wrote, without the words that DSH puts around it. */
export function unframed(text: string): string {
  const guidance = text.lastIndexOf(RETURN_GUIDANCE)
  return withoutCaptions(guidance > 0 ? text.slice(0, guidance) : text).replace(AGENT_MESSAGE, '')
}

/** The result that DSH supplies for a call that was running when its turn was stopped. */
export function isStoppedCall({ role, text }: ModelMessage): boolean {
  return role === 'tool' && /^(?:Error: )?(?:the )?tool call (?:was )?(?:aborted|interrupted)/i.test(text)
}

/** DSH writes a checkpoint, a subagent's report and an agent's message as several blocks. Is `block` more of `start`? */
export function continues(start: string, block: string): boolean {
  if (start.startsWith(CHECKPOINT)) return !start.endsWith(SUMMARY_CLOSE)
  if (!isNotice(start)) return false
  if (/(?: sent a message: | reported:|Its closing message:)$/.test(start)) return true
  return /^(?:Its closing message:$|It left no closing message\.$|Structured result: )/.test(block)
}

/** The summary that stands in for compacted history, if this message is a checkpoint. */
export function summaryIn({ text }: ModelMessage): string | undefined {
  if (!text.startsWith(CHECKPOINT)) return undefined
  return text.slice(text.indexOf(SUMMARY_OPEN) + SUMMARY_OPEN.length, text.lastIndexOf(SUMMARY_CLOSE)).trim()
}

/** DSH picks its error code, and so whether to retry or compact, from words anywhere in the message. */
const TELLING_WORDS = /\b(?:40[13]|429)\b|rate.?limit|quota|insufficient|context(?=.(?:length|window))/gi
const WORD_JOINER = '\u2060'

/** Breaks those words invisibly, in a refusal to DSH that quotes the request or the script. */
export function defusedFor({ headers }: ModelRequest, message: string): string {
  if (!isFromDsh(headers)) return message
  return message.replace(TELLING_WORDS, (word) => word[0] + WORD_JOINER + word.slice(1))
}
