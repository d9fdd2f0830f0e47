import type { Instance } from '../harness/instance.ts'
import { resultOf, type SessionEvent, textOf } from '../harness/session/events.ts'
import { redact } from '../secrets/redact.ts'

const VARYING: [RegExp, string][] = [
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<uuid>'],
  [/\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?/g, '<time>'],
  [/(?<=\b(?:127\.0\.0\.1|localhost):)\d+/g, '<port>'],
  [/\r\n/g, '\n'],
  [/[ \t](?<![ \t]{2})[ \t]*$/gm, ''],
]

/** A conversation as text that is the same on every run. DSH's own context messages are left out: they vary. */
export function transcriptOf(
  events: readonly SessionEvent[],
  instance: Instance,
  workspace = instance.workspace.path,
): string {
  const entries = events.flatMap(entriesOf).filter(([, text]) => text !== '')
  let text = redact(entries.map(([label, body]) => `${label}: ${body}\n`.replace(/\n(?!$)/g, '\n  ')).join(''))
  const places = { '<workspace>': workspace, '<home>': instance.home.path, '<temp>': instance.root.path }
  for (const [name, path] of Object.entries(places)) text = text.replaceAll(path, name)
  for (const [pattern, name] of VARYING) text = text.replace(pattern, name)
  return text
}

function entriesOf(event: SessionEvent): [label: string, text: string][] {
  const { type, data } = event
  if (type === 'user/message') return data.source?.kind === 'user' ? [['user', textOf(data.content)]] : []
  if (type === 'assistant/message') return [['assistant', textOf(data.message.content)]]
  if (type === 'tool/call') return [['call', `${data.name} ${data.arguments}`]]
  if (type === 'turn/end') return [['end', [data.reason.kind, data.reason.error?.code].filter(Boolean).join(' ')]]
  if (type !== 'tool/result') return []
  const { error, result } = resultOf(event)
  return [[error ? 'error' : 'result', result || '(empty)']]
}
