import { createWriteStream, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { openPromise } from 'yauzl'

/** Writes the files of a zip that `wanted` accepts below `folder`. The reader refuses a name that would leave it. */
export async function unzip(
  file: string,
  folder: string,
  wanted: (name: string) => boolean = () => true,
): Promise<void> {
  const zip = await openPromise(file)
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith('/') || !wanted(entry.fileName)) continue
    const path = join(folder, entry.fileName)
    mkdirSync(dirname(path), { recursive: true })
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path, { highWaterMark: 2 ** 20 }))
  }
}
