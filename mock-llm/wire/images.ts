import { hash } from 'node:crypto'
import type { ModelImage, ModelMessage } from '../request.ts'
import { asText } from './json.ts'
import type { Reading } from './types.ts'

const MEDIA_TYPES = ['image/jpeg', 'image/png', 'image/gif', 'image/webp']

export function describeBytes(
  bytes: Uint8Array,
  mediaType: string,
): Required<Pick<ModelImage, 'mediaType' | 'bytes' | 'sha256'>> {
  return { mediaType, bytes: bytes.length, sha256: hash('sha256', bytes) }
}

export function inlineImage(mediaType: unknown, data: unknown, place: string, { complain }: Reading): ModelImage {
  const base64 = asText(data)
  if (!MEDIA_TYPES.includes(asText(mediaType))) {
    complain(`${place}: an image's media type must be one of ${MEDIA_TYPES.join(', ')}.`)
  }
  if (base64 === '' || /[^A-Za-z0-9+/=]/.test(base64)) complain(`${place}: an image's data must be plain base64.`)
  return describeBytes(Buffer.from(base64, 'base64'), asText(mediaType))
}

export function imageAt(address: unknown, place: string, reading: Reading): ModelImage {
  const url = asText(address)
  const [head, mediaType] = /^data:([^;,]*);base64,/.exec(url) ?? []
  if (head) return inlineImage(mediaType, url.slice(head.length), place, reading)
  if (!/^https?:\/\//i.test(url)) reading.complain(`${place}: an image's URL must be http, https or base64 data.`)
  // The query may hold a signature.
  return { url: url.split('?', 1)[0] }
}

export function uploadedImage(id: unknown, place: string, { uploads, isFromDsh, complain }: Reading): ModelImage {
  const upload = uploads.get(asText(id))
  // DSH remembers what it uploaded to an earlier mock on this port, and would only upload it again.
  if (!upload && !isFromDsh) complain(`${place}: the file ${JSON.stringify(asText(id).slice(0, 200))} does not exist.`)
  return { ...upload?.content, fileId: asText(id) }
}

export function withImages(message: ModelMessage, images: ModelImage[]): ModelMessage {
  if (images.length > 0) message.images = [...(message.images ?? []), ...images]
  return message
}
