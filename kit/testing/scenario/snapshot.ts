import { existsSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { readText, shownPath, writeText } from '../../../files/files.ts'
import { diffOf } from '../expect/text.ts'
import { type Verdict, verdict } from '../expect/verdict.ts'
import { redact } from '../../secrets/redact.ts'

/** Short enough for any file system, also in a script with three bytes to a letter. */
const NAME_LETTERS = 60

export function snapshotPath(scenarioFile: string, name: string): string {
  const stem = basename(scenarioFile).replace(/(?:\.dsh)?\.\w+$/, '')
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['scenario']
  return resolve(
    dirname(scenarioFile),
    '__snapshots__',
    stem,
    `${[...words.join('-')].slice(0, NAME_LETTERS).join('')}.txt`,
  )
}

/** A missing snapshot fails too: one that was written unseen would prove nothing. */
export function judgeSnapshot(path: string, transcript: string): Verdict {
  const expected = `the transcript in ${shownPath(path)}`
  if (!existsSync(path)) return verdict(['snapshot'], false, expected, 'there is no such file. Write it with --update.')
  const stored = storedAt(path)
  // It may hold a secret that was not recognised when it was written.
  const ok = [stored, redact(stored)].includes(transcript.trimEnd())
  const observed = ok ? 'the same' : 'another transcript. If it is right, store it with --update.'
  return verdict(['snapshot'], ok, expected, observed, ok ? undefined : diffOf(stored, transcript.trimEnd()))
}

/** Gives a note if the file changed. */
export function updateSnapshot(path: string, transcript: string): string[] {
  if (existsSync(path) && storedAt(path) === transcript.trimEnd()) return []
  writeText(path, transcript)
  return [`Wrote the snapshot ${shownPath(path)}.`]
}

function storedAt(path: string): string {
  return readText(path).replaceAll('\r\n', '\n').trimEnd()
}
