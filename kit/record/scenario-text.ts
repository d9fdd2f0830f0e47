import { relative, resolve } from 'node:path'
import { Document } from 'yaml'
import { redact, redactDeep } from '../secrets/redact.ts'
import type { Draft, DraftTurn } from './draft.ts'

export interface RecordedPlugin {
  use: string
  config?: unknown
}

/** The draft as a `*.dsh.yaml` file that stands in `folder`, with its gaps as the opening comment. */
export function scenarioText(draft: Draft, plugins: RecordedPlugin[], dsh: string, folder: string): string {
  const { permission, approvals, files, http, replay, executed, gaps } = draft
  const turns = draft.turns.map((turn) => turnData(turn, executed))
  const setUp = {
    dsh,
    plugins: plugins.map(({ use, config }) => {
      const path = relative(folder, resolve(use)).replace(/^(?!\.\.\/)/, './')
      return config === undefined ? path : { use: path, config }
    }),
    permission,
    approvals,
    files,
    http,
  }
  const results = Object.entries(replay).map(([tool, own]) => [
    tool,
    own.map((result) => (result.error ? result : result.text)),
  ])
  const data = {
    ...withoutEmpty(setUp),
    ...(turns.length === 1 ? turns[0] : { turns }),
    ...withoutEmpty({ replay: Object.fromEntries(results) }),
  }
  const document = new Document(redactDeep(data), { aliasDuplicateObjects: false })
  const lines = [
    'Recorded by dsh-kit record.',
    ...(gaps.length > 0 ? ['Not reproduced:', ...gaps.map((gap) => `- ${gap}`)] : []),
  ]
  document.commentBefore = lines.map((line) => ` ${redact(line).replaceAll(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}`).join('\n')
  return document.toString({ lineWidth: 0 })
}

function turnData({ task, model, exit, final, calls }: DraftTurn, executed: Set<string>): object {
  // A replayed result is the scenario's own, so expecting it would check nothing.
  const expected = calls.map(({ tool, error, result }) =>
    executed.has(tool) ? { tool, error, result } : error ? { tool, error } : tool,
  )
  return { task, model: model.repeatLast ? model : model.replies, expect: { exit, final, calls: expected } }
}

function withoutEmpty(data: Record<string, object | string | undefined>): object {
  return Object.fromEntries(Object.entries(data).filter(([, value]) => Object.keys(value ?? {}).length > 0))
}
