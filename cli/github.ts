// What a run tells GitHub Actions: annotations, and the job's summary.
import { existsSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { messageOf } from '../files/errors.ts'
import { appendWhole } from '../files/write.ts'
import { renderAnnotations } from '../kit/report/annotations.ts'
import type { Comparison } from '../kit/report/compare.ts'
import { renderMarkdownComparison } from '../kit/report/markdown/comparison.ts'

/** GitHub drops a step's whole summary past 1 MiB. */
const SUMMARY_BYTES = 1_000_000

export function annotationsOf({ columns }: Comparison): string[] {
  if (!process.env.GITHUB_ACTIONS) return []
  return columns.flatMap(({ label, run }) =>
    renderAnnotations(run, inRepository, columns.length > 1 ? ` on DSH ${label}` : ''),
  )
}

/** The action names its step's summary in DSH_KIT_SUMMARY. */
export function addToSummary(comparison: Comparison): void {
  const file = process.env.DSH_KIT_SUMMARY
  if (!file) return
  try {
    appendWhole(file, fitted(renderMarkdownComparison(comparison)))
  } catch (error) {
    console.error(`dsh-kit: warning: cannot add to the summary in DSH_KIT_SUMMARY: ${messageOf(error)}`)
  }
}

function fitted(markdown: string): string {
  const bytes = Buffer.from(markdown)
  if (bytes.length <= SUMMARY_BYTES) return markdown
  const kept = bytes.toString('utf8', 0, bytes.lastIndexOf('\n', SUMMARY_BYTES))
  return `**This summary is cut short. --markdown writes all of it.**\n\n${kept}\n`
}

/** GitHub wants a path from the repository's root, which is not the workspace where a checkout names a `path`. */
export function inRepository(path: string): string | undefined {
  const file = resolve(path)
  const workspace = resolve(process.env.GITHUB_WORKSPACE ?? '.')
  const marked: string[] = []
  for (let folder = file; folder !== workspace && folder !== dirname(folder);) {
    folder = dirname(folder)
    if (existsSync(join(folder, '.git'))) marked.push(folder)
  }
  // A submodule's .git is a file.
  const root = marked.find((folder) => statSync(join(folder, '.git')).isDirectory()) ?? marked.at(-1) ?? workspace
  const parts = relative(root, file).split(sep)
  return parts[0] === '..' || isAbsolute(parts.join(sep)) ? undefined : parts.join('/')
}
