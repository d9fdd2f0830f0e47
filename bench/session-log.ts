import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { readSessionLog } from '../index.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { MIB } from '../files/limits.ts'
import type { Benchmark } from './figure.ts'
import { medianMs } from './timing.ts'

/** A log as DSH writes one: a small frame for each flush. */
function writeLog(path: string, bytes: number): string {
  const frames = [zstdCompressSync('{"type":"session","version":0,"id":"bench","createdAt":0}\n')]
  for (let seq = 0, size = 0; size < bytes; seq++) {
    const content = [{ type: 'text', text: `line ${seq} `.repeat(200) }]
    const line = `${JSON.stringify({ type: 'assistant/message', seq, time: seq, data: { message: { content } } })}\n`
    frames.push(zstdCompressSync(line))
    size += line.length
  }
  writeFileSync(path, Buffer.concat(frames))
  return path
}

const benchmark: Benchmark = async () => {
  const folder = tempFolder('bench-log')
  const readMs = (mib: number): Promise<number> => {
    const path = writeLog(join(folder.path, `${mib}.jsonl.zstd`), mib * MIB)
    return medianMs(5, async () => readSessionLog(path))
  }
  const [small, large] = [await readMs(5), await readMs(50)]
  folder.remove()
  const value = `${(large / small).toFixed(1)} times (${large.toFixed(0)} ms against ${small.toFixed(0)} ms)`
  return [
    { name: 'reading a 50 MiB log against a 5 MiB one', value, target: 'about 10 times', met: large / small < 12 },
  ]
}

export default benchmark
