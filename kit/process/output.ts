import { fstatSync, writeFileSync } from 'node:fs'
import { signals } from 'signal-exit'

type Done = (error?: NodeJS.ErrnoException | null) => void

/** The reader has stopped, as `head` does. That is no fault. */
const READER_LEFT = ['EPIPE', 'ECONNRESET', 'EOF']

/**
 * Keeps stdout and stderr working whatever becomes of their far ends, so that a run still writes its reports and cleans
 * up: a stream that has failed never drains, and vitest would wait for it. `onLoss` hears once of output that was lost.
 */
export function guardOutput(onLoss: (stream: 'stdout' | 'stderr', error: Error) => void): void {
  // Node ignores this signal, so that a write past a file-size limit is an error to report. A listener would undo that.
  if (signals.includes('SIGXFSZ')) signals.splice(signals.indexOf('SIGXFSZ'), 1)
  for (const name of ['stdout', 'stderr'] as const) {
    const stream = process[name]
    if (stream.isTTY) continue
    const write = fstatSync(stream.fd).isFile() ? toFile(stream.fd) : stream._write.bind(stream)
    let isOpen = true
    stream._writev = undefined
    stream._write = (chunk, encoding, done) => {
      if (!isOpen) return done()
      write(chunk, encoding, (error?: NodeJS.ErrnoException | null) => {
        if (error) isOpen = false
        if (error && !READER_LEFT.includes(error.code ?? '')) onLoss(name, error)
        done()
      })
    }
  }
}

/** Node's own stream for a file does not look at how many bytes were written. */
function toFile(descriptor: number): (chunk: Buffer, encoding: BufferEncoding, done: Done) => void {
  return (chunk, _encoding, done) => {
    try {
      writeFileSync(descriptor, chunk)
    } catch (error) {
      return done(error as Error)
    }
    done()
  }
}
