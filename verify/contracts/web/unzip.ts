import { inflateRawSync } from 'node:zlib'

const DIRECTORY_END = Buffer.from('PK\x05\x06')

/** The files of a small ZIP archive, all of them deflated. */
export function unzip(zip: Buffer): Record<string, Buffer> {
  const files: Record<string, Buffer> = {}
  const end = zip.lastIndexOf(DIRECTORY_END)
  const short = (at: number): number => zip.readUInt16LE(at)
  for (let entry = zip.readUInt32LE(end + 16); entry < end;) {
    const nameEnd = entry + 46 + short(entry + 28)
    const header = zip.readUInt32LE(entry + 42)
    const start = header + 30 + short(header + 26) + short(header + 28)
    const packed = zip.subarray(start, start + zip.readUInt32LE(entry + 20))
    files[zip.toString('utf8', entry + 46, nameEnd)] = inflateRawSync(packed)
    entry = nameEnd + short(entry + 30) + short(entry + 32)
  }
  return files
}
