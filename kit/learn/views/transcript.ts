import type { ModelRequest } from '../../../mock-llm/index.ts'
import type { Run } from '../../harness/run.ts'
import type { TimelineEntry } from '../../report/results.ts'
import type { Paint } from '../../report/terminal/paint.ts'
import { counted, hanging, indent, oneLine, printable } from '../../../files/text.ts'
import { timelineOf } from '../../report/timeline.ts'
import { diagnoseEnding } from '../../diagnose/index.ts'
import { findingText } from '../../report/wording.ts'
import { redact } from '../../secrets/redact.ts'

const LABEL_WIDTH = 11
const PREVIEW_CHARACTERS = 88
const MOST_LINES = 12

const TOLD = /^(?:assistant\/message|tool\/(?:call|result)|approval\/(?:asked|decided)|llm\/retry|turn\/end)$/

const HEADINGS: Record<TimelineEntry['kind'], string> = {
  user: 'The user said',
  reasoning: 'The model thought',
  assistant: 'The model said',
  call: 'The model called a tool',
  result: 'DSH sent back',
  event: 'DSH logged',
  end: 'The turn ended',
}

/** One turn from the model's side, then what the process did. */
export function renderTranscript(run: Run, paint: Paint): string {
  const section = (heading: string, body: string): string[] =>
    body.trim() === '' ? [] : [`${paint('bold', heading)}\n${indent(printable(body.trimEnd()))}`]
  const entries = timelineOf(run.events.filter(({ type }) => TOLD.test(type)))
  return [
    ...section('DSH sent the model', describeRequest(run.requests.find(({ kind }) => kind === 'turn'))),
    ...entries.flatMap(({ kind, text }) => section(HEADINGS[kind], firstLines(text))),
    ...section('DSH printed on stderr', firstLines(run.stderr)),
    ...section(
      `DSH printed on stdout, and exited with ${run.exit ?? run.signal}`,
      firstLines(run.stdout) || '(nothing)',
    ),
    ...section('Take care', diagnoseEnding(run).map(findingText).join('\n')),
  ].join('\n\n')
}

function describeRequest(request: ModelRequest | undefined): string {
  if (!request) return 'nothing'
  const row = (label: string, text: string): string => hanging(label.padEnd(LABEL_WIDTH), text)
  const names = request.tools.map(({ name }) => name).join(', ')
  return [
    row('system', preview(request.system)),
    row(counted(request.tools.length, 'tool'), names.replace(/(.{60,}?,) /g, '$1\n')),
    ...request.messages.map(({ role, text }) => row(role, preview(text))),
  ].join('\n')
}

function preview(text: string): string {
  const line = oneLine(redact(text).replace(/\s+/g, ' '))
  if (line.length <= PREVIEW_CHARACTERS) return line
  return `${line.slice(0, PREVIEW_CHARACTERS - 24).toWellFormed()}… (${text.length} characters)`
}

function firstLines(text: string): string {
  const lines = redact(text).trimEnd().split('\n')
  const rest = lines.length - MOST_LINES
  return [...lines.slice(0, MOST_LINES), ...(rest > 0 ? [`… ${counted(rest, 'more line')}`] : [])].join('\n')
}
