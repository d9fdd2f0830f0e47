import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { InputError, messageOf } from '../../../files/errors.ts'
import { readBytes, shownPath } from '../../../files/files.ts'
import { inMib, LIMITS } from '../../../files/limits.ts'
import type { SessionEvent } from './events.ts'
import { isZstd, zstdFrames } from './zstd.ts'

export interface SessionHeader {
  id: string
  /** The log's format: 0 for DSH 0.1, 4 for 0.2. */
  version: number
  createdAt: number
  cwd?: string
  parentSession?: string
  delegationDepth?: number
}

export interface SessionLog {
  path: string
  header: SessionHeader
  events: SessionEvent[]
  /** The file ends in the middle of a frame or a line, as after a kill. All before that was read. */
  cutOff: boolean
}

/** Reads a log, plain or zstd, in the format of DSH 0.1 or 0.2. */
export function readSessionLog(path: string): SessionLog {
  const name = shownPath(path)
  const { text, cutFrame } = decode(readBytes(path, LIMITS.logBytes), name)
  const lines = text.split('\n')
  const records: (SessionEvent & SessionHeader)[] = []
  let cutOff = cutFrame
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue
    const record = parseRecord(line)
    if (record) records.push(record)
    else if (index === lines.length - 1 && records.length > 0) cutOff = true
    else
      throw new InputError(
        `${name}:${index + 1}: this line is not a session event. Give a session.jsonl or session.jsonl.zstd as DSH wrote it.`,
      )
  }
  const [header] = records
  if (header?.type !== 'session') {
    throw new InputError(
      `${name}:1: this is not a session log: it does not start with a "session" line. Logs are under $DSH_HOME/sessions/.`,
    )
  }
  // Lines with no `seq` are packed runs of stream chunks, which the whole messages repeat.
  return { path, header, events: records.filter((record) => record.seq !== undefined), cutOff }
}

/** The log files in a DSH home. */
export function sessionLogFiles(home: string): string[] {
  return globSync('*/*/session*.jsonl{,.zstd}', { cwd: join(home, 'sessions'), absolute: true, dot: true })
}

/** Every session in a DSH home, oldest first. */
export function readSessionLogs(home: string): SessionLog[] {
  return sessionLogFiles(home)
    .map(readSessionLog)
    .toSorted((a, b) => a.header.createdAt - b.header.createdAt)
}

function decode(bytes: Buffer, name: string): { text: string; cutFrame: boolean } {
  const decoder = new TextDecoder()
  if (!isZstd(bytes)) return { text: decoder.decode(bytes), cutFrame: false }
  try {
    const frames = zstdFrames(bytes, LIMITS.logBytes)
    for (let text = '', frame = frames.next(); ; frame = frames.next()) {
      if (frame.done) return { text, cutFrame: frame.value }
      text += decoder.decode(frame.value, { stream: true })
    }
  } catch (error) {
    const cause =
      error instanceof RangeError
        ? `the log is over the limit of ${inMib(LIMITS.logBytes)} once decompressed. Use a shorter session.`
        : `the log is damaged: ${messageOf(error)}. Copy it again from the DSH home.`
    throw new InputError(`${name}: ${cause}`, { cause: error })
  }
}

function parseRecord(line: string): (SessionEvent & SessionHeader) | undefined {
  try {
    const record = JSON.parse(line)
    return typeof record?.type === 'string' ? record : undefined
  } catch {
    return undefined
  }
}
