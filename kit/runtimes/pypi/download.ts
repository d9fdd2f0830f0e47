import { createHash } from 'node:crypto'
import { createReadStream, createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { EnvironmentError } from '../../../files/errors.ts'
import { inMib, LIMITS } from '../../../files/limits.ts'
import type { Report } from '../progress.ts'
import { causeOf, get, shown } from './http.ts'
import type { Wheel } from './listing.ts'
import { indexSettings } from './settings.ts'

/** Saves a wheel in `folder`, and gives its path once its hash is the expected one. */
export async function download(wheel: Wheel, folder: string, report: Report = () => {}): Promise<string> {
  const file = join(folder, 'download.whl')
  const hash = createHash('sha256')
  let received = 0
  const save = (body: AsyncIterable<Uint8Array>, size?: number): Promise<void> =>
    pipeline(async function* () {
      for await (const chunk of body) {
        received += chunk.length
        if (received > LIMITS.wheelBytes) throw new Error(`it is over the limit of ${inMib(LIMITS.wheelBytes)}`)
        hash.update(chunk)
        report(`downloaded ${inMib(received)}${size ? ` of ${inMib(size)}` : ''}`)
        yield chunk
      }
    }, createWriteStream(file))
  try {
    if (wheel.url.protocol === 'file:') await save(createReadStream(wheel.url))
    else {
      await get(wheel.url, indexSettings(), '*/*', async ({ ok, status, statusText, body, headers }) => {
        if (!ok || !body) throw new Error(`the server answered ${status} ${statusText}`)
        await save(body, Number(headers.get('content-length')))
      })
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === 'write') throw error
    const what = received > 0 ? `the download was cut after ${inMib(received)}` : 'cannot download it'
    throw new EnvironmentError(`${shown(wheel.url).split('?')[0]}: ${what}: ${causeOf(error)}. Try again.`)
  }
  const actual = hash.digest('hex')
  if (wheel.sha256 && actual !== wheel.sha256.toLowerCase()) {
    throw new EnvironmentError(
      `${wheel.filename}: the download was cut or altered: its SHA-256 hash is ${actual}, and should be ${wheel.sha256}. ` +
        'Try again, and check the package index and any proxy.',
    )
  }
  return file
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) hash.update(chunk)
  return hash.digest('hex')
}
