import type { Instance } from '../harness/instance.ts'
import type { SessionEvent } from '../harness/session/events.ts'
import { type Happening, storyOf } from '../harness/session/story.ts'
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
  const entries = storyOf(events).flatMap(entriesOf)
  let text = redact(entries.map(([label, body]) => `${label}: ${body}\n`.replace(/\n(?!$)/g, '\n  ')).join(''))
  const places = { '<workspace>': workspace, '<home>': instance.home.path, '<temp>': instance.root.path }
  for (const [name, path] of Object.entries(places)) text = text.replaceAll(path, name)
  for (const [pattern, name] of VARYING) text = text.replace(pattern, name)
  return text
}

function entriesOf(happening: Happening): [label: string, text: string][] {
  const { kind, text } = happening
  if (kind === 'reasoning' || kind === 'event') return []
  if (kind === 'end') return [[kind, [happening.end.kind, happening.end.error?.code].filter(Boolean).join(' ')]]
  return [[kind === 'result' && happening.failed ? 'error' : kind, text]]
}
